/* Warnings about the filesystem under a directory. */
#include "advice/site.h"

static void check_block_size(const struct site *site)
{
	/* XFS has no such cliff. */
	if (starts_with(site->filesystem->type, "ext") && site->filesystem->block_bytes < 4 * KIB) {
		add_warning(site->advice, "small-fs-block", "Make the filesystem again with 4 kB blocks.",
					"This %s filesystem has %s blocks; one drive did a tenth of its sequential "
					"writes that way.",
					site->filesystem->type, show_bytes(site->filesystem->block_bytes));
		add_command(site->advice, DESTROYS_DATA, format("mkfs.ext4 -b 4096 %s", source_word(site)));
	}
}

/* The array that the filesystem lies on, through any layers that map it straight. */
static const struct device *striped_device(const struct device *device)
{
	while (device && !known(device->chunk_bytes) && !known(device->thin_chunk_bytes) &&
		   !same(device->kind, "loop") && device->members.count == 1)
		device = device->members.items;
	return device && device->chunk_bytes * device->data_disks > 0 ? device : NULL;
}

/* No geometry at all is mkfs's own choice for small chunks, and misleads nobody. */
static void check_stripe(const struct site *site)
{
	const struct filesystem *filesystem = site->filesystem;
	const struct device *array = striped_device(site->volume->device);
	bool xfs = same(filesystem->type, "xfs");

	if (!array)
		return;
	double width = array->chunk_bytes * array->data_disks;
	double unit = known_or(filesystem->stripe_unit_bytes, array->chunk_bytes);
	double given = filesystem->stripe_width_bytes;

	/* mkfs takes the kernel's optimal size, which can be a multiple of the stripe. */
	if (!(given > 0) ||
		(unit == array->chunk_bytes && (given == width || given == array->optimal_io_bytes)))
		return;
	add_warning(
		site->advice, "stripe-mismatch",
		xfs ? "Make the filesystem again with the array's geometry."
			: "Give it the array's geometry, drop any stripe= from fstab, and mount it again.",
		"The filesystem is laid out for a %s stripe%s, but %s has %g x %s.",
		show_bytes(filesystem->stripe_width_bytes),
		xfs ? format(" of %s chunks", show_bytes(unit)) : "", name_for(array), array->data_disks,
		show_bytes(array->chunk_bytes));
	add_command(site->advice, xfs ? DESTROYS_DATA : KEEPS_DATA,
				xfs ? format("mkfs.xfs -f -d su=%.0fk,sw=%g %s", array->chunk_bytes / KIB,
							 array->data_disks, source_word(site))
					: format("tune2fs -E stride=%.0f,stripe_width=%.0f %s",
							 array->chunk_bytes / filesystem->block_bytes,
							 width / filesystem->block_bytes, source_word(site)));
}

static void check_copy_on_write(const struct site *site)
{
	const struct filesystem *filesystem = site->filesystem;

	if (same(filesystem->type, "btrfs") && filesystem_copies_on_write(filesystem)) {
		add_warning(site->advice, "copy-on-write",
					"Prefer XFS or ext4, or turn copying off on the empty directory, which also "
					"turns off btrfs's checksums there.",
					"btrfs moves every page that is rewritten, so tables fragment and commits cost "
					"more than a new file shows.");
		add_command(
			site->advice, KEEPS_DATA,
			format("chattr +C %s", shell_word(text_or(site->volume->directory, "DIRECTORY"))));
	}
	if (same(filesystem->type, "zfs") && filesystem->block_bytes > 4 * site->page_bytes) {
		add_warning(
			site->advice, "record-size", "Lower it before initdb: it applies only to new files.",
			"This dataset's recordsize is %s, all of which ZFS reads and rewrites for one %s page.",
			show_bytes(filesystem->block_bytes), show_bytes(site->page_bytes));
		add_command(
			site->advice, KEEPS_DATA,
			format("zfs set recordsize=%.0fK %s", 2 * site->page_bytes / KIB, source_word(site)));
	}
}

static void check_mount_options(const struct site *site)
{
	static const struct {
		const char *type; /* its beginning */
		const char *option;
		const char *value;
		const char *risk;
		const char *remedy; /* an option for a remount, where that is enough */
	} unsafe[] = {
		{ "", "nobarrier", "", "never flushes the disk's cache", "barrier" },
		{ "", "barrier", "0", "never flushes the disk's cache", "barrier" },
		{ "f2fs", "fsync_mode", "nobarrier", "never flushes the disk's cache", "fsync_mode=posix" },
		{ "overlay", "volatile", "", "ignores fsync", NULL },
		{ "overlay", "fsync", "volatile", "ignores fsync", NULL },
		{ "nfs", "soft", "", "gives up on writes when the server is slow", NULL },
		{ "nfs", "softerr", "", "gives up on writes when the server is slow", NULL },
		{ "cifs", "nostrictsync", "", "does not pass fsync to the server", NULL },
	};

	FOR_EACH_IN_ARRAY(each, unsafe)
		if (starts_with(site->filesystem->type, each->type) &&
			same(filesystem_option(site->filesystem, each->option), each->value)) {
			add_warning(site->advice, "unsafe-mount",
						"Remove the option from fstab, and mount it again.",
						"With %s%s%s, %s %s: committed transactions can be lost.", each->option,
						*each->value ? "=" : "", each->value, mount_word(site), each->risk);
			add_command(site->advice, KEEPS_DATA,
						each->remedy
							? format("mount -o remount,%s %s", each->remedy, mount_word(site))
							: NULL);
		}
}

static void check_place(const struct site *site)
{
	const struct volume *volume = site->volume;

	if (volume_is_in_memory(volume))
		add_warning(
			site->advice, "memory-backed",
			"Name a directory on the volume that will hold the data.",
			"%s is held in memory: its speed says nothing of a disk, and a restart loses it.",
			mount_word(site));
	if (same(site->filesystem->type, "overlay"))
		add_warning(
			site->advice, "overlay",
			"Name a directory on the volume that is mounted into the container.",
			"%s is an overlay, as a container's own files are: it is probably not the data volume.",
			mount_word(site));
	if (same(site->filesystem->mount_point, "/") && volume->directory &&
		!same(volume->directory, volume->measured))
		add_warning(site->advice, "root-filesystem",
					"If you meant a volume of its own, check the spelling, and that it is mounted.",
					"%s does not exist, and would be on the root filesystem.",
					shell_word(volume->directory));
}

const char *cache_in_layout(const struct volume *volume)
{
	struct device_list devices = volume_devices(volume);

	FOR_EACH(device, devices)
		if ((*device)->backing_direct == 0)
			return format("%s reads its backing file through the page cache", name_for(*device));
	if (same(filesystem_option(&volume->filesystem, "data"), "journal"))
		return "with data=journal, ext4 sends direct I/O through the page cache";
	return NULL;
}

void warn_of_filesystem(const struct site *site)
{
	check_place(site);
	check_mount_options(site);
	check_block_size(site);
	check_stripe(site);
	check_copy_on_write(site);
}
