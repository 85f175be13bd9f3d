/* The record's keys. docs/record.md says what they mean; a released key never changes. */
#include "base/pool.h"
#include "base/units.h"
#include "record/record.h"

#define FINDING(name, member, text, how, better)                                                   \
	{                                                                                              \
		.key = (name), .offset = offsetof(struct findings, member), .type = FIELD_ESTIMATE,        \
		.label = (text), .show = (how), .direction = better##_BETTER                               \
	}

static const struct field lba_format_fields[] = {
	SCALAR_FIELD(lba_format, index, NUMBER),          SCALAR_FIELD(lba_format, data_bytes, NUMBER),
	SCALAR_FIELD(lba_format, metadata_bytes, NUMBER), SCALAR_FIELD(lba_format, rank, NUMBER),
	SCALAR_FIELD(lba_format, in_use, FLAG),           { 0 },
};

static const struct field device_fields[] = {
	SCALAR_FIELD(device, name, TEXT),
	SCALAR_FIELD(device, kind, TEXT),
	SCALAR_FIELD(device, number, TEXT),
	SCALAR_FIELD(device, label, TEXT),
	SCALAR_FIELD(device, model, TEXT),
	SCALAR_FIELD(device, transport, TEXT),
	SCALAR_FIELD(device, cloud, TEXT),
	SCALAR_FIELD(device, ephemeral, FLAG),
	SCALAR_FIELD(device, paths, NUMBER),
	SCALAR_FIELD(device, size_bytes, NUMBER),
	SCALAR_FIELD(device, start_bytes, NUMBER),
	SCALAR_FIELD(device, logical_block_bytes, NUMBER),
	SCALAR_FIELD(device, physical_block_bytes, NUMBER),
	SCALAR_FIELD(device, minimum_io_bytes, NUMBER),
	SCALAR_FIELD(device, optimal_io_bytes, NUMBER),
	SCALAR_FIELD(device, alignment_offset, NUMBER),
	SCALAR_FIELD(device, read_ahead_bytes, NUMBER),
	SCALAR_FIELD(device, queue_requests, NUMBER),
	SCALAR_FIELD(device, rotational, FLAG),
	SCALAR_FIELD(device, write_cache, TEXT),
	SCALAR_FIELD(device, fua, FLAG),
	SCALAR_FIELD(device, polling, FLAG),
	SCALAR_FIELD(device, poll_queues, NUMBER),
	SCALAR_FIELD(device, atomic_write_min_bytes, NUMBER),
	SCALAR_FIELD(device, atomic_write_max_bytes, NUMBER),
	SCALAR_FIELD(device, write_streams, NUMBER),
	SCALAR_FIELD(device, link_gt_per_s, NUMBER),
	SCALAR_FIELD(device, link_max_gt_per_s, NUMBER),
	SCALAR_FIELD(device, link_lanes, NUMBER),
	SCALAR_FIELD(device, link_max_lanes, NUMBER),
	NESTED_FIELD("lba_formats", device, lba_formats, LIST_OR_UNKNOWN, lba_format),
	SCALAR_FIELD(device, node_readable, FLAG),
	SCALAR_FIELD(device, level, TEXT),
	SCALAR_FIELD(device, layout, TEXT),
	SCALAR_FIELD(device, chunk_bytes, NUMBER),
	SCALAR_FIELD(device, thin_chunk_bytes, NUMBER),
	SCALAR_FIELD(device, raid_disks, NUMBER),
	SCALAR_FIELD(device, data_disks, NUMBER),
	SCALAR_FIELD(device, missing_disks, NUMBER),
	SCALAR_FIELD(device, sync_action, TEXT),
	SCALAR_FIELD(device, sync_seconds_left, NUMBER),
	SCALAR_FIELD(device, bitmap, TEXT),
	SCALAR_FIELD(device, stripe_cache_pages, NUMBER),
	SCALAR_FIELD(device, stripe_threads, NUMBER),
	SCALAR_FIELD(device, state, TEXT),
	SCALAR_FIELD(device, backing_file, TEXT),
	SCALAR_FIELD(device, backing_type, TEXT),
	SCALAR_FIELD(device, backing_direct, FLAG),
	SCALAR_FIELD(device, limit_read_iops, NUMBER),
	SCALAR_FIELD(device, limit_write_iops, NUMBER),
	SCALAR_FIELD(device, limit_read_bytes_per_s, NUMBER),
	SCALAR_FIELD(device, limit_write_bytes_per_s, NUMBER),
	SCALAR_FIELD(device, read_latency_us, NUMBER),
	NESTED_FIELD("members", device, members, LIST, device),
	{ 0 },
};

static const struct field filesystem_fields[] = {
	SCALAR_FIELD(filesystem, type, TEXT),
	SCALAR_FIELD(filesystem, mount_point, TEXT),
	SCALAR_FIELD(filesystem, source, TEXT),
	SCALAR_FIELD(filesystem, options, TEXT),
	SCALAR_FIELD(filesystem, superblock_type, TEXT),
	SCALAR_FIELD(filesystem, superblock_unit_bytes, NUMBER),
	SCALAR_FIELD(filesystem, block_bytes, NUMBER),
	SCALAR_FIELD(filesystem, size_bytes, NUMBER),
	SCALAR_FIELD(filesystem, free_bytes, NUMBER),
	SCALAR_FIELD(filesystem, in_place, FLAG),
	SCALAR_FIELD(filesystem, stripe_unit_bytes, NUMBER),
	SCALAR_FIELD(filesystem, stripe_width_bytes, NUMBER),
	{ 0 },
};

static const struct field volume_fields[] = {
	SCALAR_FIELD(volume, directory, TEXT),
	SCALAR_FIELD(volume, measured, TEXT),
	NESTED_FIELD("filesystem", volume, filesystem, OBJECT, filesystem),
	NESTED_FIELD("device", volume, device, POINTER, device),
	{ 0 },
};

static const struct field machine_fields[] = {
	SCALAR_FIELD(machine, kernel, TEXT),       SCALAR_FIELD(machine, memory_bytes, NUMBER),
	SCALAR_FIELD(machine, cpus, NUMBER),       SCALAR_FIELD(machine, memory_limited, FLAG),
	SCALAR_FIELD(machine, cpus_limited, FLAG), { 0 },
};

static const struct field latency_fields[] = {
	SCALAR_FIELD(latency, p50, NUMBER),
	SCALAR_FIELD(latency, p99, NUMBER),
	{ 0 },
};

static const struct field point_fields[] = {
	CHOICE_FIELD("pattern", point, pattern, pattern_names),
	SCALAR_FIELD(point, block_bytes, NUMBER),
	SCALAR_FIELD(point, depth, NUMBER),
	SCALAR_FIELD(point, jobs, NUMBER),
	CHOICE_FIELD("write_hint", point, hint, write_hint_names),
	SCALAR_FIELD(point, raw, FLAG),
	SCALAR_FIELD(point, ios, NUMBER),
	SCALAR_FIELD(point, cpu_seconds, NUMBER),
	SCALAR_FIELD(point, iops, ESTIMATE),
	NESTED_FIELD("latency_us", point, latency_us, OBJECT, latency),
	{ 0 },
};

static const char *show_iops(double iops)
{
	return format("%s IOPS", show_count(iops));
}

static const char *show_rate(double mib_per_s)
{
	return format("%s MB/s", show_count(mib_per_s));
}

const struct field findings_fields[] = {
	FINDING("read_iops_single", read_iops_single, "Random 8 kB reads, one at a time", show_iops,
			HIGHER),
	FINDING("read_iops_peak", read_iops_peak, "Random 8 kB reads, at the peak", show_iops, HIGHER),
	FINDING("knee_depth", knee_depth, "Depth for 90% of the peak", show_count, NEITHER),
	FINDING("read_ratio_4k", read_ratio_4k, "4 kB against 8 kB, peak reads", show_ratio, NEITHER),
	FINDING("read_ratio_4k_single", read_ratio_4k_single, "4 kB against 8 kB, single reads",
			show_ratio, NEITHER),
	FINDING("write_iops_peak", write_iops_peak, "Random 8 kB writes, at most", show_iops, HIGHER),
	FINDING("write_ratio_4k", write_ratio_4k, "4 kB against 8 kB, peak writes", show_ratio,
			NEITHER),
	FINDING("stream_mib_per_s", stream_mib_per_s, "Streaming reads", show_rate, HIGHER),
	FINDING("buffered_mib_per_s", buffered_mib_per_s, "One cold sequential reader", show_rate,
			HIGHER),
	FINDING("prefetch_mib_per_s", prefetch_mib_per_s, "The same, prefetching each page", show_rate,
			NEITHER),
	FINDING("commit_us", commit_us, "Commit", show_microseconds, LOWER),
	FINDING("flush_us", flush_us, "Flush, within the commit", show_microseconds, NEITHER),
	FINDING("wal_mib_per_s", wal_mib_per_s, "Bulk WAL writes, at most", show_rate, NEITHER),
	FINDING("commit_ratio_4k", commit_ratio[0], "4 kB against 8 kB, commits", show_ratio, NEITHER),
	FINDING("commit_ratio_16k", commit_ratio[1], "16 kB against 8 kB, commits", show_ratio,
			NEITHER),
	FINDING("commit_ratio_32k", commit_ratio[2], "32 kB against 8 kB, commits", show_ratio,
			NEITHER),
	FINDING("commit_ratio_64k", commit_ratio[3], "64 kB against 8 kB, commits", show_ratio,
			NEITHER),
	{ 0 },
};

static const struct field doubts_fields[] = {
	SCALAR_FIELD(doubts, swing, NUMBER),
	SCALAR_FIELD(doubts, burst_iops, NUMBER),
	SCALAR_FIELD(doubts, token_bucket, FLAG),
	SCALAR_FIELD(doubts, cpu_bound, FLAG),
	SCALAR_FIELD(doubts, cache_speedup, NUMBER),
	SCALAR_FIELD(doubts, held_seconds, NUMBER),
	{ 0 },
};

static const struct field run_fields[] = {
	CHOICE_FIELD("mode", run, mode, mode_names),
	SCALAR_FIELD(run, program_version, TEXT),
	SCALAR_FIELD(run, started, TEXT),
	SCALAR_FIELD(run, engine, TEXT),
	SCALAR_FIELD(run, engine_refused, FLAG),
	SCALAR_FIELD(run, direct, FLAG),
	SCALAR_FIELD(run, min_block_bytes, NUMBER),
	SCALAR_FIELD(run, seconds, NUMBER),
	SCALAR_FIELD(run, written_bytes, NUMBER),
	SCALAR_FIELD(run, span_bytes, NUMBER),
	SCALAR_FIELD(run, device_read_share, NUMBER),
	SCALAR_FIELD(run, other_io_share, NUMBER),
	SCALAR_FIELD(run, overlapped, FLAG),
	{ 0 },
};

static const struct field server_fields[] = {
	SCALAR_FIELD(server, chosen, FLAG),        SCALAR_FIELD(server, bindir, TEXT),
	SCALAR_FIELD(server, major, NUMBER),       SCALAR_FIELD(server, minor, NUMBER),
	SCALAR_FIELD(server, block_bytes, NUMBER), SCALAR_FIELD(server, wal_block_bytes, NUMBER),
	SCALAR_FIELD(server, has_lz4, FLAG),       { 0 },
};

static const struct field current_value_fields[] = {
	SCALAR_FIELD(current_value, name, TEXT),
	SCALAR_FIELD(current_value, value, TEXT),
	{ 0 },
};

static const struct field intent_fields[] = {
	CHOICE_FIELD("workload", intent, workload, workload_names),
	SCALAR_FIELD(intent, data_bytes, NUMBER),
	SCALAR_FIELD(intent, max_iops, NUMBER),
	SCALAR_FIELD(intent, max_bytes_per_s, NUMBER),
	{ 0 },
};

const struct field record_fields[] = {
	NESTED_FIELD("run", record, run, OBJECT, run),
	NESTED_FIELD("machine", record, machine, OBJECT, machine),
	NESTED_FIELD("topology", record, data, OBJECT, volume),
	NESTED_FIELD("wal_topology", record, wal, POINTER, volume),
	NESTED_FIELD("points", record, points, LIST, point),
	NESTED_FIELD("findings", record, findings, OBJECT, findings),
	NESTED_FIELD("doubts", record, doubts, OBJECT, doubts),
	NESTED_FIELD("server", record, server, OBJECT, server),
	NESTED_FIELD("current_settings", record, current, LIST, current_value),
	NESTED_FIELD("intent", record, intent, OBJECT, intent),
	{ 0 },
};
