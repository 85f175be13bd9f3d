/*
 * Device-mapper. Only root may ask for a table, so the target is inferred from the UUID, from
 * LVM's names for hidden volumes, and from the I/O sizes that each target announces.
 */
#include "base/text.h"
#include "topology/probe.h"

static double count_members(const struct device *device, const char *part_of_label)
{
	double count = 0;

	FOR_EACH(member, device->members)
		count += contains(member->label, part_of_label);
	return count;
}

static double stripes_of(const struct device *device)
{
	return device->optimal_io_bytes / device->minimum_io_bytes;
}

static bool is_striped(const struct device *device)
{
	FOR_EACH(member, device->members)
		if (member->optimal_io_bytes == device->optimal_io_bytes &&
			member->minimum_io_bytes == device->minimum_io_bytes)
			return false;
	return device->members.count >= 2 && stripes_of(device) == (double)device->members.count;
}

/* dm-raid announces a stripe of all its images but the parity. RAID1 announces none of its own. */
static void describe_raid(struct device *device, double images)
{
	double parity = images - stripes_of(device);

	device->raid_disks = images;
	device->missing_disks = 0;
	FOR_EACH(member, device->members)
		if (contains(member->label, "_rimage_"))
			device->missing_disks += count_members(member, "-missing_") > 0;

	device->level = "raid1";
	if (!(stripes_of(device) >= 2) ||
		device->optimal_io_bytes == device->members.items[0].optimal_io_bytes)
		return;
	bool mirrored = parity == 0 && images >= 4 && count_members(device, "_rmeta_") > 0;
	device->level = parity == 2 ? "raid6" : parity == 1 ? "raid5" : mirrored ? "raid10" : "raid0";
	device->chunk_bytes = device->minimum_io_bytes;
	device->data_disks = stripes_of(device);
}

static void describe_volume(struct device *device)
{
	double images = count_members(device, "_rimage_");

	if (images > 0) {
		describe_raid(device, images);
	} else if (count_members(device, "_tdata") > 0 || count_members(device, "-tpool") > 0) {
		device->level = count_members(device, "_tdata") > 0 ? "thin-pool" : "thin";
		device->thin_chunk_bytes = device->optimal_io_bytes;
	} else if (count_members(device, "_corig") > 0 || count_members(device, "_wcorig") > 0) {
		device->level = "cache";
	} else if (is_striped(device)) {
		device->level = "striped";
		device->chunk_bytes = device->minimum_io_bytes;
		device->raid_disks = device->data_disks = stripes_of(device);
	} else if (same(device->kind, "lvm")) {
		device->level = "linear";
	}
}

void describe_mapper(struct walk *walk, struct udev_device *sysfs, struct device *device)
{
	const char *uuid = attribute_text(sysfs, "dm/uuid");

	if (starts_with(uuid, "CRYPT-")) {
		device->kind = "crypt";
	} else if (starts_with(uuid, "mpath-")) {
		device->kind = "multipath";
		device->paths = (double)device->members.count;
		device->members.count = device->members.count > 0;
	} else {
		device->kind = starts_with(uuid, "LVM-") ? "lvm" : "dm";
		describe_volume(device);
	}
}
