#include "record/record.h"
#include "topology/probe.h"
#include "unit.h"

static void odd_attributes_are_unknown(void **state)
{
	static const char *const odd[] = { NULL, "",     "none",  "Unknown",
									   "4k", "-512", "1e400", "99999999999999999999" };

	FOR_EACH_IN_ARRAY(text, odd)
		assert_false(known(parse_attribute(*text)));
	assert_true(parse_attribute("8.0 GT/s PCIe") == 8 &&
				parse_attribute("65536 (524288)\n") == 65536);
	assert_true(parse_sync_seconds_left("2000 / 202000", "1000") == 100);
	assert_false(known(parse_sync_seconds_left("delayed", "1000")));
	assert_false(known(parse_sync_seconds_left("1 / 2", "0")));
	assert_true(parse_counters("   10 0 160 25 4 0 64 9 0 30 34").read_bytes == 81920);
	assert_false(known(parse_counters("1 2 3").reads));
}

/* A hand-made page: 512-byte sectors in use and ranked 2, 4 kB ranked 0, and one unavailable. */
static void identify_pages_give_ranked_formats(void **state)
{
	uint8_t page[IDENTIFY_BYTES] = {
		[25] = 2, [26] = 0x60, [130] = 9, [131] = 2, [132] = 8, [134] = 12
	};
	struct lba_formats formats = parse_lba_formats(page);

	assert_int_equal(formats.count, 2);
	assert_memory_equal(&formats.items[0], &((struct lba_format){ 0, 512, 0, 2, 1 }),
						sizeof *formats.items);
	assert_memory_equal(&formats.items[1], &((struct lba_format){ 1, 4096, 8, 0, 0 }),
						sizeof *formats.items);

	/* With more than 16 formats, two more bits choose the one in use. */
	page[25] = 255;
	page[26] = 0x21;
	page[128 + 17 * 4 + 2] = 12;
	formats = parse_lba_formats(page);
	assert_true(formats.count == 3 && formats.items[2].index == 17 && formats.items[2].in_use == 1);
}

static void the_tightest_cgroup_limit_counts(void **state)
{
	struct device device = blank_device("sda", "scsi");
	struct io_limits limits = { 0 };

	device.number = "8:0";
	parse_io_max("8:16 riops=5\n8:0 rbps=max wbps=1048576 riops=3000 wiops=max", &limits);
	parse_io_max("8:0 riops=4000", &limits);
	apply_io_limits(&limits, &device);
	assert_true(device.limit_read_iops == 3000 && device.limit_write_bytes_per_s == MIB);
	assert_false(known(device.limit_write_iops));
}

static void a_blank_device_knows_no_number(void **state)
{
	struct device device = blank_device("x", NULL);
	const struct field *fields = record_fields;

	while (!same(fields->key, "topology"))
		fields++;
	for (fields = fields->fields; !same(fields->key, "device");)
		fields++;
	FOR_EACH_FIELD(field, fields->fields)
		if (field->type == FIELD_NUMBER || field->type == FIELD_FLAG)
			assert_false(known(*(double *)(void *)((char *)&device + field->offset)));
}

static void multipath_is_counted_above_its_paths(void **state)
{
	struct device path = blank_device("sda", "scsi");
	struct device multipath = blank_device("dm-0", "multipath");
	struct volume volume = { .device = &multipath };

	multipath.members = (struct devices){ &path, 1 };
	assert_true(volume_disks(&volume).count == 1 && volume_disks(&volume).items[0] == &multipath);
	assert_true(volume_leaves(&volume).items[0] == &path);
}

static void datasets_of_a_pool_share_its_disks(void **state)
{
	struct volume one = { .filesystem = { "zfs", "/a", "tank/a" } };

	assert_true(
		volumes_share_device(&one, &(struct volume){ .filesystem = { "zfs", "/b", "tank" } }));
	assert_false(
		volumes_share_device(&one, &(struct volume){ .filesystem = { "zfs", "/b", "tank2/a" } }));
}

RUN_TESTS(TEST(multipath_is_counted_above_its_paths), TEST(datasets_of_a_pool_share_its_disks),
		  TEST(odd_attributes_are_unknown), TEST(identify_pages_give_ranked_formats),
		  TEST(the_tightest_cgroup_limit_counts), TEST(a_blank_device_knows_no_number))
