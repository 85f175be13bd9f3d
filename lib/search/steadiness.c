#include "search/steadiness.h"

/* A brief, small move is reason to look closer; only a lasting, larger one is a finding. */
static const struct sensitivity HINT = { .block = 3, .factor = 1.045, .sigmas = 4.5 };
static const struct sensitivity PROOF = { .block = 3, .factor = 1.1, .sigmas = 6 };
static const double PROOF_SECONDS = 0.25;

/* A single drop this deep is credit running out; a shallower one may as well be a neighbour. */
static const double BURST_FACTOR = 1.5;

static const double DIAGNOSIS_SECONDS = 3;
static const double AFTER_DROP_SECONDS = 5;
static const double AVERAGING_SECONDS = 9;
static const double DRAIN_SECONDS = 1.5;
static const double PAUSE_SECONDS = 0.15;

static struct series valid_rates(const struct cell *cell)
{
	return series_from(cell->rates, cell->first);
}

static struct trend hinted_trend(struct series rates)
{
	return series_trend(rates, HINT);
}

static struct trend proven_trend(struct series rates)
{
	struct sensitivity lasting = PROOF;

	lasting.block = (size_t)fmax(round(PROOF_SECONDS * (double)rates.count / series_weight(rates)),
								 (double)PROOF.block);
	return series_trend(rates, lasting);
}

bool has_dropped(const struct cell *cell)
{
	return series_trend(valid_rates(cell), (struct sensitivity){ 2, PROOF.factor, HINT.sigmas })
		.fell;
}

/* After a deep drop the queue is far longer than the disk needs, and slices take too long. */
static void hold_at_fitting_depth(struct probe *probe, const struct watch *watch, struct cell *cell,
								  double seconds)
{
	double end = probe_after(probe, seconds);
	double rate = UNKNOWN;

	do {
		double before = rate;

		/* Going by the better of two slices, so that one stall changes nothing. */
		rate = probe_take(probe, cell);
		if (cell->last.seconds > 0.1 && cell->trial.depth > 4 && known(before) &&
			cell_in_flight(cell) > 32 * fmax(rate, before) / cell_rate(watch->single))
			cell->trial.depth /= 2;
	} while (probe_before(probe, end));
}

void watch_hold(struct probe *probe, struct watch *watch, double seconds)
{
	hold_at_fitting_depth(probe, watch, watch->peak, seconds);
}

void watch_glance(struct probe *probe, struct watch *watch)
{
	/* Next to other work, a token bucket would give its burst rate. */
	if (!has_token_bucket(watch) && !is_noisy(watch))
		for (size_t i = 0; i < HINT.block; i++)
			probe_take(probe, watch->peak);
}

static void note_swing(struct watch *watch, struct trend trend)
{
	watch->doubts->swing = fmax(watch->doubts->swing, trend.highest / trend.lowest);
}

void watch_sustain(struct probe *probe, struct watch *watch, struct cell *cell)
{
	cell_forget(cell);
	hold_at_fitting_depth(probe, watch, cell, DRAIN_SECONDS);
	if (hinted_trend(cell->rates).flat_from > cell->rates.count * 3 / 4)
		hold_at_fitting_depth(probe, watch, cell, DRAIN_SECONDS / 2);

	/* Under constant load a bucket can only empty. */
	struct trend trend = proven_trend(cell->rates);
	if (trend.rose)
		note_swing(watch, trend);
	cell->first =
		(size_t)fmax((double)hinted_trend(cell->rates).flat_from, (double)cell->rates.count / 3);
}

/* Counts every I/O: a rebound can be over before the queue has turned over once. */
static double plain_rate(struct probe *probe, const struct cell *cell)
{
	struct trial trial = cell->trial;

	trial.seconds = 1.5 * PAUSE_SECONDS;
	struct sample sample = probe_run(probe, trial);
	return (double)sample.ios / sample.seconds;
}

/* Does a pause make the disk faster for a moment, every time? */
static bool rebounds(struct probe *probe, const struct cell *peak)
{
	const double rebound = 1.1;
	double before = plain_rate(probe, peak);

	for (int rounds_left = 3; rounds_left-- > 0;) {
		probe_run(probe, (struct trial){ .pattern = PATTERN_IDLE, .seconds = PAUSE_SECONDS });
		double after = plain_rate(probe, peak);
		if (!(after > rebound * before))
			return false;
		if (rounds_left == 0 || (rounds_left == 1 && after > 1.3 * before))
			break;

		double end = probe_after(probe, DRAIN_SECONDS);
		do
			before = plain_rate(probe, peak);
		while (before * rebound > after && probe_before(probe, end));
		before = plain_rate(probe, peak);
	}
	return true;
}

static double highest_rate(const struct cell *cell)
{
	double highest = UNKNOWN;

	FOR_EACH(reading, cell->rates)
		highest = fmax(highest, reading->value);
	return highest;
}

/* Keeps only the peak's readings from `first` on, and the rate at depth 1. */
static void discard_burst(struct probe *probe, struct watch *watch, size_t first)
{
	struct cell *peak = watch->peak;
	struct series later = series_from(peak->rates, first);

	FOR_EACH(cell, probe->cells)
		if ((*cell)->trial.pattern == PATTERN_RANDREAD && (*cell)->trial.block_bytes == PAGE_BYTES)
			watch->doubts->burst_iops = fmax(watch->doubts->burst_iops, highest_rate(*cell));
	FOR_EACH(cell, probe->cells)
		if (*cell != peak && *cell != watch->single)
			cell_forget(*cell);
	peak->first = first;
	peak->latency = peak->last.latency;
	watch->since = probe_now(probe) - series_weight(later);
}

static bool is_one_deep_drop(struct series rates, struct trend trend)
{
	struct series before = { rates.items, trend.flat_from };
	double after = series_estimate(series_from(rates, trend.flat_from)).value;

	return !trend.rose && trend.first > BURST_FACTOR * after &&
		   proven_trend(before).highest < PROOF.factor * trend.first * PROOF.factor;
}

/* Returns true for a burst. Readings from `unbroken` on were taken under constant load. */
static bool explain(struct probe *probe, struct watch *watch, size_t unbroken, bool bucket)
{
	struct cell *peak = watch->peak;
	size_t first = bucket ? unbroken : peak->first;
	struct trend trend = proven_trend(series_from(peak->rates, first));

	if (!bucket && is_one_deep_drop(valid_rates(peak), trend)) {
		double flat = series_weight(series_from(peak->rates, first + trend.flat_from));

		watch_hold(probe, watch, AFTER_DROP_SECONDS - flat);
		trend = proven_trend(valid_rates(peak));
	}
	if (bucket ? !trend.rose : is_one_deep_drop(valid_rates(peak), trend)) {
		discard_burst(probe, watch, first + trend.flat_from);
		return true;
	}
	if (trend.rose || trend.fell) {
		note_swing(watch, trend);
		peak->first = unbroken;
	}
	return false;
}

/*
 * With a bucket, the one fair check is another long hold. Returns true if credit ran out as well.
 */
static bool review_bucket(struct probe *probe, struct watch *watch)
{
	struct cell *again = probe_new_cell(probe, watch->peak->trial);

	if (!probe_before(probe, INFINITY))
		return false;
	watch_sustain(probe, watch, again);
	if (watch->spends_all_time) {
		hold_at_fitting_depth(probe, watch, again, INFINITY);
		again->first += proven_trend(valid_rates(again)).flat_from;
	}

	double drop = cell_rate(watch->peak) / cell_rate(again);
	if (drop > BURST_FACTOR) {
		*watch->peak = *again;
		discard_burst(probe, watch, again->first);
	} else if (drop > PROOF.factor) {
		watch->doubts->swing = drop;
	}
	return drop > BURST_FACTOR;
}

static bool has_moved(const struct watch *watch)
{
	struct series recent = series_from(watch->peak->rates, watch->reviewed);
	struct trend hint = hinted_trend(recent);

	return hint.rose || hint.fell || series_has_spikes(recent, PROOF);
}

static bool diagnose(struct probe *probe, struct watch *watch)
{
	struct cell *peak = watch->peak;
	size_t unbroken = peak->rates.count;

	watch_hold(probe, watch, DIAGNOSIS_SECONDS);
	watch->doubts->token_bucket = probe_before(probe, INFINITY) && rebounds(probe, peak);
	bool burst = explain(probe, watch, unbroken, has_token_bucket(watch));

	/* Some readings overlap, so that a move from the present level will show. */
	watch->reviewed =
		(size_t)fmax((double)peak->rates.count - 4 * (double)HINT.block, (double)peak->first);
	return burst;
}

bool watch_review(struct probe *probe, struct watch *watch, bool suspect)
{
	bool burst = false;

	if (!is_noisy(watch) && has_token_bucket(watch))
		burst = review_bucket(probe, watch);
	else if (!is_noisy(watch) && (suspect || has_moved(watch)))
		burst = diagnose(probe, watch);

	/* A wandering rate has only an average, and that takes time. */
	double watched = series_weight(valid_rates(watch->peak));
	if (is_noisy(watch) && watched < AVERAGING_SECONDS * probe->pace) {
		watch_hold(probe, watch, AVERAGING_SECONDS - watched / probe->pace);
		note_swing(watch, proven_trend(valid_rates(watch->peak)));
	}
	return burst;
}
