/* sysfs attributes that go straight into a device's fields. */
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "topology/probe.h"

enum { SECTOR_BYTES = 512 }; /* sysfs's unit, whatever the device's own */

enum reading {
	TEXT,
	NUMBER,
	POSITIVE, /* where 0 is the kernel's way to say "not stated" */
};

#define FIELD(name) offsetof(struct device, name)

static const struct attribute {
	const char *name;
	size_t field;
	enum reading reading;
	double unit;
} attributes[] = {
	{ "dev", FIELD(number), TEXT, 0 },
	{ "size", FIELD(size_bytes), POSITIVE, SECTOR_BYTES },
	{ "start", FIELD(start_bytes), NUMBER, SECTOR_BYTES },
	{ "alignment_offset", FIELD(alignment_offset), NUMBER, 1 },
	{ "device/model", FIELD(model), TEXT, 0 },
	{ "queue/logical_block_size", FIELD(logical_block_bytes), POSITIVE, 1 },
	{ "queue/physical_block_size", FIELD(physical_block_bytes), POSITIVE, 1 },
	{ "queue/minimum_io_size", FIELD(minimum_io_bytes), POSITIVE, 1 },
	{ "queue/optimal_io_size", FIELD(optimal_io_bytes), POSITIVE, 1 },
	{ "queue/read_ahead_kb", FIELD(read_ahead_bytes), NUMBER, KIB },
	{ "queue/nr_requests", FIELD(queue_requests), POSITIVE, 1 },
	{ "queue/rotational", FIELD(rotational), NUMBER, 1 },
	{ "queue/write_cache", FIELD(write_cache), TEXT, 0 },
	{ "queue/fua", FIELD(fua), NUMBER, 1 },
	{ "queue/io_poll", FIELD(polling), NUMBER, 1 },
	{ "queue/atomic_write_unit_min_bytes", FIELD(atomic_write_min_bytes), NUMBER, 1 },
	{ "queue/atomic_write_unit_max_bytes", FIELD(atomic_write_max_bytes), NUMBER, 1 },
	{ "queue/max_write_streams", FIELD(write_streams), NUMBER, 1 },
	{ "md/level", FIELD(level), TEXT, 0 },
	{ "md/chunk_size", FIELD(chunk_bytes), POSITIVE, 1 },
	{ "md/raid_disks", FIELD(raid_disks), POSITIVE, 1 },
	{ "md/degraded", FIELD(missing_disks), NUMBER, 1 },
	{ "md/sync_action", FIELD(sync_action), TEXT, 0 },
	{ "md/bitmap/location", FIELD(bitmap), TEXT, 0 },
	{ "md/stripe_cache_size", FIELD(stripe_cache_pages), POSITIVE, 1 },
	{ "md/group_thread_cnt", FIELD(stripe_threads), NUMBER, 1 },
	{ "dm/name", FIELD(label), TEXT, 0 },
	{ "loop/backing_file", FIELD(backing_file), TEXT, 0 },
	{ "loop/dio", FIELD(backing_direct), NUMBER, 1 },
};

/* Values can have a tail: "8.0 GT/s PCIe", or "65536 (524288)" during a reshape. */
double parse_attribute(const char *text)
{
	struct strings words = split(text, " \t\n");
	double value = words.count > 0 ? parse_number(words.items[0]) : UNKNOWN;

	/* alignment_offset is -1 when nothing can align. */
	return value >= -1 && value < 0x1p63 ? value : UNKNOWN;
}

const char *attribute_text(struct udev_device *sysfs, const char *name)
{
	return sysfs ? trimmed(udev_device_get_sysattr_value(sysfs, name)) : NULL;
}

double attribute_number(struct udev_device *sysfs, const char *name)
{
	return parse_attribute(attribute_text(sysfs, name));
}

void read_attributes(struct udev_device *sysfs, struct device *device)
{
	FOR_EACH_IN_ARRAY(attribute, attributes) {
		void *field = (char *)device + attribute->field;

		if (attribute->reading == TEXT) {
			*(const char **)field = attribute_text(sysfs, attribute->name);
			continue;
		}
		double value = attribute_number(sysfs, attribute->name);
		*(double *)field =
			attribute->reading == NUMBER || value > 0 ? value * attribute->unit : UNKNOWN;
	}
}

/* The fields are those of the kernel's Documentation/block/stat.rst. */
struct counters parse_counters(const char *text)
{
	struct strings fields = split(text, " ");

	if (fields.count < 7)
		return (struct counters){ UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN };
	return (struct counters){
		.reads = parse_attribute(fields.items[0]),
		.read_bytes = parse_attribute(fields.items[2]) * SECTOR_BYTES,
		.read_seconds = parse_attribute(fields.items[3]) / 1000,
		.written_bytes = parse_attribute(fields.items[6]) * SECTOR_BYTES,
	};
}

/* Not through libudev, which would give the value that it read first. */
struct counters device_counters(const struct device *device)
{
	const void *mark = pool_mark();
	struct counters counters =
		parse_counters(read_text("/sys/dev/block/%s/stat", text_or(device->number, "")));

	pool_release_to(mark);
	return counters;
}

bool device_counts_io(const struct device *device)
{
	return !same(read_text("/sys/dev/block/%s/queue/iostats", text_or(device->number, "")), "0");
}
