#include "search/commit.h"

#include "base/pool.h"

enum { BULK_BYTES = 1024 * 1024 };

/* A WAL page size that cannot gain this much is of no further interest. */
static const double USEFUL_RATIO = 1.25;

struct candidate {
	struct cell *cell;
	struct series ratios;
};

static struct cell *commit_cell(struct probe *probe, enum pattern pattern, unsigned bytes)
{
	struct cell *cell = probe_new_cell(
		probe, (struct trial){ .pattern = pattern, .block_bytes = bytes, .depth = 1, .jobs = 1 });

	cell->trial.seconds /= 2;
	return cell;
}

static bool is_undecided(const struct candidate *candidate)
{
	struct estimate ratio = series_estimate(candidate->ratios);

	if (candidate->ratios.count < 2)
		return candidate->ratios.count == 0 || ratio.value > 0.9;
	return ratio.high > USEFUL_RATIO && (ratio.low < USEFUL_RATIO || candidate->ratios.count < 4);
}

/* One slice of 8 kB commits serves as the base for all the others in its round. */
static bool run_round(struct probe *probe, struct cell *base, struct candidate *candidates)
{
	bool undecided = false;

	probe_take(probe, base);
	for (struct candidate *each = candidates; each < candidates + WAL_CANDIDATES; each++) {
		if (!is_undecided(each))
			continue;
		double ratio = probe_take(probe, each->cell) / base->last.iops;
		if (known(ratio))
			APPEND(each->ratios, (struct reading){ ratio, 1 });
		undecided |= is_undecided(each);
	}
	return undecided;
}

static struct estimate difference(struct estimate a, struct estimate b)
{
	double value = fmax(a.value - b.value, 0);
	double margin = hypot(a.high - a.value, b.high - b.value);

	return (struct estimate){ value, fmax(value - margin, 0), value + margin };
}

void measure_commits(struct probe *probe, struct findings *findings)
{
	struct cell *base = commit_cell(probe, PATTERN_COMMIT, PAGE_BYTES);
	struct cell *unflushed = commit_cell(probe, PATTERN_WRITE_OUT, PAGE_BYTES);
	struct cell *bulk = commit_cell(probe, PATTERN_COMMIT, BULK_BYTES);
	struct candidate candidates[WAL_CANDIDATES] = { 0 };

	for (int i = 0; i < WAL_CANDIDATES; i++)
		candidates[i].cell = commit_cell(probe, PATTERN_COMMIT, wal_candidate_bytes[i]);

	/* The first commits create the segment. */
	probe_run(probe, base->trial);
	double end = probe_after(probe, 0.9);
	bool undecided;
	do {
		undecided = run_round(probe, base, candidates);
		probe_take(probe, unflushed);
	} while ((undecided || !is_within_margin(cell_estimate(base), 0.06)) &&
			 probe_before(probe, end));
	probe_settle(probe, bulk, 0.15, 0.1);

	findings->commit_us = estimate_invert(cell_estimate(base), 1e6);
	findings->flush_us =
		difference(findings->commit_us, estimate_invert(cell_estimate(unflushed), 1e6));
	findings->wal_mib_per_s = estimate_scale(cell_estimate(bulk), BULK_BYTES / MIB);
	for (int i = 0; i < WAL_CANDIDATES; i++)
		findings->commit_ratio[i] = series_estimate(candidates[i].ratios);
}
