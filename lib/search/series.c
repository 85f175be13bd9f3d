#include "search/series.h"

#include <stdlib.h>

#include "base/pool.h"

enum { MAX_BATCHES = 8, MAX_LEVELS = 48, MAX_RARE = 8 };

/* Stands in for one more batch, so that two readings which agree by luck do not end a test. */
static const double PRIOR_SCATTER = 0.035;

/* Between the most extreme reading and the next, if nothing but scatter is at work. */
static const double ORDINARY_GAP = 1.1;

/* What no number of short trials resolves: their ramps, and a depth that is not infinite. */
static const double RESOLUTION = 0.03;

/*
 * Student's t at 98.75%, by degrees of freedom. Against 97.5%, that halves the error spent on one
 * look, which pays for the others: they share most of their data (Pocock, 1977).
 */
static const double student_t[MAX_BATCHES + 2] = {
	[2] = 6.21, 4.18, 3.50, 3.16, 2.97, 2.84, 2.75, 2.69,
};

static int compare_doubles(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
	qsort(values, count, sizeof *values, compare_doubles);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static struct series part_of(struct series series, size_t part, size_t parts)
{
	size_t first = series.count * part / parts;

	return (struct series){ series.items + first, series.count * (part + 1) / parts - first };
}

double series_weight(struct series series)
{
	double weight = 0;

	FOR_EACH(reading, series)
		weight += reading->weight;
	return weight;
}

/*
 * A rare stall or stroke of luck counts little more than the most extreme of the other readings.
 * Stalls that recur count in full, being part of the disk's speed.
 */
static void find_limits(struct series series, double *ret_floor, double *ret_ceiling)
{
	size_t rare = series.count < 5 ? 0 : (size_t)fmin(1 + (double)series.count / 25, MAX_RARE);
	double lowest[MAX_RARE + 1];
	double highest[MAX_RARE + 1] = { 0 };

	for (size_t i = 0; i <= rare; i++)
		lowest[i] = INFINITY;
	FOR_EACH(reading, series)
		for (size_t i = rare + 1; i-- > 0;) {
			lowest[i] = fmin(lowest[i], i ? fmax(lowest[i - 1], reading->value) : reading->value);
			highest[i] =
				fmax(highest[i], i ? fmin(highest[i - 1], reading->value) : reading->value);
		}
	*ret_floor = lowest[rare] / ORDINARY_GAP;
	*ret_ceiling = highest[rare] * ORDINARY_GAP;
}

static double mean_within(struct series series, double floor, double ceiling)
{
	double sum = 0;

	FOR_EACH(reading, series)
		sum += clamp(reading->value, floor, ceiling) * reading->weight;
	return sum / series_weight(series);
}

/* Neighbouring readings are alike, so the error comes from the means of a few long batches. */
struct estimate series_estimate(struct series series)
{
	size_t batches = series.count < MAX_BATCHES ? series.count : MAX_BATCHES;
	double squares = PRIOR_SCATTER * PRIOR_SCATTER;
	double products = 0;
	double previous = 0;
	double floor;
	double ceiling;

	if (series.count == 0)
		return NO_ESTIMATE;
	find_limits(series, &floor, &ceiling);
	double mean = mean_within(series, floor, ceiling);
	for (size_t i = 0; i < batches; i++) {
		double deviation = log(mean_within(part_of(series, i, batches), floor, ceiling) / mean);

		squares += deviation * deviation;
		products += deviation * previous;
		previous = deviation;
	}

	/* Batches of a reading or two are still alike; a sample understates that by about 1 / count. */
	double correlation = batches > 3 ? clamp(products / squares + 1 / (double)batches, 0, 0.5) : 0;
	double error = sqrt(squares * (1 + correlation) / (1 - correlation)) / (double)batches;
	double margin = exp(hypot(student_t[batches + 1] * error, RESOLUTION));
	return (struct estimate){ mean, mean / margin, mean * margin };
}

/* From differences between neighbours, which a change of level hardly touches. */
static double scatter_of(struct series series, double *work)
{
	for (size_t i = 1; i < series.count; i++)
		work[i - 1] = fabs(log(series.items[i].value / series.items[i - 1].value));
	return 1.05 * median(work, series.count - 1);
}

static double level_of(struct series series, double *work)
{
	for (size_t i = 0; i < series.count; i++)
		work[i] = series.items[i].value;
	return median(work, series.count);
}

static size_t first_flat_level(const double *levels, size_t count, double factor)
{
	double lowest = INFINITY;
	double highest = 0;

	for (size_t i = count; i-- > 0;) {
		lowest = fmin(lowest, levels[i]);
		highest = fmax(highest, levels[i]);
		/* The next level may hold the start of the change. */
		if (highest > lowest * factor)
			return i + 2 < count ? i + 2 : count - 1;
	}
	return 0;
}

static struct trend trend_of_levels(struct series series, size_t count, double factor, double *work)
{
	struct trend trend = { .lowest = UNKNOWN, .highest = UNKNOWN };
	double levels[MAX_LEVELS];

	for (size_t i = 0; i < count; i++) {
		levels[i] = level_of(part_of(series, i, count), work);
		trend.rose |= levels[i] > trend.lowest * factor;
		trend.fell |= levels[i] < trend.highest / factor;
		trend.lowest = fmin(trend.lowest, levels[i]);
		trend.highest = fmax(trend.highest, levels[i]);
	}
	trend.first = levels[0];
	trend.flat_from = series.count * first_flat_level(levels, count, factor) / count;
	return trend;
}

/*
 * Short blocks show brief moves, long ones small moves among scattered readings: so each is tried.
 */
struct trend series_trend(struct series series, struct sensitivity sensitivity)
{
	size_t count =
		(size_t)fmin(floor((double)series.count / (double)sensitivity.block), MAX_LEVELS);
	struct trend trend = { .first = UNKNOWN, .lowest = UNKNOWN, .highest = UNKNOWN };

	if (count < 2)
		return trend;
	double *work = pool_alloc(series.count * sizeof *work);
	double scatter = scatter_of(series, work);
	for (; count >= 2 && !trend.rose && !trend.fell; count = count * 2 / 3) {
		double median_error = 1.2 * scatter / sqrt((double)series.count / (double)count);

		trend = trend_of_levels(
			series, count, fmax(sensitivity.factor, exp(sensitivity.sigmas * median_error)), work);
	}
	return trend;
}

bool series_has_spikes(struct series series, struct sensitivity sensitivity)
{
	if (series.count < 2 * sensitivity.block)
		return false;
	double *work = pool_alloc(series.count * sizeof *work);
	double factor = fmax(sensitivity.factor, exp(sensitivity.sigmas * scatter_of(series, work)));
	double ceiling = factor * level_of(series, work);

	FOR_EACH(reading, series)
		if (reading->value > ceiling)
			return true;
	return false;
}
