/* Walks from a device down to its members. */
#include <blkid.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/file.h"
#include "base/text.h"
#include "topology/probe.h"

/* Shared members multiply: this bounds the walk of a tangled or circular sysfs. */
enum { MAX_VISITS = 20000 };

static void describe_scsi(struct walk *walk, struct udev_device *sysfs, struct device *device)
{
	static const char *const transports[][2] = {
		{ "/ata", "sata" },      { "/usb", "usb" },   { "/virtio", "virtio" },
		{ "/session", "iscsi" }, { "/rport-", "fc" }, { "/end_device-", "sas" },
	};
	const char *vendor = attribute_text(sysfs, "device/vendor");

	FOR_EACH_IN_ARRAY(transport, transports)
		if (contains(udev_device_get_syspath(sysfs), (*transport)[0]))
			device->transport = (*transport)[1];
	if (vendor && device->model && !same(vendor, "ATA"))
		device->model = format("%s %s", vendor, device->model);
}

static void describe_loop(struct walk *walk, struct udev_device *sysfs, struct device *device)
{
	struct volume below = { 0 };

	if (!device->backing_file)
		return;
	/* A deleted file is gone from its directory, but still on that filesystem. */
	if (!read_volume(walk, device->backing_file, &below) &&
		!read_volume(walk, parent_of(device->backing_file), &below))
		return;
	device->backing_type =
		starts_with(device->backing_file, "/dev/") && same(below.filesystem.type, "devtmpfs")
			? "device"
			: below.filesystem.type;
	if (below.device)
		APPEND(device->members, *below.device);
}

static const struct kind {
	const char *prefix; /* of the kernel's name */
	const char *kind;
	void (*describe)(struct walk *walk, struct udev_device *sysfs, struct device *device);
} kinds[] = {
	{ "nvme", "nvme", describe_nvme }, { "sd", "scsi", describe_scsi },
	{ "vd", "virtio", NULL },          { "xvd", "xen", NULL },
	{ "md", "md", describe_md },       { "dm-", "dm", describe_mapper },
	{ "loop", "loop", describe_loop }, { "ram", "ram", NULL },
	{ "zram", "ram", NULL },           { "", "disk", NULL },
};

struct device blank_device(const char *name, const char *kind)
{
	struct device device = { .name = name, .kind = kind };

	read_attributes(NULL, &device);
	device.ephemeral = device.paths = device.poll_queues = device.node_readable = UNKNOWN;
	device.link_gt_per_s = device.link_max_gt_per_s = UNKNOWN;
	device.link_lanes = device.link_max_lanes = UNKNOWN;
	device.thin_chunk_bytes = device.data_disks = device.sync_seconds_left = UNKNOWN;
	device.limit_read_iops = device.limit_read_bytes_per_s = UNKNOWN;
	device.limit_write_iops = device.limit_write_bytes_per_s = UNKNOWN;
	device.read_latency_us = UNKNOWN;
	return device;
}

/* libblkid needs more of /sys than a container may show; libudev then still knows the parent. */
static dev_t whole_disk_of(struct udev_device *partition)
{
	dev_t number;

	if (blkid_devno_to_wholedisk(udev_device_get_devnum(partition), NULL, 0, &number) == 0)
		return number;
	return udev_device_get_devnum(udev_device_get_parent(partition));
}

/* A partition has no queue of its own. */
static void describe_partition(struct walk *walk, struct udev_device *sysfs, struct device *device)
{
	const struct device *disk = device_by_number(walk, whole_disk_of(sysfs));

	device->kind = "partition";
	if (!disk)
		return;
	APPEND(device->members, *disk);
	device->logical_block_bytes = disk->logical_block_bytes;
	device->physical_block_bytes = disk->physical_block_bytes;
	device->minimum_io_bytes = disk->minimum_io_bytes;
	device->optimal_io_bytes = disk->optimal_io_bytes;
}

static void describe_disk(struct walk *walk, struct udev_device *sysfs, struct device *device)
{
	struct strings members = list_directory(format("%s/slaves", udev_device_get_syspath(sysfs)));
	const struct kind *kind = kinds;

	FOR_EACH(member, members)
		add_member(walk, device, *member);
	while (!starts_with(device->name, kind->prefix))
		kind++;
	device->kind = kind->kind;
	if (kind->describe)
		kind->describe(walk, sysfs, device);
	recognize_cloud(device);
}

static struct device *read_device(struct walk *walk, struct udev_device *sysfs)
{
	if (!sysfs || !udev_device_get_sysname(sysfs) || walk->nesting >= MAX_DEVICE_NESTING ||
		++walk->visited > MAX_VISITS)
		return NULL;

	struct device *device = pool_alloc(sizeof *device);
	*device = blank_device(pool_copy(udev_device_get_sysname(sysfs)), NULL);
	read_attributes(sysfs, device);
	apply_io_limits(&walk->limits, device);

	walk->nesting++;
	(attribute_text(sysfs, "partition") ? describe_partition : describe_disk)(walk, sysfs, device);
	walk->nesting--;
	return device;
}

struct device *device_by_number(struct walk *walk, dev_t number)
{
	CLEANUP(udev_device_unref)
	struct udev_device *sysfs = udev_device_new_from_devnum(walk->udev, 'b', number);

	return read_device(walk, sysfs);
}

void add_member(struct walk *walk, struct device *device, const char *name)
{
	CLEANUP(udev_device_unref)
	struct udev_device *sysfs = udev_device_new_from_subsystem_sysname(walk->udev, "block", name);
	const struct device *member = read_device(walk, sysfs);

	APPEND(device->members, member ? *member : blank_device(name, NULL));
}

int open_node(const struct device *device)
{
	const char *path = format("/dev/%s", device->name);
	struct stat status;

	if (stat(path, &status) != 0 || !S_ISBLK(status.st_mode) ||
		!same(device->number, format("%u:%u", major(status.st_rdev), minor(status.st_rdev))))
		return -1;
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}
