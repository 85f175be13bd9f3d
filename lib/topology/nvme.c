/* NVMe namespaces. */
#include <linux/nvme_ioctl.h>
#include <sys/ioctl.h>

#include "base/file.h"
#include "base/text.h"
#include "topology/probe.h"

/* Identify Namespace, from the NVM Command Set Specification. */
enum {
	OPCODE_IDENTIFY = 6,
	AT_LAST_FORMAT = 25,   /* NLBAF */
	AT_FORMAT_IN_USE = 26, /* FLBAS */
	AT_FORMATS = 128,
	FORMAT_BYTES = 4,
	MAX_FORMATS = 64,
};

struct lba_formats parse_lba_formats(const uint8_t page[static IDENTIFY_BYTES])
{
	struct lba_formats formats = { 0 };
	unsigned count = page[AT_LAST_FORMAT] + 1U;
	unsigned in_use = page[AT_FORMAT_IN_USE] & 0x0fU;

	/* Bits 6:5 extend the index, but only on drives with more than 16 formats. */
	if (count > 16)
		in_use |= (page[AT_FORMAT_IN_USE] & 0x60U) >> 1;
	for (unsigned i = 0; i < count && i < MAX_FORMATS; i++) {
		const uint8_t *entry = page + AT_FORMATS + (size_t)i * FORMAT_BYTES;

		/* Below 2^9 bytes, the format is not available. */
		if (entry[2] >= 9 && entry[2] < 32)
			APPEND(formats, (struct lba_format){ .index = i,
												 .data_bytes = ldexp(1, entry[2]),
												 .metadata_bytes = entry[0] | entry[1] << 8,
												 .rank = entry[3] & 3,
												 .in_use = i == in_use });
	}
	return formats;
}

static void identify(struct device *device)
{
	CLEANUP(close) int fd = open_node(device);
	int namespace = fd >= 0 ? ioctl(fd, NVME_IOCTL_ID) : -1;
	_Alignas(IDENTIFY_BYTES) uint8_t page[IDENTIFY_BYTES] = { 0 };
	struct nvme_admin_cmd command = {
		.opcode = OPCODE_IDENTIFY,
		.nsid = (uint32_t) namespace,
		.addr = (uintptr_t)page,
		.data_len = sizeof page,
	};

	device->node_readable = fd >= 0;
	if (namespace > 0 && ioctl(fd, NVME_IOCTL_ADMIN_CMD, &command) == 0)
		device->lba_formats = parse_lba_formats(page);
}

static double positive_attribute(struct udev_device *sysfs, const char *name)
{
	double value = attribute_number(sysfs, name);

	/* A function without a link reports a width of 0, 63 or 255. */
	return value > 0 && value != 63 && value != 255 ? value : UNKNOWN;
}

static void describe_controller(struct udev_device *controller, struct device *device)
{
	struct udev_device *pci =
		controller ? udev_device_get_parent_with_subsystem_devtype(controller, "pci", NULL) : NULL;

	device->transport = attribute_text(controller, "transport");
	device->link_gt_per_s = positive_attribute(pci, "current_link_speed");
	device->link_max_gt_per_s = positive_attribute(pci, "max_link_speed");
	device->link_lanes = positive_attribute(pci, "current_link_width");
	device->link_max_lanes = positive_attribute(pci, "max_link_width");
}

/* Under multipath the parent is a subsystem, whose controllers are the paths to one disk. */
static const char *find_controller(struct udev_device *sysfs, struct device *device)
{
	const char *parent = parent_of(udev_device_get_syspath(sysfs));
	struct strings entries = list_directory(parent);
	const char *controller = parent;

	if (!starts_with(name_of(parent), "nvme-subsys"))
		return controller;
	device->paths = 0;
	FOR_EACH(entry, entries)
		if (starts_with(*entry, "nvme") && read_text("%s/%s/transport", parent, *entry) &&
			device->paths++ == 0)
			controller = format("%s/%s", parent, *entry);
	return controller;
}

void describe_nvme(struct walk *walk, struct udev_device *sysfs, struct device *device)
{
	CLEANUP(udev_device_unref)
	struct udev_device *controller =
		udev_device_new_from_syspath(walk->udev, find_controller(sysfs, device));

	describe_controller(controller, device);
	device->poll_queues = parse_attribute(read_text("/sys/module/nvme/parameters/poll_queues"));
	identify(device);
}
