/* What libblkid adds where the device node can be opened, which usually takes root. */
#include <blkid.h>

#include "base/pool.h"
#include "topology/probe.h"

DEFINE_CLEANUP(blkid_probe, blkid_free_probe)

static const char *probed_value(blkid_probe probe, const char *name)
{
	const char *value;

	return blkid_probe_lookup_value(probe, name, &value, NULL) == 0 ? pool_copy(value) : NULL;
}

static void fill_gap(double *field, unsigned long bytes)
{
	if (!known(*field) && bytes > 0)
		*field = (double)bytes;
}

/* The same figures as in sysfs, of which a container may show only a part. */
static void read_io_sizes(blkid_probe probe, struct device *device)
{
	blkid_topology sizes = blkid_probe_get_topology(probe);

	if (!sizes)
		return;
	fill_gap(&device->logical_block_bytes, blkid_topology_get_logical_sector_size(sizes));
	fill_gap(&device->physical_block_bytes, blkid_topology_get_physical_sector_size(sizes));
	fill_gap(&device->minimum_io_bytes, blkid_topology_get_minimum_io_size(sizes));
	fill_gap(&device->optimal_io_bytes, blkid_topology_get_optimal_io_size(sizes));
}

void read_superblock(struct volume *volume)
{
	/* Looking for every known signature would take a hundred reads. */
	static const char *types[] = { "ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", NULL };
	struct device *device = volume->device;

	if (!device || !device->number)
		return;
	CLEANUP(close) int fd = open_node(device);
	CLEANUP(blkid_free_probe) blkid_probe probe = allocated(blkid_new_probe());

	device->node_readable = fd >= 0;
	if (fd < 0 || blkid_probe_set_device(probe, fd, 0, 0) != 0)
		return;
	if (blkid_probe_filter_superblocks_type(probe, BLKID_FLTR_ONLYIN, (char **)types) == 0 &&
		blkid_do_safeprobe(probe) == 0) {
		volume->filesystem.superblock_type = probed_value(probe, "TYPE");
		/* For XFS this is the sector size, so it cannot stand in for block_bytes. */
		volume->filesystem.superblock_unit_bytes =
			parse_attribute(probed_value(probe, "BLOCK_SIZE"));
	}
	read_io_sizes(probe, device);
}
