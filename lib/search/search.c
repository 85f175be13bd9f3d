/* The order of a search. Durations are in seconds, and shrink together when time is short. */
#include "search/search.h"

#include "base/pool.h"
#include "io/layout.h"
#include "search/cache.h"
#include "search/commit.h"
#include "search/depth.h"
#include "search/steadiness.h"

enum { FIRST_DEPTH = 4, PIECES_PER_CHANNEL = 1600, MAX_STREAM_DEPTH = 16 };

/* What a search takes on a slow, steady disk. With less, everything is scaled down. */
static const double UNHURRIED_SECONDS = 7;

/* With a larger correction, the rate came out above that of long scans with fio. */
static const double MAX_RAMP_COST = 1.05;

/* Measuring everything again is not begun with less than this left. */
static const double REPEAT_SECONDS = 4;

/* Past the deadline, each missing finding still gets a slice. Those at the peak can be long. */
static const double WIND_UP_SECONDS = 5;
static const double WIND_UP_SLICES = 8;

struct search {
	struct probe probe;
	struct watch watch;
	struct findings *findings;
	struct cell *stream;
	bool cpu_bound;
};

static void forget_reads(struct search *search)
{
	FOR_EACH(cell, search->probe.cells)
		if (*cell != search->watch.single && *cell != search->stream)
			cell_forget(*cell);
}

static void find_read_peak(struct search *search)
{
	struct probe *probe = &search->probe;
	double single = cell_rate(search->watch.single);
	struct cell *peak =
		find_peak(probe, probe_cell(probe, PATTERN_RANDREAD, PAGE_BYTES, FIRST_DEPTH), single);
	double balanced_bytes =
		ceil(cell_rate(peak) / single) * PIECES_PER_CHANNEL * LAYOUT_PIECE_BYTES;

	/* The channel that happens to hold most of a small file would set the peak. */
	if (!has_one_queue(peak) && (double)probe->bench->island_bytes < balanced_bytes / 2) {
		probe_fill(probe, PATTERN_FILL_ISLANDS, 2.2, balanced_bytes);
		forget_reads(search);
		peak = find_peak(
			probe, probe_cell(probe, PATTERN_RANDREAD, PAGE_BYTES, (cell_in_flight(peak) + 1) / 2),
			single);
	}
	search->watch.peak = peak;
	search->watch.reviewed = 0;
	search->watch.since = probe_now(probe);
}

/* Straight after its fill, which has begun to empty any bucket of bytes. */
static void measure_stream(struct search *search)
{
	struct probe *probe = &search->probe;
	double stretch = slice_stretch(probe, search->watch.peak);
	double fill_rate = probe_fill(probe, PATTERN_FILL_RUN, 0.3 * fmin(stretch, 2.5), 512 * MIB);

	/* By Little's law, a queue of 30 ms, unless it takes more to reach every channel. */
	double least = has_one_queue(search->watch.peak) ? 3 : MAX_STREAM_DEPTH;
	double depth = clamp(ceil(fill_rate * 0.03 / LAYOUT_STREAM_BYTES), least, MAX_STREAM_DEPTH);
	search->stream = probe_cell(probe, PATTERN_READ, LAYOUT_STREAM_BYTES, (unsigned)depth);
	search->stream->trial.seconds *= stretch;
	probe_hold(probe, search->stream, 0.55 * fmin(stretch, 2));
	if (has_dropped(search->stream) || !is_within_margin(cell_estimate(search->stream), 0.1))
		watch_sustain(probe, &search->watch, search->stream);
}

/* No honest rate of small I/Os moves more bytes than the stream does. */
static bool outruns_stream(const struct search *search, const struct cell *cell)
{
	return cell_estimate(cell).low * cell->trial.block_bytes >
		   1.05 * cell_rate(search->stream) * LAYOUT_STREAM_BYTES;
}

static struct estimate paired_ratio(struct probe *probe, struct cell *cell, struct cell *base,
									double margin, double seconds)
{
	double end = probe_after(probe, seconds);
	struct series ratios = { 0 };
	struct estimate ratio;

	do {
		probe_pair(probe, cell, base, &ratios);
		ratio = series_estimate(ratios);
	} while (!is_within_margin(ratio, margin / fmax(ratio.value, 1)) && probe_before(probe, end));
	return ratio;
}

/* Under a token bucket a climb would only chase the burst; the load that drained it will do. */
static struct cell *peak_of(struct search *search, enum pattern pattern, unsigned bytes,
							unsigned start, double single)
{
	struct probe *probe = &search->probe;
	const struct cell *peak = search->watch.peak;

	if (!has_token_bucket(&search->watch))
		return find_peak(probe, probe_cell(probe, pattern, bytes, start), single);
	double deepest = fmin(probe->bench->queue_capacity, MAX_DEPTH);
	struct cell *cell =
		probe_cell(probe, pattern, bytes, (unsigned)fmin(2 * cell_in_flight(peak), deepest));

	/* The bucket refills between slices, so shorter ones than the peak's would look faster. */
	cell->trial.seconds = peak->trial.seconds;
	return cell;
}

/* Peak IOPS at 4 kB against those of `base`, at 8 kB. */
static struct estimate compare_sizes(struct search *search, struct cell *base, double single)
{
	struct probe *probe = &search->probe;
	struct estimate ratio = NO_ESTIMATE;
	bool bucket = has_token_bucket(&search->watch);

	if (probe->bench->min_block_bytes > SMALL_PAGE_BYTES)
		return ratio;
	struct cell *small =
		peak_of(search, base->trial.pattern, SMALL_PAGE_BYTES, cell_in_flight(base), single);
	if (!bucket)
		ratio = paired_ratio(probe, small, base, 0.09, 0.9);

	/* Alternating sizes lets a bucket refill, so then each size is held by itself. */
	if (bucket || (base != search->watch.peak &&
				   (has_dropped(base) || has_dropped(small) || outruns_stream(search, base)))) {
		if (base != search->watch.peak)
			watch_sustain(probe, &search->watch, base);
		watch_sustain(probe, &search->watch, small);
		ratio = estimate_divide(cell_estimate(small), cell_estimate(base));
	}
	search->cpu_bound |= base == search->watch.peak && is_cpu_bound(probe, small);
	return ratio;
}

/* Each pass starts cold. A first, very short one shows what the ramp of read-ahead costs. */
static struct estimate scan_rate(struct probe *probe, unsigned prefetch_depth, double pass_seconds)
{
	struct cell *cell =
		probe_new_cell(probe, (struct trial){ .pattern = PATTERN_BUFFERED_READ,
											  .block_bytes = PAGE_BYTES,
											  .depth = prefetch_depth,
											  .region_bytes = LAYOUT_STREAM_BYTES });
	double end = probe_after(probe, 4 * pass_seconds);
	struct sample ramp = probe_run(probe, cell->trial);
	double rate = ramp.iops * PAGE_BYTES;

	do {
		double steps = clamp(ceil(rate * pass_seconds * probe->pace / LAYOUT_STREAM_BYTES), 1,
							 (double)probe->bench->run_bytes / LAYOUT_STREAM_BYTES);

		cell->trial.region_bytes = (uint64_t)steps * LAYOUT_STREAM_BYTES;
		rate = probe_take(probe, cell) * PAGE_BYTES;
	} while (!is_within_margin(cell_estimate(cell), 0.1) && probe_before(probe, end));

	double rate_beyond_ramp =
		(double)(cell->last.ios - ramp.ios) / (cell->last.seconds - ramp.seconds);
	double gain = clamp(rate_beyond_ramp / cell->last.iops, 1, MAX_RAMP_COST);
	return estimate_widen(estimate_scale(cell_estimate(cell), gain * PAGE_BYTES / MIB), 1.08);
}

/* Neighbouring pages can share a channel, so the peak does not predict the rate of prefetching. */
static void measure_scans(struct search *search)
{
	double parallelism = cell_rate(search->watch.peak) / cell_rate(search->watch.single);

	search->findings->buffered_mib_per_s = scan_rate(&search->probe, 0, 0.14);
	if (parallelism >= 1.5)
		search->findings->prefetch_mib_per_s =
			scan_rate(&search->probe, (unsigned)fmin(ceil(1.3 * parallelism), 256), 0.06);
}

static void measure_light_load(struct search *search)
{
	struct probe *probe = &search->probe;
	struct cell *single = search->watch.single;

	if (probe->bench->min_block_bytes <= SMALL_PAGE_BYTES)
		search->findings->read_ratio_4k_single = paired_ratio(
			probe, probe_cell(probe, PATTERN_RANDREAD, SMALL_PAGE_BYTES, 1), single, 0.2, 0.2);
	probe_settle(probe, single, 0.06, 0.3);
	search->findings->knee_depth = find_knee(probe, search->watch.peak);
}

/* Larger pages have never won a published benchmark, so one slice of each will do. */
static void sample_large_pages(struct search *search)
{
	struct probe *probe = &search->probe;
	unsigned in_flight = cell_in_flight(search->watch.peak);

	for (unsigned bytes = 2 * PAGE_BYTES; bytes <= LAYOUT_PIECE_BYTES; bytes *= 2) {
		/* Larger requests need no more bytes in flight, unless the queue is short anyway. */
		in_flight /= in_flight > 64 ? 2 : 1;
		probe_take(probe, probe_cell(probe, PATTERN_RANDREAD, bytes, in_flight));
	}
}

static void measure_writes(struct search *search)
{
	struct probe *probe = &search->probe;
	double single = probe_take(probe, probe_cell(probe, PATTERN_RANDWRITE, PAGE_BYTES, 1));
	unsigned in_flight = (cell_in_flight(search->watch.peak) + 1) / 2;
	struct cell *peak = peak_of(search, PATTERN_RANDWRITE, PAGE_BYTES, in_flight, single);

	search->findings->write_ratio_4k = compare_sizes(search, peak, single);
	search->findings->write_iops_peak = cell_estimate(peak);
}

static void measure_details(struct search *search)
{
	struct probe *probe = &search->probe;
	struct watch *watch = &search->watch;

	search->findings->read_ratio_4k = compare_sizes(search, watch->peak, cell_rate(watch->single));
	measure_scans(search);
	watch_glance(probe, watch);
	measure_light_load(search);
	if (!has_token_bucket(watch) && probe_before(probe, probe->deadline - 2 * probe->pace))
		sample_large_pages(search);
	measure_writes(search);
	watch_glance(probe, watch);
	measure_commits(probe, search->findings);
	watch_glance(probe, watch);
}

/* Returns true if what was measured before has turned out to be a burst. */
static bool review(struct search *search)
{
	if (!watch_review(&search->probe, &search->watch, outruns_stream(search, search->watch.peak)))
		return false;
	*search->findings = no_measurements().findings;
	if (probe_before(&search->probe, search->probe.deadline - REPEAT_SECONDS))
		watch_sustain(&search->probe, &search->watch, search->stream);
	return true;
}

static void review_and_repeat(struct search *search)
{
	if (review(search) && probe_before(&search->probe, search->probe.deadline - REPEAT_SECONDS))
		measure_details(search);
}

/* In stretches, so that a drop leaves time to measure again. */
static void watch_to_the_end(struct search *search)
{
	struct probe *probe = &search->probe;

	search->watch.spends_all_time = true;
	while (probe_before(probe, INFINITY)) {
		if (!has_token_bucket(&search->watch) || is_noisy(&search->watch))
			watch_hold(probe, &search->watch, fmax((probe->deadline - probe_now(probe)) / 4, 1));
		review_and_repeat(search);
	}
}

static void check_cache(struct search *search, bool rotational)
{
	search->watch.doubts->cache_speedup =
		outgrow_cache(&search->probe, search->watch.single, rotational);
}

/* Credits may run out late, so the watch comes before the fill, which would spend them unseen. */
static void use_spare_time(struct search *search, double seconds)
{
	struct probe *probe = &search->probe;
	double before = cell_rate(search->watch.single);

	watch_hold(probe, &search->watch, 0.5 * seconds);
	review(search);
	probe_fill(probe, PATTERN_FILL_ISLANDS, 0.25 * seconds, INFINITY);
	cell_forget(search->watch.single);
	check_cache(search, false);

	/* The smaller file was in a cache, and so all that was measured on it is void. */
	if (!known(search->watch.doubts->burst_iops) &&
		cell_rate(search->watch.single) < before / 1.5) {
		forget_reads(search);
		find_read_peak(search);
	}
}

static void collect_points(const struct search *search, struct measurements *result)
{
	const struct findings *findings = &result->findings;
	double ceiling = 1.15 * findings->read_iops_peak.high;

	FOR_EACH(cell, search->probe.cells) {
		struct point point = cell_point(*cell);
		bool burst =
			has_token_bucket(&search->watch) && (*cell)->first == 0 && point.iops.value > ceiling;

		if (known(point.iops.value) && !burst)
			APPEND(result->points, point);
	}
}

/* The peak is an average over the swings; each other rate was taken at some point of one. */
static void widen_rates(struct findings *findings, double swing)
{
	struct estimate *rates[] = {
		&findings->read_iops_single,   &findings->write_iops_peak,    &findings->stream_mib_per_s,
		&findings->buffered_mib_per_s, &findings->prefetch_mib_per_s, &findings->commit_us,
		&findings->flush_us,           &findings->wal_mib_per_s,
	};

	findings->read_iops_peak = estimate_widen(findings->read_iops_peak, pow(swing, 0.4));
	FOR_EACH_IN_ARRAY(rate, rates)
		**rate = estimate_widen(**rate, sqrt(swing));
}

static void conclude(struct search *search, struct measurements *result)
{
	struct findings *findings = &result->findings;
	const struct watch *watch = &search->watch;

	findings->read_iops_peak = cell_estimate(watch->peak);
	findings->read_iops_single = cell_estimate(watch->single);
	findings->stream_mib_per_s =
		estimate_scale(cell_estimate(search->stream), LAYOUT_STREAM_BYTES / MIB);

	/* Light loads can live off a bucket for longer than they are measured, but not for ever. */
	findings->read_iops_single = estimate_cap(findings->read_iops_single, findings->read_iops_peak);
	findings->buffered_mib_per_s =
		estimate_cap(findings->buffered_mib_per_s, findings->stream_mib_per_s);
	findings->prefetch_mib_per_s =
		estimate_cap(findings->prefetch_mib_per_s, findings->stream_mib_per_s);
	if (is_noisy(watch))
		widen_rates(findings, result->doubts.swing);
	result->doubts.cpu_bound = search->cpu_bound || is_cpu_bound(&search->probe, watch->peak);
	result->doubts.token_bucket = has_token_bucket(watch);
	result->doubts.held_seconds = probe_now(&search->probe) - watch->since;
	collect_points(search, result);
}

bool search_run(struct bench *bench, const struct search_plan *plan,
				struct measurements *ret_measurements, struct error *error)
{
	struct measurements result = no_measurements();
	struct search search = {
		.probe = { .bench = bench,
				   .error = error,
				   .deadline = bench->now(bench) +
							   known_or(plan->seconds, SEARCH_MAX_SECONDS - WIND_UP_SECONDS),
				   .pace = fmin(plan->seconds / UNHURRIED_SECONDS, 1),
				   .jobs = 1 },
		.watch.doubts = &result.doubts,
		.findings = &result.findings,
	};
	struct probe *probe = &search.probe;

	probe_fill(probe, PATTERN_FILL_ISLANDS, 0.4, GIB);
	search.watch.single = probe_cell(probe, PATTERN_RANDREAD, PAGE_BYTES, 1);
	check_cache(&search, plan->rotational);
	find_read_peak(&search);
	watch_glance(probe, &search.watch);
	measure_stream(&search);
	watch_hold(probe, &search.watch, 0.9);
	probe_settle(probe, search.watch.peak, 0.037, 1.5);
	if (!known(plan->seconds))
		probe->deadline -= WIND_UP_SLICES * search.watch.peak->last.seconds;
	if (plan->seconds > 2 * UNHURRIED_SECONDS)
		use_spare_time(&search, plan->seconds - 2 * UNHURRIED_SECONDS);
	if (!has_token_bucket(&search.watch))
		review(&search);
	measure_details(&search);

	review_and_repeat(&search);
	if (known(plan->seconds))
		watch_to_the_end(&search);

	if (probe->failed)
		return false;
	conclude(&search, &result);
	*ret_measurements = result;
	return true;
}
