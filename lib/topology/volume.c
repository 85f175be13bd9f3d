/* From a directory to its mount. */
#include <errno.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

#include "base/file.h"
#include "base/text.h"
#include "topology/probe.h"

DEFINE_CLEANUP(struct libmnt_iter *, mnt_free_iter)

/* By mount id: btrfs and overlayfs give their files device numbers that no mount has. */
static struct libmnt_fs *find_mount(struct libmnt_table *mounts, const char *path,
									const struct statx *status)
{
	CLEANUP(mnt_free_iter)
	struct libmnt_iter *iter = allocated(mnt_new_iter(MNT_ITER_BACKWARD));
	struct libmnt_fs *mount;

	if (!mounts)
		return NULL;
	if (!(status->stx_mask & STATX_MNT_ID)) /* before Linux 5.8 */
		return mnt_table_find_mountpoint(mounts, path, MNT_ITER_BACKWARD);
	while (mnt_table_next_fs(mounts, iter, &mount) == 0)
		if ((uint64_t)mnt_fs_get_id(mount) == status->stx_mnt_id)
			return mount;
	return NULL;
}

static double option_number(const struct filesystem *filesystem, const char *name)
{
	return parse_attribute(filesystem_option(filesystem, name));
}

static struct filesystem describe_filesystem(struct libmnt_fs *mount, const struct statvfs *space)
{
	struct filesystem filesystem = {
		.superblock_unit_bytes = UNKNOWN,
		.in_place = UNKNOWN,
		.block_bytes = (double)space->f_bsize,
		.size_bytes = space->f_blocks ? (double)space->f_blocks * (double)space->f_frsize : UNKNOWN,
		.free_bytes = space->f_blocks ? (double)space->f_bavail * (double)space->f_frsize : UNKNOWN,
	};

	if (mount) {
		filesystem.type = pool_copy(mnt_fs_get_fstype(mount));
		filesystem.mount_point = pool_copy(mnt_fs_get_target(mount));
		filesystem.source = pool_copy(mnt_fs_get_source(mount));
		filesystem.options = pool_copy(mnt_fs_get_options(mount));
	}
	/* XFS counts in sectors, ext4 in blocks. */
	filesystem.stripe_unit_bytes = option_number(&filesystem, "sunit") * 512;
	filesystem.stripe_width_bytes =
		known_or(option_number(&filesystem, "swidth") * 512,
				 option_number(&filesystem, "stripe") * filesystem.block_bytes);
	return filesystem;
}

static struct device *find_device(struct walk *walk, const struct filesystem *filesystem,
								  dev_t number)
{
	const char *upper = filesystem_option(filesystem, "upperdir");
	struct volume below = { 0 };

	if (same(filesystem->type, "btrfs"))
		return btrfs_device(walk, filesystem->source);
	if (same(filesystem->type, "overlay"))
		return upper && read_volume(walk, upper, &below) ? below.device : NULL;
	return major(number) != 0 ? device_by_number(walk, number) : NULL;
}

bool read_volume(struct walk *walk, const char *path, struct volume *volume)
{
	struct statx status;
	struct statvfs space;

	errno = ELOOP;
	if (walk->nesting >= MAX_DEVICE_NESTING || statvfs(path, &space) != 0 ||
		statx(AT_FDCWD, path, 0, STATX_MNT_ID, &status) != 0)
		return false;

	struct libmnt_fs *mount = find_mount(walk->mounts, path, &status);
	volume->filesystem = describe_filesystem(mount, &space);
	walk->nesting++;
	volume->device = find_device(walk, &volume->filesystem,
								 mount ? mnt_fs_get_devno(mount)
									   : makedev(status.stx_dev_major, status.stx_dev_minor));
	walk->nesting--;
	return true;
}

static bool check_directory(const char *path, struct error *error)
{
	struct stat status;

	if (stat(path, &status) != 0)
		return fail(error, "could not access \"%s\": %m", path);
	if (S_ISBLK(status.st_mode) || S_ISCHR(status.st_mode))
		return fail_with_hint(error,
							  "Make a filesystem on it, mount that, and name a directory there.",
							  "\"%s\" is a device, not a directory", path);
	if (!S_ISDIR(status.st_mode))
		return fail(error, "\"%s\" is not a directory", path);

	/* Opening it brings up an automount. */
	int fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	close_at_scope_end(&fd);
	return true;
}

static bool resolve(const char *directory, struct volume *volume, struct error *error)
{
	const char *existing = directory;
	const char *missing = "";
	struct stat status;

	while (!(volume->measured = real_path(existing))) {
		if ((errno != ENOENT && errno != ENOTDIR) || same(existing, parent_of(existing)) ||
			same(name_of(existing), ".."))
			return fail(error, "could not access \"%s\": %m", directory);
		if (lstat(existing, &status) == 0)
			return fail_with_hint(error, "Is the volume that it points to mounted?",
								  "\"%s\" is a broken symbolic link", existing);
		if (!same(name_of(existing), "."))
			missing = format("/%s%s", name_of(existing), missing);
		existing = parent_of(existing);
	}
	volume->directory =
		format("%s%s", same(volume->measured, "/") && *missing ? "" : volume->measured, missing);
	if (*missing && same(volume->measured, "/dev"))
		return fail(error, "\"%s\" does not exist, and would be a device, not a directory",
					directory);
	return check_directory(volume->measured, error);
}

static bool check_mounted(const struct volume *volume, struct libmnt_table *mounts,
						  struct error *error)
{
	CLEANUP(mnt_unref_table) struct libmnt_table *fstab = allocated(mnt_new_table());
	CLEANUP(mnt_free_iter) struct libmnt_iter *iter = allocated(mnt_new_iter(MNT_ITER_FORWARD));
	const char *mount_point = volume->filesystem.mount_point;
	struct libmnt_fs *entry;

	if (!mount_point || mnt_table_parse_fstab(fstab, NULL) != 0)
		return true;
	while (mnt_table_next_fs(fstab, iter, &entry) == 0) {
		const char *target = mnt_fs_get_target(entry);

		/* What is mounted is not touched: it could be a server that has gone away. */
		if (!starts_with(target, "/") || mnt_table_find_target(mounts, target, MNT_ITER_BACKWARD))
			continue;
		target = text_or(real_path(target), format("%s/%s", parent_of(target), name_of(target)));
		target = replace_all(target, "//", "/");
		if (is_within(volume->directory, target) && !is_within(mount_point, target)) {
			fail_with_hint(error, format("Mount it first: mount %s", shell_word(target)),
						   "\"%s\" is in fstab, but is not mounted", target);
			error->detail = format("\"%s\" would be measured instead.", mount_point);
			return false;
		}
	}
	return true;
}

bool volume_probe(const char *directory, struct volume *ret_volume, struct error *error)
{
	struct volume volume = { 0 };

	if (!resolve(directory, &volume, error))
		return false;

	CLEANUP(udev_unref) struct udev *udev = allocated(udev_new());
	CLEANUP(mnt_unref_table)
	struct libmnt_table *mounts = mnt_new_table_from_file("/proc/self/mountinfo");
	struct walk walk = { .udev = udev, .mounts = mounts, .limits = cgroup_io_limits() };

	if (!read_volume(&walk, volume.measured, &volume))
		return fail(error, "could not examine the filesystem of \"%s\": %m", volume.measured);
	if (!check_mounted(&volume, mounts, error))
		return false;
	read_superblock(&volume);
	if (same(volume.filesystem.type, "btrfs"))
		volume.filesystem.in_place = btrfs_writes_in_place(volume.measured);
	*ret_volume = volume;
	return true;
}
