#include "search/cache.h"

#include "io/layout.h"

enum { GROWTH_FACTOR = 3 };

static const double CACHED_FACTOR = 1.25;
static const double GROWTH_SECONDS = 5;

/* Half a turn at 15,000 rpm takes 2 ms. */
static const double MAX_SEEKING_IOPS = 500;
static const double LARGEST_DRIVE_CACHE_BYTES = 512 * MIB;

/* How much faster reads of the first `bytes` are than reads of everything. */
static double speedup_of_part(struct probe *probe, struct cell *single, uint64_t bytes)
{
	struct trial trial = single->trial;
	struct series ratios = { 0 };
	struct estimate ratio;

	trial.region_bytes = (bytes + LAYOUT_PIECE_BYTES - 1) / LAYOUT_PIECE_BYTES * LAYOUT_PIECE_BYTES;
	struct cell *part = probe_new_cell(probe, trial);
	do {
		probe_pair(probe, part, single, &ratios);
		ratio = series_estimate(ratios);
	} while (ratio.value > CACHED_FACTOR && ratios.count < 5 && probe_before(probe, INFINITY));
	return ratio.low > CACHED_FACTOR ? ratio.value : UNKNOWN;
}

double outgrow_cache(struct probe *probe, struct cell *single, bool rotational)
{
	const uint64_t *written = &probe->bench->island_bytes;
	double end = probe_after(probe, GROWTH_SECONDS);
	double speedup = speedup_of_part(probe, single, (uint64_t)fmax((double)*written / 16, MIB));

	while (probe_before(probe, end) &&
		   (known(speedup) || (rotational && cell_rate(single) > MAX_SEEKING_IOPS &&
							   (double)*written < LARGEST_DRIVE_CACHE_BYTES))) {
		uint64_t before = *written;

		probe_fill(probe, PATTERN_FILL_ISLANDS, (end - probe_now(probe)) / probe->pace,
				   (double)(GROWTH_FACTOR * before));
		if (*written == before)
			break;
		cell_forget(single);
		speedup = speedup_of_part(probe, single, *written / GROWTH_FACTOR);
	}
	return speedup;
}
