/* Watches the peak read rate through a run, and works out why it moves, if it does. */
#pragma once

#include "search/probe.h"

struct watch {
	struct cell *peak;
	struct cell *single;
	size_t reviewed;      /* the peak's earlier readings have been explained */
	double since;         /* when the peak's present level began */
	bool spends_all_time; /* until the deadline, now that all else is measured */
	struct doubts *doubts;
};

static inline bool has_token_bucket(const struct watch *watch)
{
	return watch->doubts->token_bucket > 0;
}

static inline bool is_noisy(const struct watch *watch)
{
	return watch->doubts->swing > 0;
}

/* Keeps the disk at its peak for this long. */
void watch_hold(struct probe *probe, struct watch *watch, double seconds);

/* A brief look between other measurements. */
void watch_glance(struct probe *probe, struct watch *watch);

/*
 * If the peak has moved, or is `suspect`, takes the time to find the cause. Returns true if all
 * else that has been measured was a burst, in which case those cells are now empty.
 */
bool watch_review(struct probe *probe, struct watch *watch, bool suspect);

/* Measures a cell anew, without pause, until any token bucket is empty. */
void watch_sustain(struct probe *probe, struct watch *watch, struct cell *cell);

/* Has this cell's rate dropped since its first slices? */
bool has_dropped(const struct cell *cell);
