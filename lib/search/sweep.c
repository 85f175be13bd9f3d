#include "base/pool.h"
#include "search/probe.h"
#include "search/search.h"

enum { SLICES_PER_CELL = 8 };

struct trials {
	struct trial *items;
	size_t count;
};

static bool writes(enum pattern pattern)
{
	return pattern != PATTERN_RANDREAD && pattern != PATTERN_READ;
}

/* A hint means nothing to a read, and the device is never written. */
static void add_variants(struct trials *trials, const struct sweep_plan *plan, struct trial trial)
{
	if (writes(trial.pattern)) {
		FOR_EACH(hint, plan->hints) {
			trial.hint = *hint;
			APPEND(*trials, trial);
		}
		return;
	}
	APPEND(*trials, trial);
	trial.raw = true;
	if (plan->raw)
		APPEND(*trials, trial);
}

static void add_pattern(struct trials *trials, const struct bench *bench,
						const struct sweep_plan *plan, enum pattern pattern)
{
	FOR_EACH(bytes, plan->block_bytes)
		FOR_EACH(jobs, plan->jobs)
			FOR_EACH(depth, plan->depths)
				if (*bytes >= bench->min_block_bytes)
					add_variants(trials, plan,
								 (struct trial){ .pattern = pattern,
												 .block_bytes = *bytes,
												 .depth = *depth,
												 .jobs = *jobs });
}

/* Reads come first: writes disturb a drive, and move the blocks of a copy-on-write file. */
static struct trials list_trials(const struct bench *bench, const struct sweep_plan *plan)
{
	struct trials trials = { 0 };

	for (int writing = 0; writing <= 1; writing++)
		FOR_EACH(pattern, plan->patterns)
			if (writes(*pattern) == writing)
				add_pattern(&trials, bench, plan, *pattern);
	return trials;
}

static double fill_seconds(const struct sweep_plan *plan)
{
	return clamp(plan->cell_seconds, 0.25, 10);
}

double sweep_seconds(const struct bench *bench, const struct sweep_plan *plan)
{
	return (double)list_trials(bench, plan).count * plan->cell_seconds + 2 * fill_seconds(plan);
}

static bool has_pattern(const struct sweep_plan *plan, enum pattern a, enum pattern b)
{
	FOR_EACH(pattern, plan->patterns)
		if (*pattern == a || *pattern == b)
			return true;
	return false;
}

bool sweep_run(struct bench *bench, const struct sweep_plan *plan,
			   struct measurements *ret_measurements, struct error *error)
{
	struct probe probe = { .bench = bench, .error = error, .deadline = INFINITY, .pace = 1 };
	struct measurements result = no_measurements();
	struct trials trials = list_trials(bench, plan);
	struct cell cell;

	if (trials.count == 0)
		return fail(error, "every block size is below the %u bytes that direct I/O needs here",
					bench->min_block_bytes);
	probe_fill(&probe, PATTERN_FILL_ISLANDS, fill_seconds(plan), GIB * fill_seconds(plan) / 2);
	if (has_pattern(plan, PATTERN_READ, PATTERN_WRITE))
		probe_fill(&probe, PATTERN_FILL_RUN, fill_seconds(plan), INFINITY);

	FOR_EACH(trial, trials) {
		cell = (struct cell){ .trial = *trial };
		cell.trial.seconds = fmin(plan->cell_seconds / SLICES_PER_CELL, 0.25);
		probe_hold(&probe, &cell, plan->cell_seconds - cell.trial.seconds / 2);
		if (probe.failed)
			return false;

		/* A rate that fell and stayed down was a burst. */
		struct trend trend = series_trend(cell.rates, (struct sensitivity){ 1, 1.15, 6 });
		if (trend.fell && !trend.rose)
			cell.first = trend.flat_from;
		APPEND(result.points, cell_point(&cell));
	}
	*ret_measurements = result;
	return true;
}
