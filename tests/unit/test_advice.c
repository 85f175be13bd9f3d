/* Properties of the advice, over seeded random records. */
#include <stdlib.h>

#include "advice/advice.h"
#include "base/units.h"
#include "unit.h"

enum { ROUNDS = 3000 };

static struct estimate around(double value)
{
	return (struct estimate){ value, value / 1.03, value * 1.03 };
}

static struct record random_record(uint64_t *random)
{
	struct record record = empty_record();
	struct findings *findings = &record.findings;
	double single = log_uniform(random, 50, 60000);
	double parallelism = log_uniform(random, 1, 300);
	double buffered = log_uniform(random, 5, 5000);

	findings->read_iops_single = around(single);
	findings->read_iops_peak = findings->write_iops_peak = around(single * parallelism);
	findings->knee_depth = around(parallelism * log_uniform(random, 0.9, 6));
	findings->read_ratio_4k = around(log_uniform(random, 0.8, 2.1));
	findings->write_ratio_4k = around(log_uniform(random, 0.8, 2.1));
	findings->read_ratio_4k_single = around(log_uniform(random, 0.9, 1.2));
	findings->buffered_mib_per_s = around(buffered);
	findings->prefetch_mib_per_s = around(buffered * log_uniform(random, 0.5, 2));
	findings->stream_mib_per_s = around(buffered * log_uniform(random, 1, 5));
	findings->wal_mib_per_s = around(log_uniform(random, 5, 2000));
	findings->commit_us = around(log_uniform(random, 20, 20000));
	FOR_EACH_IN_ARRAY(ratio, findings->commit_ratio)
		*ratio = around(log_uniform(random, 0.6, 1.6));
	record.machine.cpus = ceil(log_uniform(random, 0.5, 128));
	record.machine.memory_bytes = 64 * GIB;
	record.data.filesystem.size_bytes = log_uniform(random, 100 * MIB, 1e14);
	record.data.filesystem.free_bytes =
		record.data.filesystem.size_bytes * log_uniform(random, 0.01, 1);
	record.server.major =
		random_below(random, 8) ? OLDEST_MAJOR + (double)random_below(random, 6) : UNKNOWN;
	record.server.has_lz4 = (double)random_below(random, 2);
	record.intent.workload = (enum workload)random_below(random, 3);
	record.intent.data_bytes = random_below(random, 3) ? log_uniform(random, GIB, 1e14) : UNKNOWN;
	return record;
}

static const char *text_of(const struct advice *advice, const char *name)
{
	FOR_EACH(setting, advice->settings)
		if (same(setting->name, name))
			return setting->value;
	return NULL;
}

/* From PostgreSQL's guc_tables.c. */
static const struct limits {
	const char *name;
	double old_default, new_default, least, most;
	int first_major, last_major;
} limits[] = {
	{ "effective_io_concurrency", 1, 16, 0, 1000, 14, 19 },
	{ "maintenance_io_concurrency", 10, 16, 0, 1000, 14, 19 },
	{ "io_workers", 3, 3, 1, 32, 18, 18 },
	{ "io_max_workers", 8, 8, 2, 32, 19, 19 },
	{ "random_page_cost", 4, 4, 1, 100, 14, 19 },
};

static double default_of(const struct limits *setting, const struct record *record)
{
	return record->server.major >= 18 ? setting->new_default : setting->old_default;
}

static double value_of(const struct limits *setting, const struct record *record)
{
	struct advice advice = advise(record);

	return known_or(parse_number(text_of(&advice, setting->name)), default_of(setting, record));
}

static void values_are_in_range_and_suit_the_version(void **state)
{
	uint64_t random = 7;

	for (int round = 0; round < ROUNDS; round++, pool_release()) {
		struct record record = random_record(&random);
		struct advice advice = advise(&record);

		FOR_EACH_IN_ARRAY(setting, limits) {
			if (!text_of(&advice, setting->name))
				continue;
			assert_between(value_of(setting, &record), setting->least, setting->most);
			assert_between(known_or(record.server.major, 14), setting->first_major,
						   setting->last_major);
		}
		if (!known(record.intent.data_bytes))
			assert_between(value_of(&limits[4], &record), 1, 4);
		if (text_of(&advice, "wal_compression"))
			assert_true(record.server.major >= 15 && record.server.has_lz4 > 0);
		if (text_of(&advice, "max_wal_size"))
			assert_between(parse_bytes(text_of(&advice, "max_wal_size")), 128 * MIB,
						   fmax(128 * MIB, record.data.filesystem.free_bytes / 4));
		assert_true(
			advice.blcksz == 8192 ||
			(advice.blcksz == 4096 && record.intent.data_bytes > record.machine.memory_bytes));
	}
}

static void widen(struct record *record, uint64_t *random)
{
	FOR_EACH_FIELD(field, findings_fields) {
		struct estimate *estimate = (void *)((char *)&record->findings + field->offset);

		estimate->low /= log_uniform(random, 1, 2);
		estimate->high *= log_uniform(random, 1, 2);
	}
}

static void a_wider_interval_never_moves_a_setting_further(void **state)
{
	uint64_t random = 8;

	for (int round = 0; round < ROUNDS; round++, pool_release()) {
		struct record narrow = random_record(&random);
		struct record wide = narrow;

		widen(&wide, &random);
		FOR_EACH_IN_ARRAY(setting, limits) {
			double usual = default_of(setting, &narrow);

			assert_between(fabs(value_of(setting, &wide) - usual), 0,
						   fabs(value_of(setting, &narrow) - usual));
		}
		struct advice sure = advise(&narrow);
		struct advice unsure = advise(&wide);
		assert_true(unsure.blcksz == 8192 || sure.blcksz != 8192);
		assert_true(unsure.xlog_blcksz == 8192 || sure.xlog_blcksz != 8192);
		assert_true(!text_of(&unsure, "wal_compression") || text_of(&sure, "wal_compression"));
	}
}

static void striping_does_not_raise_random_page_cost(void **state)
{
	uint64_t random = 9;

	for (int round = 0; round < ROUNDS; round++, pool_release()) {
		struct record one = random_record(&random);
		struct record four = one;

		four.findings.read_iops_peak = estimate_scale(one.findings.read_iops_peak, 4);
		four.findings.knee_depth = estimate_scale(one.findings.knee_depth, 4);
		four.findings.stream_mib_per_s = estimate_scale(one.findings.stream_mib_per_s, 4);
		assert_between(value_of(&limits[4], &four), 1, value_of(&limits[4], &one));
	}
}

static struct record fast_flash(void)
{
	struct record record = random_record(&(uint64_t){ 1 });
	struct findings *findings = &record.findings;

	findings->read_iops_single = around(1000);
	findings->read_iops_peak = findings->write_iops_peak = around(24000);
	findings->knee_depth = around(22);
	findings->buffered_mib_per_s = findings->prefetch_mib_per_s = around(190);
	findings->read_ratio_4k = findings->write_ratio_4k = around(1.7);
	record.machine.cpus = 2;
	record.server.major = 15;
	record.intent = (struct intent){ WORKLOAD_OLTP, 1024 * GIB, UNKNOWN, UNKNOWN };
	return record;
}

static void the_printed_gain_covers_the_published_one(void **state)
{
	for (int hundredths = 140; hundredths <= 170; hundredths += 5) {
		struct record record = fast_flash();

		record.findings.read_ratio_4k = record.findings.write_ratio_4k = around(hundredths / 100.0);
		struct advice advice = advise(&record);
		assert_true(advice.blcksz == 4096 && advice.gain_saturated.low <= 1.2 &&
					advice.gain_saturated.high >= 1.38);
	}
}

static void prefetching_is_withheld_before_18_where_it_harms(void **state)
{
	struct record record = fast_flash();

	assert_true(value_of(&limits[0], &record) == 32);
	record.findings.prefetch_mib_per_s = around(60);
	assert_true(value_of(&limits[0], &record) == 1);
	record.server.major = 18;
	assert_true(value_of(&limits[0], &record) == 32 && value_of(&limits[2], &record) == 24);
}

static void data_that_may_be_cached_gets_no_more_workers_than_cpus(void **state)
{
	struct record record = fast_flash();

	record.server.major = 18;
	record.intent.data_bytes = UNKNOWN;
	assert_true(value_of(&limits[2], &record) == 4);
	record.machine.cpus = 16;
	assert_true(value_of(&limits[2], &record) == 16);
}

static void the_default_workers_are_left_only_for_half_as_many_reads_again(void **state)
{
	struct record record = fast_flash();

	record.server.major = 18;
	for (int tenths = 15; tenths <= 60; tenths++) {
		record.findings.read_iops_peak = around(100.0 * tenths);
		assert_true(value_of(&limits[2], &record) == (tenths < 45 ? 3 : 6));
	}
}

static void one_worker_is_for_a_slow_disk_that_serves_one_read_at_a_time(void **state)
{
	struct record record = fast_flash();

	record.server.major = 18;
	record.intent.max_iops = 100;
	assert_true(value_of(&limits[2], &record) == 3);
	record.findings.read_iops_peak = around(1050);
	assert_true(value_of(&limits[2], &record) == 3);
	record.findings.read_iops_single = around(100);
	record.findings.read_iops_peak = around(130);
	assert_true(value_of(&limits[2], &record) == 3);
	record.findings.read_iops_peak = around(105);
	assert_true(value_of(&limits[2], &record) == 1);
	record.doubts.burst_iops = 3000;
	assert_true(value_of(&limits[2], &record) == 3);
}

static void from_18_the_queue_for_each_worker_is_no_longer_than_by_default(void **state)
{
	uint64_t random = 10;

	for (int round = 0; round < ROUNDS; round++, pool_release()) {
		struct record record = random_record(&random);

		record.server.major = round % 2 ? 18 : UNKNOWN;
		assert_between(value_of(&limits[0], &record), 1,
					   fmax(5.34 * value_of(&limits[2], &record), 16));
	}
}

static void contracted_limits_cap_the_advice(void **state)
{
	struct record record = fast_flash();

	record.server.major = 18;
	record.intent.max_iops = 6000;
	assert_true(value_of(&limits[2], &record) == 6 && advise(&record).blcksz == 8192);
	record.intent.max_iops = UNKNOWN;
	record.intent.max_bytes_per_s = 48 * MIB;
	assert_true(value_of(&limits[2], &record) == 6 && advise(&record).blcksz == 4096);
}

static void doubt_withholds_what_rests_on_it(void **state)
{
	struct record record = fast_flash();

	record.doubts.cpu_bound = 1;
	assert_true(advise(&record).blcksz == 8192 && value_of(&limits[0], &record) == 32);
	record.run.other_io_share = 0.3;
	assert_true(value_of(&limits[0], &record) == 1);
	record = fast_flash();
	record.run.device_read_share = 0.1;
	assert_true(value_of(&limits[0], &record) == 1 && advise(&record).blcksz == 8192);
	record = fast_flash();
	record.data.filesystem.type = "tmpfs";
	assert_int_equal(advise(&record).settings.count, 0);
}

static void a_resync_withholds_only_what_rests_on_its_array(void **state)
{
	struct record record = fast_flash();
	struct volume wal = record.data;
	struct device array = { .name = "md1", .kind = "raid1", .sync_action = "resync" };

	wal.device = &array;
	wal.filesystem.mount_point = "/wal";
	record.data.filesystem.mount_point = "/data";
	record.wal = &wal;
	record.findings.commit_ratio[0] = around(2);
	struct advice advice = advise(&record);
	assert_true(has_warning(&advice, "background-io"));
	assert_true(value_of(&limits[0], &record) == 32 && advice.xlog_blcksz == 8192);
	array.sync_action = "idle";
	assert_true(advise(&record).xlog_blcksz == 4096);
}

static void a_quarter_slower_is_flagged_and_noise_is_not(void **state)
{
	struct record saved = fast_flash();
	struct record now = saved;
	struct comparison comparison;
	struct error error;

	now.findings.read_iops_peak = around(24000 * 0.93);
	assert_true(compare_records(&now, &saved, &comparison, &error) && comparison.slower == 0);
	now.findings.read_iops_peak = around(24000 * 0.8);
	assert_true(compare_records(&now, &saved, &comparison, &error) && comparison.slower == 1);
	assert_true(compare_records(&saved, &now, &comparison, &error) && comparison.slower == 0);
	now = empty_record();
	assert_false(compare_records(&now, &saved, &comparison, &error));
}

RUN_TESTS(TEST(values_are_in_range_and_suit_the_version),
		  TEST(a_wider_interval_never_moves_a_setting_further),
		  TEST(striping_does_not_raise_random_page_cost),
		  TEST(the_printed_gain_covers_the_published_one),
		  TEST(prefetching_is_withheld_before_18_where_it_harms),
		  TEST(data_that_may_be_cached_gets_no_more_workers_than_cpus),
		  TEST(the_default_workers_are_left_only_for_half_as_many_reads_again),
		  TEST(one_worker_is_for_a_slow_disk_that_serves_one_read_at_a_time),
		  TEST(from_18_the_queue_for_each_worker_is_no_longer_than_by_default),
		  TEST(contracted_limits_cap_the_advice), TEST(doubt_withholds_what_rests_on_it),
		  TEST(a_resync_withholds_only_what_rests_on_its_array),
		  TEST(a_quarter_slower_is_flagged_and_noise_is_not))
