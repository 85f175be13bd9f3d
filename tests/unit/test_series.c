#include "search/series.h"
#include "unit.h"

static const struct sensitivity usual = { .block = 3, .factor = 1.1, .sigmas = 6 };

static double normal(uint64_t *random)
{
	return sqrt(-2 * log(1 - random_fraction(random))) * cos(2 * M_PI * random_fraction(random));
}

static void add(struct series *series, int count, double level, double scatter, uint64_t *random)
{
	while (count--)
		APPEND(*series, (struct reading){ level * (1 + scatter * normal(random)), 1 });
}

/* As the search does: look after every reading, and stop as soon as the interval is narrow. */
static void intervals_hold_despite_repeated_looks_and_correlation(void **state)
{
	uint64_t random = 3;
	int held = 0;

	for (int round = 0; round < 1000; round++) {
		struct series series = { 0 };
		struct estimate estimate;
		double wander = normal(&random);

		do {
			wander = 0.3 * wander + 0.954 * normal(&random);
			APPEND(series, (struct reading){ 100 * (1 + 0.06 * wander), 1 });
			estimate = series_estimate(series);
		} while (estimate.high > 1.05 * estimate.value && series.count < 200);
		held += estimate.low <= 100 && 100 <= estimate.high;
	}
	assert_in_range(held, 900, 1000);
}

static void one_stall_is_ignored_but_regular_ones_count(void **state)
{
	struct series series = { 0 };
	uint64_t random = 4;

	add(&series, 20, 100, 0.01, &random);
	add(&series, 1, 10, 0, &random);
	assert_near(series_estimate(series).value, 100, 0.01);
	add(&series, 4, 10, 0, &random);
	assert_near(series_estimate(series).value, 82, 0.02);
}

static void scatter_alone_is_no_trend(void **state)
{
	uint64_t random = 5;
	int alarms = 0;

	for (int round = 0; round < 300; round++) {
		struct series series = { 0 };

		add(&series, 60, 100, 0.08, &random);
		struct trend trend = series_trend(series, usual);
		alarms += trend.rose || trend.fell;
	}
	assert_in_range(alarms, 0, 15);
}

static void a_drop_is_found_and_placed(void **state)
{
	struct series series = { 0 };
	uint64_t random = 6;

	add(&series, 12, 300, 0.02, &random);
	add(&series, 48, 100, 0.02, &random);
	struct trend trend = series_trend(series, usual);
	assert_true(trend.fell && !trend.rose);
	assert_in_range(trend.flat_from, 12, 18);
	assert_true(series_has_spikes(series, usual));
	assert_false(series_has_spikes(series_from(series, 12), usual));
}

RUN_TESTS(TEST(intervals_hold_despite_repeated_looks_and_correlation),
		  TEST(one_stall_is_ignored_but_regular_ones_count), TEST(scatter_alone_is_no_trend),
		  TEST(a_drop_is_found_and_placed))
