#include "io/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/pool.h"
#include "base/process.h"
#include "base/units.h"

/* A server on the same volume may need a WAL segment at any moment. */
static const double MAX_SHARE_OF_FREE_SPACE = 0.25;
static const double HEADROOM_BYTES = 32 * MIB;
static const double HEADROOM_SHARE_OF_SMALL_VOLUME = 0.25;

/* Where O_TMPFILE is lacking, as on NFS, the file has a name for an instant. */
static int open_and_unlink(const char *directory)
{
	char *path = format("%s/.pg-calibrate.XXXXXX", directory);
	CLEANUP(restore_signals) sigset_t before = block_signals();
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd >= 0 && unlink(path) != 0) {
		(void)close(fd);
		fd = -1;
	}
	return fd;
}

static bool limit_to_room(struct scratch *scratch, uint64_t least, struct error *error)
{
	struct statvfs volume;
	struct rlimit limit;

	if (fstatvfs(scratch->fd, &volume) != 0 || getrlimit(RLIMIT_FSIZE, &limit) != 0)
		return scratch_fail(scratch, "find room for", -errno, error);
	if (limit.rlim_cur < least)
		return fail_with_hint(error, "Raise it with \"ulimit -f\".",
							  "the file size limit is %s, but the scratch file needs %s",
							  show_bytes((double)limit.rlim_cur), show_bytes((double)least));

	/* ramfs and some FUSE filesystems report no size at all. */
	double size = (double)volume.f_blocks * (double)volume.f_frsize;
	double available = size > 0 ? (double)volume.f_bavail * (double)volume.f_frsize : GIB;
	double headroom = fmin(HEADROOM_BYTES, HEADROOM_SHARE_OF_SMALL_VOLUME * size);
	double room = fmin(MAX_SHARE_OF_FREE_SPACE * available, available - headroom);
	if (room < (double)least) {
		fail(error, "not enough free space in \"%s\": %s", scratch->directory, strerror(ENOSPC));
		error->detail =
			format("%s is free. The scratch file needs %s, takes at most a quarter of what is "
				   "free, and leaves %s.",
				   show_bytes(available), show_bytes((double)least), show_bytes(headroom));
		return false;
	}
	scratch->bytes = (uint64_t)fmin(fmin((double)scratch->bytes, room), (double)limit.rlim_cur);
	return true;
}

/* A quota shows only when it is hit, and then we settle for a quarter of it at most. */
static bool allocate(struct scratch *scratch, uint64_t least, struct error *error)
{
	bool hit_limit = false;

	while (fallocate(scratch->fd, 0, 0, (off_t)scratch->bytes) != 0) {
		if (errno == EOPNOTSUPP)
			return true;
		if ((errno != EDQUOT && errno != ENOSPC && errno != EFBIG) || scratch->bytes / 8 < least ||
			ftruncate(scratch->fd, 0) != 0)
			return scratch_fail(scratch, "allocate", -errno, error);
		scratch->bytes /= 2;
		hit_limit = true;
	}
	if (hit_limit)
		scratch->bytes /= 4;
	return true;
}

bool scratch_create(struct scratch *scratch, const char *directory, uint64_t least, uint64_t most,
					bool reserve, struct error *error)
{
	*scratch = (struct scratch){ .directory = directory, .bytes = most };
	scratch->fd = open(directory, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
	if (scratch->fd < 0 && (errno == EOPNOTSUPP || errno == EISDIR))
		scratch->fd = open_and_unlink(directory);
	if (scratch->fd < 0)
		return scratch_fail(scratch, "create", -errno, error);

	if (!limit_to_room(scratch, least, error) || (reserve && !allocate(scratch, least, error)))
		return false;
	/* Writes that extend a file are serialized, and so could not be queued. */
	if (ftruncate(scratch->fd, (off_t)scratch->bytes) != 0)
		return scratch_fail(scratch, "allocate", -errno, error);
	return true;
}

bool scratch_set_direct(const struct scratch *scratch, bool direct)
{
	int flags = direct ? O_DIRECT : 0;

	/* O_NOATIME saves a little CPU, but is refused where the mount maps us to another owner. */
	return fcntl(scratch->fd, F_SETFL, flags | O_NOATIME) == 0 ||
		   fcntl(scratch->fd, F_SETFL, flags) == 0;
}

unsigned scratch_direct_alignment(const struct scratch *scratch, unsigned assumed)
{
#ifdef STATX_DIOALIGN /* Linux 6.1 */
	struct statx status;

	if (statx(scratch->fd, "", AT_EMPTY_PATH, STATX_DIOALIGN, &status) == 0 &&
		(status.stx_mask & STATX_DIOALIGN))
		return status.stx_dio_offset_align;
#endif
	return assumed;
}

bool scratch_fail(const struct scratch *scratch, const char *action, int result,
				  struct error *error)
{
	const char *hint = NULL;

	if (result == -EIO)
		hint = "The storage is failing; the kernel's log may say why.";
	else if (result == -EACCES)
		hint = "Run as the user who will own the data directory.";
	return fail_with_hint(error, hint, "could not %s the scratch file in \"%s\": %s", action,
						  scratch->directory,
						  result == -ENODATA ? format("short %s", action) : strerror(-result));
}

int transfer_result(ssize_t transferred, size_t wanted)
{
	if (transferred < 0)
		return -errno;
	return (size_t)transferred == wanted ? 0 : -ENODATA;
}
