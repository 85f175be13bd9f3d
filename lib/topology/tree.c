/* Questions about a tree of devices that has already been read. */
#include <libmount.h>
#include <search.h>

#include "base/text.h"
#include "topology/topology.h"

static int compare_names(const void *a, const void *b)
{
	return strcmp(text_or(((const struct device *)a)->name, ""),
				  text_or(((const struct device *)b)->name, ""));
}

static void keep(void *device)
{
}

enum selection { ALL_DEVICES, LEAVES, DISKS };

static void collect(struct device *device, enum selection selection, struct device_list *list,
					void **seen)
{
	bool is_end =
		device->members.count == 0 || (selection == DISKS && same(device->kind, "multipath"));

	if (*(struct device **)allocated(tsearch(device, seen, compare_names)) != device)
		return;
	if (is_end || selection == ALL_DEVICES)
		APPEND(*list, device);
	if (!is_end)
		FOR_EACH(member, device->members)
			collect(member, selection, list, seen);
}

static struct device_list select_devices(const struct volume *volume, enum selection selection)
{
	struct device_list list = { 0 };
	void *seen = NULL;

	if (volume->device)
		collect(volume->device, selection, &list, &seen);
	tdestroy(seen, keep);
	return list;
}

struct device_list volume_devices(const struct volume *volume)
{
	return select_devices(volume, ALL_DEVICES);
}

struct device_list volume_leaves(const struct volume *volume)
{
	return select_devices(volume, LEAVES);
}

struct device_list volume_disks(const struct volume *volume)
{
	return select_devices(volume, DISKS);
}

/* The datasets of one ZFS pool share its disks. */
static const char *pool_of(const struct filesystem *filesystem)
{
	if (!same(filesystem->type, "zfs") || !filesystem->source)
		return NULL;
	return format("%.*s", (int)strcspn(filesystem->source, "/"), filesystem->source);
}

bool volumes_share_device(const struct volume *a, const struct volume *b)
{
	struct device_list ours = volume_leaves(a);
	struct device_list theirs = volume_leaves(b);

	FOR_EACH(one, ours)
		FOR_EACH(other, theirs)
			if (same((*one)->name, (*other)->name))
				return true;
	return a == b || same(a->filesystem.mount_point, b->filesystem.mount_point) ||
		   same(pool_of(&a->filesystem), pool_of(&b->filesystem));
}

static bool is_memory_filesystem(const char *type)
{
	return same(type, "tmpfs") || same(type, "ramfs") || same(type, "devtmpfs") ||
		   same(type, "rootfs");
}

bool volume_is_in_memory(const struct volume *volume)
{
	struct device_list leaves = volume_leaves(volume);

	FOR_EACH(leaf, leaves)
		if (same((*leaf)->kind, "ram") || is_memory_filesystem((*leaf)->backing_type))
			return true;
	return is_memory_filesystem(volume->filesystem.type);
}

/* Only leaves are to be believed: a degraded RAID1 of NVMe drives says that it rotates. */
bool volume_claims_to_rotate(const struct volume *volume)
{
	struct device_list leaves = volume_leaves(volume);

	FOR_EACH(leaf, leaves)
		if ((*leaf)->rotational > 0)
			return true;
	return false;
}

/* md, device-mapper and multipath heads have no queue, whatever older kernels say. */
double device_queue_capacity(const struct device *device)
{
	double capacity = 0;

	if (!device || device->paths > 0)
		return UNKNOWN;
	if (device->members.count == 0 || same(device->kind, "loop"))
		return device->queue_requests;
	FOR_EACH(member, device->members)
		capacity += device_queue_capacity(member);
	return capacity;
}

const char *filesystem_option(const struct filesystem *filesystem, const char *name)
{
	char *value = NULL;
	size_t length = 0;

	if (!filesystem->options ||
		mnt_optstr_get_option(filesystem->options, name, &value, &length) != 0)
		return NULL;
	return format("%.*s", (int)length, text_or(value, ""));
}

bool filesystem_copies_on_write(const struct filesystem *filesystem)
{
	return same(filesystem->type, "zfs") ||
		   (same(filesystem->type, "btrfs") && !filesystem_option(filesystem, "nodatacow") &&
			!(filesystem->in_place > 0));
}
