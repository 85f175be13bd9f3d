/* Statistics of repeated readings of one positive quantity, in time order. */
#pragma once

#include "search/estimate.h"

struct reading {
	double value;
	double weight;
};

struct series {
	struct reading *items;
	size_t count;
};

static inline struct series series_from(struct series series, size_t first)
{
	return first < series.count ? (struct series){ series.items + first, series.count - first }
								: (struct series){ 0 };
}

double series_weight(struct series series);

/* The weighted mean. The interval allows for correlation, and for stopping when it looks narrow. */
struct estimate series_estimate(struct series series);

/* How the level moved, beyond what the scatter of the readings explains. */
struct trend {
	bool rose;
	bool fell;
	double first; /* levels */
	double lowest;
	double highest;
	size_t flat_from; /* the level does not move after this reading */
};

/* What counts as a move. */
struct sensitivity {
	size_t block;  /* a level is the median of at least so many readings */
	double factor; /* between two levels */
	double sigmas; /* and against their sampling error */
};

struct trend series_trend(struct series series, struct sensitivity sensitivity);

/* Are single readings far above the rest? A stall can slow one; only saved-up credit speeds it. */
bool series_has_spikes(struct series series, struct sensitivity sensitivity);
