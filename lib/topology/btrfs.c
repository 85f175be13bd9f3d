/* btrfs, whose mount names only one of its devices. */
#include <linux/fs.h>
#include <sys/ioctl.h>

#include "base/file.h"
#include "base/text.h"
#include "topology/probe.h"

#define BTRFS_SYSFS "/sys/fs/btrfs"

static const double STRIPE_BYTES = 64 * KIB; /* BTRFS_STRIPE_LEN */

static const struct profile {
	const char *name;
	bool striped;
} profiles[] = {
	{ "raid6", true },  { "raid5", true },    { "raid10", true },
	{ "raid0", true },  { "raid1c4", false }, { "raid1c3", false },
	{ "raid1", false }, { "dup", false },     { "single", false },
};

static bool has_source(const char *uuid, struct strings names, const char *source)
{
	const char *wanted = name_of(text_or(real_path(source), source));

	FOR_EACH(name, names)
		if (same(*name, wanted) ||
			same(read_text(BTRFS_SYSFS "/%s/devices/%s/dm/name", uuid, *name), wanted))
			return true;
	return false;
}

static void describe_pool(struct device *pool, const char *uuid)
{
	struct strings allocations = list_directory(format(BTRFS_SYSFS "/%s/allocation/data", uuid));
	struct strings ids = list_directory(format(BTRFS_SYSFS "/%s/devinfo", uuid));

	FOR_EACH_IN_ARRAY(profile, profiles)
		if (!pool->level && has_string(allocations, profile->name)) {
			pool->level = profile->name;
			pool->chunk_bytes = profile->striped ? STRIPE_BYTES : UNKNOWN;
		}
	FOR_EACH(id, ids)
		pool->missing_disks = known_or(pool->missing_disks, 0) +
							  same(read_text(BTRFS_SYSFS "/%s/devinfo/%s/missing", uuid, *id), "1");
	pool->raid_disks = (double)pool->members.count + known_or(pool->missing_disks, 0);
	FOR_EACH(member, pool->members)
		pool->logical_block_bytes = fmax(pool->logical_block_bytes, member->logical_block_bytes);
}

struct device *btrfs_device(struct walk *walk, const char *source)
{
	struct strings uuids = list_directory(BTRFS_SYSFS);

	FOR_EACH(uuid, uuids) {
		struct strings names = list_directory(format(BTRFS_SYSFS "/%s/devices", *uuid));

		if (!source || !has_source(*uuid, names, source))
			continue;
		struct device *pool = pool_alloc(sizeof *pool);
		*pool = blank_device("btrfs", "btrfs");
		FOR_EACH(name, names)
			add_member(walk, pool, *name);
		describe_pool(pool, *uuid);
		return pool->raid_disks == 1 ? pool->members.items : pool;
	}
	return NULL;
}

double btrfs_writes_in_place(const char *directory)
{
	CLEANUP(close) int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	int flags = 0;

	return fd >= 0 && ioctl(fd, FS_IOC_GETFLAGS, &flags) == 0 ? (flags & FS_NOCOW_FL) != 0
															  : UNKNOWN;
}
