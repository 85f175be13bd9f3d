/* The search on simulated disks, whose right answers follow from their parameters. */
#include "advice/advice.h"
#include "search/search.h"
#include "simulator.h"
#include "unit.h"

#define FLASH_4K "channels=24 read_us=1400 write_us=1400 flush_us=500 mibps=80 page=4096"
#define CLOUD "channels=64 read_us=1000 write_us=1200 iops=3000 mibps=125 page=4096"
#define BURSTY                                                                                     \
	"channels=64 read_us=1000 write_us=1000 iops=1500 burst_iops=9000 mibps=250 page=4096"
#define NVME                                                                                       \
	"channels=100 read_us=80 write_us=80 overhead_us=3 mibps=12000 page=4096 max_depth=1024"

static struct record record;
static struct advice advice;
static const struct findings *const found = &record.findings;

static void search_for(double seconds, const char *disk, int seed)
{
	struct error error;

	pool_release();
	assert_true(
		simulate_search(simulator_new(format("%s seed=%d", disk, seed)), seconds, &record, &error));
	advice = advise(&record);
	assert_between(record.run.seconds, known_or(seconds, 0), known_or(1.1 * seconds + 0.5, 30));
}

static void search(const char *disk)
{
	search_for(UNKNOWN, disk, 1);
}

static void flash_gains_from_small_pages(void **state)
{
	search(FLASH_4K);
	assert_near(found->read_iops_peak.value, 10240, 0.02);
	assert_near(found->read_iops_single.value, 1e6 / 1520, 0.03);
	assert_between(found->knee_depth.value, 13, 17);
	assert_near(found->read_ratio_4k.value, 1.67, 0.03);
	assert_near(found->write_ratio_4k.value, 1.67, 0.03);
	assert_near(found->stream_mib_per_s.value, 80, 0.03);
	assert_near(found->commit_us.value, 2140, 0.03);
	assert_near(found->flush_us.value, 620, 0.1);
	assert_true(advice.blcksz == 4096 && advice.xlog_blcksz == 8192 && advice.warnings.count == 0);
	assert_between(record.run.seconds, 1, 6);
}

static void a_large_internal_page_wants_a_large_wal_page(void **state)
{
	search("channels=8 read_us=1000 write_us=1000 flush_us=500 mibps=400 page=16384");
	assert_true(advice.blcksz == 8192 && advice.xlog_blcksz == 16384);
}

static void a_seeking_disk_has_no_parallelism(void **state)
{
	search("channels=1 read_us=50 write_us=50 seek_us=7000 flush_us=8000 mibps=180 page=4096");
	assert_near(found->read_iops_peak.value, 142, 0.05);
	assert_true(found->knee_depth.value == 1 && advice.blcksz == 8192 &&
				has_warning(&advice, "slow-flush"));
}

static void a_token_bucket_is_drained(void **state)
{
	search(CLOUD " bucket_ms=1000");
	assert_near(found->read_iops_peak.value, 3000, 0.03);
	assert_near(found->read_ratio_4k.value, 1, 0.05);
	assert_near(found->stream_mib_per_s.value, 125, 0.05);
	assert_true(has_warning(&advice, "burst") && !has_warning(&advice, "noisy"));
	FOR_EACH(point, record.points)
		assert_between(point->iops.value, 1, 3600);
}

static void a_very_slow_disk_winds_up_in_time(void **state)
{
	for (int seed = 1; seed <= 20; seed++)
		search_for(UNKNOWN,
				   "channels=5 read_us=1900 write_us=600 flush_us=800 mibps=300 page=16384 "
				   "scatter=1 seek_us=5700 drift=0.6 drift_s=1",
				   seed);
}

static void credit_that_runs_out_at_any_moment_is_no_page_size_effect(void **state)
{
	for (int credit = 2000; credit <= 50000; credit += 1500) {
		char disk[200];

		snprintf(disk, sizeof disk, BURSTY " burst_ios=%d", credit);
		search(disk);
		assert_true(advice.blcksz == 8192 && advice.xlog_blcksz == 8192);
		assert_near(found->read_iops_peak.value,
					has_warning(&advice, "burst") ? 1500 : found->read_iops_peak.value, 0.05);
	}
}

static void a_given_time_outlasts_the_credit(void **state)
{
	search_for(60, BURSTY " burst_ios=40000", 1);
	assert_near(found->read_iops_peak.value, 1500, 0.03);
	assert_near(found->read_ratio_4k.value, 1, 0.05);
	assert_true(has_warning(&advice, "burst"));
}

static void credit_that_runs_out_late_behind_a_bucket_is_seen(void **state)
{
	search_for(60, BURSTY " burst_ios=420000 bucket_ms=300", 1);
	assert_near(found->read_iops_peak.value, 1500, 0.05);
}

static void a_given_time_is_spent_in_full(void **state)
{
	static const double times[] = { 1, 3, 8, 20 };
	double written = 0;

	FOR_EACH_IN_ARRAY(seconds, times) {
		search_for(*seconds, FLASH_4K, 1);
		assert_near(found->read_iops_peak.value, 10240, 0.05);
		assert_true(record.run.written_bytes > written);
		written = record.run.written_bytes;
	}
}

static void drift_is_reported_and_keeps_the_page_size(void **state)
{
	int noisy = 0;

	for (int seed = 0; seed < 20; seed++) {
		search_for(UNKNOWN,
				   "channels=16 read_us=1000 write_us=1000 mibps=600 page=4096 drift=1.5 drift_s=1",
				   seed);
		noisy += has_warning(&advice, "noisy");
		assert_true(advice.blcksz == 8192);
		assert_between(found->read_iops_peak.value, 9770 / 1.5, 9770 * 1.5);
	}
	assert_in_range(noisy, 19, 20);
}

static void a_million_iops_takes_threads(void **state)
{
	search(NVME " cpu_us=3");
	assert_near(found->read_iops_peak.value, 1.25e6, 0.05);
	assert_false(has_warning(&advice, "cpu-bound"));
}

static void too_few_cpus_are_not_a_slow_disk(void **state)
{
	search(NVME " cpu_us=8 cpus=2");
	assert_true(has_warning(&advice, "cpu-bound") && advice.blcksz == 8192);
}

static void blocking_submission_takes_threads(void **state)
{
	search("channels=12 read_us=1000 write_us=1000 mibps=900 page=4096 blocking=1");
	assert_near(found->read_iops_peak.value, 12000, 0.05);
}

static void a_knee_beyond_128_is_found(void **state)
{
	search("channels=400 read_us=4000 write_us=4000 mibps=9000 page=4096 max_depth=1024");
	assert_near(found->read_iops_peak.value, 100000, 0.05);
	assert_near(found->knee_depth.value, 370, 0.2);
}

static void a_heavy_tail_is_not_drift(void **state)
{
	search(FLASH_4K " tail=0.02 tail_us=5000");
	assert_near(found->read_iops_peak.value, 10240, 0.05);
	assert_near(found->read_iops_single.value, 1e6 / (1520 + 167), 0.15);
	assert_false(has_warning(&advice, "noisy"));
}

static void a_write_cache_that_fills_is_no_page_size_effect(void **state)
{
	for (int mib = 200; mib <= 1400; mib += 100) {
		char disk[200];

		snprintf(disk, sizeof disk,
				 "channels=8 read_us=1000 write_us=1000 mibps=300 page=4096 write_cache_mib=%d",
				 mib);
		search(disk);
		assert_near(found->read_iops_peak.value, 8000, 0.05);
		assert_true(advice.blcksz == 8192);
	}
}

static void the_scratch_file_outgrows_a_cache_or_says_so(void **state)
{
	search("channels=16 read_us=1000 write_us=1000 mibps=400 page=4096 read_cache_mib=16");
	assert_near(found->read_iops_single.value, 1e6 / 1120, 0.15);
	assert_false(has_warning(&advice, "small-sample"));
	search(
		"channels=2 read_us=4000 write_us=4000 mibps=400 page=4096 read_cache_mib=4 size_gib=0.05");
	assert_true(has_warning(&advice, "small-sample"));
}

static void a_failed_trial_ends_the_search_at_once(void **state)
{
	for (int trial = 1; trial < 90; trial += 3) {
		struct bench *bench =
			simulator_new(format(CLOUD " %s fail_at=%d", trial % 2 ? "bucket_ms=500" : "", trial));
		struct error error;

		assert_false(simulate_search(bench, UNKNOWN, &record, &error));
		assert_string_equal(error.message, "simulated failure");
	}
}

static void a_sweep_skips_sizes_below_the_sector(void **state)
{
	struct bench *bench = simulator_new(FLASH_4K);
	struct sweep_plan plan = { .cell_seconds = 0.2,
							   .patterns = { (unsigned[]){ PATTERN_RANDWRITE, PATTERN_RANDREAD },
											 2 },
							   .block_bytes = { (unsigned[]){ 1024, 8192 }, 2 },
							   .depths = { (unsigned[]){ 32 }, 1 },
							   .jobs = { (unsigned[]){ 1 }, 1 },
							   .hints = { (unsigned[]){ HINT_NONE, HINT_SHORT }, 2 } };
	struct measurements result;
	struct error error;

	bench->min_block_bytes = 4096;
	assert_true(sweep_run(bench, &plan, &result, &error));
	assert_int_equal(result.points.count, 3);
	assert_int_equal(result.points.items[0].pattern, PATTERN_RANDREAD);
	FOR_EACH(point, result.points)
		assert_near(point->iops.value, 10240, 0.02);
	plan.block_bytes.count = 1;
	assert_false(sweep_run(bench, &plan, &result, &error));
}

RUN_TESTS(TEST(flash_gains_from_small_pages), TEST(a_large_internal_page_wants_a_large_wal_page),
		  TEST(a_seeking_disk_has_no_parallelism), TEST(a_token_bucket_is_drained),
		  TEST(a_very_slow_disk_winds_up_in_time),
		  TEST(credit_that_runs_out_at_any_moment_is_no_page_size_effect),
		  TEST(a_given_time_outlasts_the_credit),
		  TEST(credit_that_runs_out_late_behind_a_bucket_is_seen),
		  TEST(a_given_time_is_spent_in_full), TEST(drift_is_reported_and_keeps_the_page_size),
		  TEST(a_million_iops_takes_threads), TEST(too_few_cpus_are_not_a_slow_disk),
		  TEST(blocking_submission_takes_threads), TEST(a_knee_beyond_128_is_found),
		  TEST(a_heavy_tail_is_not_drift), TEST(a_write_cache_that_fills_is_no_page_size_effect),
		  TEST(the_scratch_file_outgrows_a_cache_or_says_so),
		  TEST(a_failed_trial_ends_the_search_at_once), TEST(a_sweep_skips_sizes_below_the_sector))
