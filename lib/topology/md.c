/* Linux software RAID. The attributes are those of the kernel's admin-guide/md.rst. */
#include "base/text.h"
#include "topology/probe.h"

static const char *const parity_layouts[] = {
	"left-asymmetric", "right-asymmetric", "left-symmetric",
	"right-symmetric", "parity-first",     "parity-last",
};

/* "done / total" in sectors, and kB a second. */
double parse_sync_seconds_left(const char *completed, const char *speed)
{
	struct strings sectors = split(completed, " /");
	double rate = parse_attribute(speed);

	if (sectors.count != 2 || !(rate > 0))
		return UNKNOWN;
	double left = parse_attribute(sectors.items[1]) - parse_attribute(sectors.items[0]);
	return left >= 0 ? round(left / 2 / rate) : UNKNOWN;
}

/* The low byte counts near copies, the next far ones; bit 16 makes those "offset". */
static void describe_raid10(struct device *device, unsigned layout)
{
	unsigned near = layout & 0xff;
	unsigned far = layout >> 8 & 0xff;

	if (near * far == 0)
		return;
	device->layout = far == 1 ? format("near=%u", near)
							  : format("%s=%u", layout & 0x10000 ? "offset" : "far", far);
	device->data_disks = device->raid_disks / (near * far);
}

static void describe_geometry(struct device *device, double layout)
{
	if (same(device->level, "raid0")) {
		device->data_disks = device->raid_disks;
	} else if (same(device->level, "raid10")) {
		if (layout > 0 && layout < 0x100000)
			describe_raid10(device, (unsigned)layout);
	} else if (same(device->level, "raid4") || same(device->level, "raid5") ||
			   same(device->level, "raid6")) {
		device->data_disks = device->raid_disks - (same(device->level, "raid6") ? 2 : 1);
		if (layout >= 0 && layout < (int)LENGTH(parity_layouts))
			device->layout = parity_layouts[(int)layout];
	} else {
		device->chunk_bytes = UNKNOWN;
	}
}

void describe_md(struct walk *walk, struct udev_device *sysfs, struct device *device)
{
	if (starts_with(device->level, "raid") || same(device->level, "linear"))
		device->kind = device->level;
	describe_geometry(device, attribute_number(sysfs, "md/layout"));
	device->sync_seconds_left = parse_sync_seconds_left(attribute_text(sysfs, "md/sync_completed"),
														attribute_text(sysfs, "md/sync_speed"));
	/* An internal bitmap's location is its offset from the superblock. */
	if (known(parse_attribute(device->bitmap)) || starts_with(device->bitmap, "-"))
		device->bitmap = "internal";
	FOR_EACH(member, device->members)
		member->state = attribute_text(sysfs, format("md/dev-%s/state", member->name));
}
