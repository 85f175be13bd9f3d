#include "search/depth.h"

#include <stdlib.h>

#include "base/pool.h"

/* Deeper queues than this would take too long to drain, or too much memory. */
static const double MAX_LATENCY_SECONDS = 0.12;
static const double MAX_BYTES_IN_FLIGHT = 8 * MIB;

/* With this much queueing, even a disk that spreads requests at random is within 6% of its peak. */
static const double SATURATED_LATENCY_FACTOR = 8;

static const double SAME_RATE = 0.015;
static const double REAL_GAIN = 1.1;
static const double KNEE_SHARE = 0.9;

static struct cell *sibling(struct probe *probe, const struct cell *cell, unsigned in_flight)
{
	struct cell *other = probe_cell(probe, cell->trial.pattern, cell->trial.block_bytes, in_flight);

	probe_take(probe, other);
	return other;
}

static bool can_deepen(const struct probe *probe, const struct cell *cell, unsigned factor)
{
	double in_flight = cell_in_flight(cell);

	/* NVMe queues hold 1,023. */
	return in_flight * factor <= MAX_DEPTH &&
		   !(cell->trial.depth * factor > probe->bench->queue_capacity + 1) &&
		   in_flight * factor * cell->trial.block_bytes <= MAX_BYTES_IN_FLIGHT &&
		   in_flight / cell_rate(cell) < MAX_LATENCY_SECONDS && !probe->failed;
}

/* By Little's law, how many times longer a request takes than it does alone. */
static double latency_factor(const struct cell *cell, double single)
{
	return cell_in_flight(cell) * single / cell_rate(cell);
}

bool has_one_queue(const struct cell *cell)
{
	return histogram_quantile(&cell->latency, 0.9) < 1.6 * histogram_quantile(&cell->latency, 0.2);
}

static struct cell *climb_depth(struct probe *probe, struct cell *cell, double single)
{
	/* While requests hardly queue, the peak is far off. */
	while (latency_factor(cell, single) < 1.3 && can_deepen(probe, cell, 4) &&
		   cell_in_flight(cell) < 32)
		cell = sibling(probe, cell, 4 * cell_in_flight(cell));

	while (can_deepen(probe, cell, 2)) {
		struct cell *deeper = sibling(probe, cell, 2 * cell_in_flight(cell));
		double gain = cell_rate(deeper) / cell_rate(cell);

		if (fabs(gain - 1) < SAME_RATE && has_one_queue(deeper))
			return cell;
		if (gain < REAL_GAIN && latency_factor(deeper, single) >= SATURATED_LATENCY_FACTOR)
			return gain * REAL_GAIN > 1 || !has_one_queue(deeper) ? deeper : cell;
		cell = deeper;
	}
	return cell;
}

/* Either the jobs' CPUs are full, or each job has one request going: submission blocks. */
static bool may_need_jobs(const struct probe *probe, const struct cell *cell, double single)
{
	double jobs = cell->trial.jobs;

	return 2 * jobs <= probe->bench->job_capacity && !probe->failed &&
		   ((cell->cpu_seconds > 0.7 * jobs * cell->seconds && jobs < probe->bench->cpus) ||
			cell_rate(cell) < 1.5 * jobs * single);
}

struct cell *find_peak(struct probe *probe, struct cell *start, double single)
{
	probe_take(probe, start);
	struct cell *best = climb_depth(probe, start, single);

	while (may_need_jobs(probe, best, single)) {
		unsigned jobs = probe->jobs;

		probe->jobs = 2 * best->trial.jobs;
		struct cell *wider =
			sibling(probe, best, (unsigned)fmax(cell_in_flight(best), probe->jobs));
		if (!(cell_rate(wider) > REAL_GAIN * cell_rate(best))) {
			probe->jobs = jobs;
			break;
		}
		best = climb_depth(probe, wider, single);
	}

	/*
	 * Uneven queues take long to form and to drain, and a draining disk refills its token bucket.
	 */
	if (!has_one_queue(best))
		best->trial.seconds =
			fmax(best->trial.seconds,
				 fmin(5 * histogram_quantile(&best->latency, 0.99), 0.4) * probe->pace);
	return best;
}

double slice_stretch(const struct probe *probe, const struct cell *peak)
{
	double settling = 20 * histogram_quantile(&peak->latency, 0.99) * probe->pace;

	return has_one_queue(peak) ? 1 : clamp(settling / probe_slice_seconds(probe), 1, 4);
}

bool is_cpu_bound(const struct probe *probe, const struct cell *cell)
{
	return cell->cpu_seconds >
			   0.85 * fmin(probe->bench->cpus, probe->bench->job_capacity) * cell->seconds ||
		   cell->waiting_seconds > 0.3 * cell->seconds;
}

/* The cells on either side of a rate. `below` is NULL if depth 1 reaches it. */
struct bracket {
	struct cell *below;
	struct cell *above;
};

enum bound { LOW, VALUE, HIGH };

static double rate_at(const struct cell *cell, enum bound bound)
{
	struct estimate rate = cell_estimate(cell);

	return bound == LOW ? rate.low : bound == HIGH ? rate.high : rate.value;
}

static bool is_on_curve(const struct cell *cell, const struct cell *peak)
{
	return cell->trial.pattern == peak->trial.pattern && cell->rates.count > 0 &&
		   cell->trial.block_bytes == peak->trial.block_bytes &&
		   cell_in_flight(cell) <= cell_in_flight(peak);
}

static struct bracket find_bracket(const struct probe *probe, const struct cell *peak,
								   enum bound bound, double target)
{
	struct bracket bracket = { 0 };

	FOR_EACH(cell, probe->cells)
		if (is_on_curve(*cell, peak) && (*cell == peak || rate_at(*cell, bound) >= target) &&
			(!bracket.above || cell_in_flight(*cell) < cell_in_flight(bracket.above)))
			bracket.above = *cell;
	FOR_EACH(cell, probe->cells)
		if (bracket.above && is_on_curve(*cell, peak) &&
			cell_in_flight(*cell) < cell_in_flight(bracket.above) &&
			(!bracket.below || cell_in_flight(*cell) >= cell_in_flight(bracket.below)))
			bracket.below = *cell;
	return bracket;
}

/* The rate grows no faster than the depth, so the target cannot be met at less than this. */
static double least_depth(const struct cell *below, enum bound bound, double target)
{
	return cell_in_flight(below) * target / rate_at(below, bound);
}

static double depth_reaching(const struct probe *probe, const struct cell *peak, enum bound bound,
							 double target)
{
	struct bracket bracket = find_bracket(probe, peak, bound, target);

	if (!bracket.below)
		return bracket.above ? cell_in_flight(bracket.above) : UNKNOWN;
	double from = cell_in_flight(bracket.below);
	double to = cell_in_flight(bracket.above);
	double rise = rate_at(bracket.above, bound) - rate_at(bracket.below, bound);
	double share = (target - rate_at(bracket.below, bound)) / rise;
	return ceil(from + (to - from) * (share > 0 ? fmin(share, 1) : 1));
}

/* The next cell worth a slice: inside a wide bracket, else the less certain end of a narrow one. */
static struct cell *next_knee_cell(struct probe *probe, const struct cell *peak, double target)
{
	struct bracket bracket = find_bracket(probe, peak, VALUE, target);

	if (!bracket.below)
		return NULL;
	double from = cell_in_flight(bracket.below);
	double to = cell_in_flight(bracket.above);
	if (to > fmax(1.35 * from, from + 1)) {
		double least = least_depth(bracket.below, VALUE, target);
		double guess = least > 1.2 * from ? least : sqrt(from * to);
		struct cell *cell = probe_cell(probe, peak->trial.pattern, peak->trial.block_bytes,
									   (unsigned)clamp(round(guess), from + 1, floor(to / 1.15)));

		if (cell->rates.count == 0)
			return cell;
	}
	struct cell *end =
		bracket.below->seconds <= bracket.above->seconds ? bracket.below : bracket.above;
	double slope = log(cell_rate(bracket.above) / cell_rate(bracket.below)) / log(to / from);

	/* On a flat curve, a small error in the rate is a large one in the depth. */
	bool sure = end->rates.count >= 3 && is_within_margin(cell_estimate(end), 0.04);
	return sure || (slope > 0.5 && has_one_queue(peak)) ? NULL : end;
}

struct estimate find_knee(struct probe *probe, const struct cell *peak)
{
	struct estimate target = estimate_scale(cell_estimate(peak), KNEE_SHARE);
	double end = probe_after(probe, 3.5);

	for (struct cell *cell;
		 probe_before(probe, end) && (cell = next_knee_cell(probe, peak, target.value));) {
		cell->trial.seconds =
			fmax(cell->trial.seconds, probe_slice_seconds(probe) * slice_stretch(probe, peak));
		probe_take(probe, cell);
	}

	double value = depth_reaching(probe, peak, VALUE, target.value);
	return (struct estimate){
		value,
		fmin(value, depth_reaching(probe, peak, HIGH, target.value)),
		fmax(value, depth_reaching(probe, peak, LOW, target.value)),
	};
}
