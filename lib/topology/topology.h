/* What lies under a directory. This folder only reads; what it cannot read is UNKNOWN or NULL. */
#pragma once

#include "base/error.h"

struct lba_format {
	double index;
	double data_bytes;
	double metadata_bytes;
	double rank; /* 0 is the fastest, 3 the slowest */
	double in_use;
};

struct lba_formats {
	struct lba_format *items;
	size_t count;
};

struct device;

struct devices {
	struct device *items;
	size_t count;
};

/* Flags are numbers, so that they too can be unknown. */
struct device {
	const char *name;
	const char *kind;
	const char *number; /* major:minor */
	const char *label;  /* device-mapper's name for it */
	const char *model;
	const char *transport;
	const char *cloud; /* the product, if it is a cloud volume */
	double ephemeral;
	double paths;
	double size_bytes;
	double start_bytes; /* of a partition */
	double logical_block_bytes;
	double physical_block_bytes;
	double minimum_io_bytes;
	double optimal_io_bytes;
	double alignment_offset;
	double read_ahead_bytes;
	double queue_requests;
	double rotational;
	const char *write_cache;
	double fua;
	double polling;
	double poll_queues;
	double atomic_write_min_bytes;
	double atomic_write_max_bytes;
	double write_streams;
	double link_gt_per_s;
	double link_max_gt_per_s;
	double link_lanes;
	double link_max_lanes;
	struct lba_formats lba_formats;
	double node_readable;

	/* Arrays and volumes. */
	const char *level; /* raid5, striped, thin, ... whatever layer provides it */
	const char *layout;
	double chunk_bytes;
	double thin_chunk_bytes;
	double raid_disks;
	double data_disks;
	double missing_disks;
	const char *sync_action;
	double sync_seconds_left;
	const char *bitmap;
	double stripe_cache_pages;
	double stripe_threads;
	const char *state; /* as a member of an md array */

	/* Loop devices. */
	const char *backing_file;
	const char *backing_type;
	double backing_direct;

	/* This process's cgroup. */
	double limit_read_iops;
	double limit_write_iops;
	double limit_read_bytes_per_s;
	double limit_write_bytes_per_s;

	double read_latency_us; /* by its own counters, while it was lightly loaded */
	struct devices members;
};

struct filesystem {
	const char *type;
	const char *mount_point;
	const char *source;
	const char *options;
	const char *superblock_type;
	double superblock_unit_bytes;
	double block_bytes; /* on ZFS the record size, on NFS the transfer size */
	double size_bytes;
	double free_bytes;
	double in_place; /* btrfs: the directory has the attribute C, so new files are not copied on
						write */
	double stripe_unit_bytes;
	double stripe_width_bytes;
};

struct volume {
	const char *directory; /* as asked for, made absolute */
	const char *measured;  /* its nearest ancestor that exists */
	struct filesystem filesystem;
	struct device *device; /* NULL if there is none, or none that we can see */
};

struct machine {
	const char *kernel;
	double memory_bytes;
	double cpus;
	double memory_limited; /* by a cgroup */
	double cpus_limited;
};

enum { MAX_DEVICE_NESTING = 16 };

/* Fails if `directory` cannot be one, or lies on a volume that fstab lists but is not mounted. */
bool volume_probe(const char *directory, struct volume *ret_volume, struct error *error);
struct machine machine_probe(void);

/* These work on a loaded record as well. */

struct device_list {
	struct device **items;
	size_t count;
};

/* Parents before members; a device that appears twice in the tree is listed once. */
struct device_list volume_devices(const struct volume *volume);
struct device_list volume_leaves(const struct volume *volume);

/* Those whose counters show all traffic: the leaves, but a multipath device instead of its path. */
struct device_list volume_disks(const struct volume *volume);

bool volumes_share_device(const struct volume *a, const struct volume *b);
bool volume_is_in_memory(const struct volume *volume);
bool volume_claims_to_rotate(const struct volume *volume);

/* How many requests one thread can have queued before the kernel makes it wait; or UNKNOWN. */
double device_queue_capacity(const struct device *device);

bool filesystem_copies_on_write(const struct filesystem *filesystem);

/* The option's value, "" if it has none, or NULL if it is not set. */
const char *filesystem_option(const struct filesystem *filesystem, const char *name);

/* A device's totals since boot. */
struct counters {
	double reads;
	double read_bytes;
	double read_seconds;
	double written_bytes;
};

struct counters device_counters(const struct device *device);
struct counters parse_counters(const char *text);

/* False where queue/iostats is off, and the counters stand still. */
bool device_counts_io(const struct device *device);
