/* Warnings that follow from the measurements, or from how they went. */
#include "advice/site.h"

/* No flash is this quick through the block layer; Optane takes about 10 us. */
static const double LATENCY_FLOOR_US = 6;

/*
 * A flush with power-loss protection is instant. One that empties a cache takes a millisecond or
 * more.
 */
static const double SLOW_FLUSH_US = 1000;

static const double MAX_OTHER_IO_SHARE = 0.02;
static const double MIN_SPAN_BYTES = 32 * MIB;
static const double ADVISED_READ_AHEAD_BYTES = 2 * MIB;

static const char *cache_evidence(const struct record *record)
{
	double latency_us = 1e6 / record->findings.read_iops_single.value;

	if (cache_in_layout(&record->data))
		return cache_in_layout(&record->data);
	if (record->run.direct == 0)
		return "this filesystem has no direct I/O";
	if (record->run.device_read_share < 0.5)
		return format("the devices saw only %.0f%% of them", 100 * record->run.device_read_share);
	if (latency_us < LATENCY_FLOOR_US)
		return format("one took %s, which is less than any disk needs",
					  show_microseconds(latency_us));
	/* ZFS has no device to count on, and serves even direct reads from what it has cached. */
	if (same(record->data.filesystem.type, "zfs") && latency_us < 8 * LATENCY_FLOOR_US)
		return format("one took %s, the speed of ZFS's ARC", show_microseconds(latency_us));
	return NULL;
}

static void check_sample(const struct record *record, struct advice *advice)
{
	const char *evidence = cache_evidence(record);

	if (volume_is_in_memory(&record->data))
		return;
	if (evidence)
		add_warning(advice, "cached-reads",
					"Measure a filesystem that passes direct I/O to its disk.",
					"Reads came from a cache: %s.", evidence);
	if (record->doubts.cache_speedup > 1)
		add_warning(advice, "small-sample",
					"Allow a larger scratch file: --time=120, and no --size.",
					"Reads were still slowing as the scratch file grew to %s (%.1f times at the "
					"last step), so a cache holds part of it.",
					show_bytes(record->run.written_bytes), record->doubts.cache_speedup);
	else if (record->run.mode != MODE_SMOKE && record->run.span_bytes < MIN_SPAN_BYTES)
		add_warning(advice, "small-sample", "Free some space, or raise --size.",
					"The scratch file was only %s, which a disk's cache can hold.",
					show_bytes(record->run.span_bytes));
}

static void check_steadiness(const struct record *record, struct advice *advice)
{
	const struct doubts *doubts = &record->doubts;
	const char *peak = show_count(record->findings.read_iops_peak.value);

	if (doubts->swing > 1)
		add_warning(advice, "noisy",
					"Measure again when the storage is quiet, or for longer: --time=60.",
					"The peak read rate varied %.1f-fold during the run; %s IOPS is its average.",
					doubts->swing, peak);
	if (doubts->burst_iops > 0)
		add_warning(advice, "burst",
					"If the volume has contracted limits, give --max-iops and --max-throughput.",
					"Reads began at %s IOPS, then fell to %s: %s. The advice uses the lower rate.",
					show_count(doubts->burst_iops), peak,
					doubts->token_bucket > 0 ? "a token bucket limits this volume"
											 : "burst credit ran out");
	if (doubts->cpu_bound > 0 && !volume_is_in_memory(&record->data))
		add_warning(advice, "cpu-bound",
					"Measure on an idle machine, with all the CPUs that the server will have.",
					"The CPUs (%g%s) were the limit, so no knee was found: %s IOPS and its depth "
					"are lower bounds.",
					record->machine.cpus,
					record->machine.cpus_limited > 0 ? ", by a cgroup's quota" : "", peak);
	if (record->run.other_io_share > MAX_OTHER_IO_SHARE)
		add_warning(advice, "background-io",
					"Measure again when the disk is idle. A new ext4 filesystem initializes itself "
					"for a while.",
					"Something else was using the disk: %.0f%% of its traffic was not ours.",
					100 * record->run.other_io_share);
	else if (record->run.overlapped > 0)
		add_warning(advice, "background-io", "Measure again when it has finished.",
					"Another run was measuring the same filesystem.");
}

static void check_flush(const struct record *record, struct advice *advice)
{
	const struct findings *findings = &record->findings;
	const struct volume *wal = wal_volume(record);

	if (findings->flush_us.value > SLOW_FLUSH_US && findings->flush_us.low > SLOW_FLUSH_US / 2)
		add_warning(advice, "slow-flush",
					"More disks will not shorten it. Put the WAL on a drive with power-loss "
					"protection (--waldir).",
					"A flush takes %s, so one client can commit at most %s times a second.",
					show_microseconds(findings->flush_us.value),
					show_count(1e6 / findings->commit_us.value));
	if (!volume_is_in_memory(wal) && findings->commit_us.high < 2 * LATENCY_FLOOR_US)
		add_warning(advice, "fast-flush",
					"Speed is no proof of durability: test with a real power cut.",
					"A commit took %s, which is too fast to have reached a disk.",
					show_microseconds(findings->commit_us.value));
}

/* One reader has about two windows of read-ahead in flight, so a small one leaves the disk idle. */
static void check_read_ahead(const struct record *record, struct advice *advice)
{
	const struct findings *findings = &record->findings;
	const struct device *device = record->data.device;

	while (device && !known(device->read_ahead_bytes) && device->members.count == 1)
		device = device->members.items;
	if (!device || !(device->read_ahead_bytes < MIB) || has_warning(advice, "cached-reads") ||
		volume_is_in_memory(&record->data) ||
		!(findings->buffered_mib_per_s.high < BACKEND_SCAN_MIB_PER_S) ||
		!(findings->stream_mib_per_s.low > 2 * findings->buffered_mib_per_s.high))
		return;
	add_warning(advice, "read-ahead", "Raise it, keep it with a udev rule, and measure again.",
				"With %s of read-ahead, one sequential scan gets %s MB/s of the %s that the disk "
				"can stream.",
				show_bytes(device->read_ahead_bytes),
				show_count(findings->buffered_mib_per_s.value),
				show_count(findings->stream_mib_per_s.value));
	add_command(
		advice, KEEPS_DATA,
		format("blockdev --setra %.0f %s", ADVISED_READ_AHEAD_BYTES / 512, node_of(device)));
}

void warn_of_run(const struct record *record, struct advice *advice)
{
	if (record->run.mode == MODE_TOPOLOGY)
		return;
	check_sample(record, advice);
	if (record->run.mode == MODE_SMOKE)
		return;
	check_steadiness(record, advice);
	check_flush(record, advice);
	check_read_ahead(record, advice);
}
