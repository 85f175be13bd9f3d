#include "output.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/sysmacros.h>

#include "base/file.h"
#include "base/process.h"

enum { MAX_LINKS = 16 };

static bool cannot_write(const struct output *output, struct error *error)
{
	if (!output->path)
		return fail(error, "could not write to standard output: %m");
	return fail(error, "could not write \"%s\": %m", output->path);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/*
 * Follows symbolic links, but none that another user could have planted, in any part of the path.
 */
static bool follow_links(const char **path, int *links, struct error *error)
{
	const char *parent = parent_of(*path);
	char target[PATH_MAX] = "";
	struct stat link;
	bool is_top = strcmp(parent, *path) == 0;

	if (!is_top && !follow_links(&parent, links, error))
		return false;
	const char *here = format("%s/%s", strcmp(parent, "/") == 0 ? "" : parent, name_of(*path));
	if (lstat(here, &link) != 0 || !S_ISLNK(link.st_mode) || starts_with(here, "/proc/")) {
		if (!is_top && strcmp(parent, ".") != 0)
			*path = here;
		return true;
	}
	if (link.st_uid != geteuid() && link.st_uid != 0)
		return fail_with_hint(error, "Name the file that you mean directly.",
							  "\"%s\" is a symbolic link that belongs to another user", here);
	errno = ELOOP;
	if (++*links > MAX_LINKS || readlink(here, target, sizeof target - 1) < 0)
		return fail(error, "could not follow \"%s\": %m", here);
	*path = target[0] == '/' ? pool_copy(target) : format("%s/%s", parent, target);
	return follow_links(path, links, error);
}

static bool keep_owner_and_mode(const struct output *output, int fd, struct error *error)
{
	if (output->exists && (fchown(fd, output->old.st_uid, output->old.st_gid) != 0 ||
						   fchmod(fd, output->old.st_mode & 07777) != 0))
		return fail(error, "could not keep the owner and mode of \"%s\": %m", output->path);
	return true;
}

static bool open_file(struct output *output, struct error *error)
{
	output->kind = OUTPUT_FILE;
	if (output->exists && faccessat(AT_FDCWD, output->path, W_OK, AT_EACCESS) != 0)
		return cannot_write(output, error);
	output->fd = open(parent_of(output->path), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
	if (output->fd >= 0)
		return keep_owner_and_mode(output, output->fd, error);
	return (errno == EOPNOTSUPP && access(parent_of(output->path), W_OK) == 0) ||
		   cannot_write(output, error);
}

static bool is_stream(const struct output *output, int fd)
{
	struct stat stream;

	return output->exists && starts_with(output->path, "/proc/") && fstat(fd, &stream) == 0 &&
		   is_same_file(&stream, &output->old);
}

bool output_open(struct output *output, const char *path, struct error *error)
{
	int links = 0;

	*output = (struct output){ .kind = OUTPUT_STREAM, .fd = STDOUT_FILENO };
	if (!path || same(path, "-"))
		return true;
	*output = (struct output){ .path = path, .fd = -1 };
	if (!follow_links(&output->path, &links, error))
		return false;
	output->exists = stat(output->path, &output->old) == 0;
	if (!output->exists && errno != ENOENT)
		return cannot_write(output, error);

	mode_t mode = output->old.st_mode;
	if (is_stream(output, STDOUT_FILENO) || is_stream(output, STDERR_FILENO)) {
		output->kind = OUTPUT_STREAM;
		output->fd = is_stream(output, STDOUT_FILENO) ? STDOUT_FILENO : STDERR_FILENO;
	} else if (S_ISFIFO(mode)) {
		output->kind = OUTPUT_PIPE;
	} else if (S_ISDIR(mode) || path[strlen(path) - 1] == '/') {
		errno = EISDIR;
		return cannot_write(output, error);
	} else if (!output->exists || S_ISREG(mode)) {
		return open_file(output, error);
	} else if (!S_ISCHR(mode) ||
			   output->old.st_rdev != makedev(1, 3)) { /* /dev/null needs no writing */
		return fail(error, "\"%s\" is a device or a socket, not a file", path);
	}
	return true;
}

static bool fill(const struct output *output, int fd, struct error *error)
{
	return (write_all(fd, output->text, strlen(output->text)) && fsync(fd) == 0) ||
		   cannot_write(output, error);
}

bool output_stage(struct output *output, const char *text, struct error *error)
{
	output->text = text;
	return output->kind != OUTPUT_FILE || output->fd < 0 || fill(output, output->fd, error);
}

static bool link_as(const struct output *output, const char *path)
{
	return linkat(AT_FDCWD, format("/proc/self/fd/%d", output->fd), AT_FDCWD, path,
				  AT_SYMLINK_FOLLOW) == 0;
}

/* For filesystems without nameless files, such as NFS, and systems without /proc. */
static bool write_as(const struct output *output, const char *path, struct error *error)
{
	CLEANUP(close)
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, output->exists ? 0600 : 0666);

	if (fd < 0)
		return cannot_write(output, error);
	if (keep_owner_and_mode(output, fd, error) && fill(output, fd, error))
		return true;
	(void)unlink(path);
	return false;
}

/* Linux cannot link over a name, so the whole new file has another one for an instant. */
static bool replace(const struct output *output, struct error *error)
{
	const char *temporary = format("%s/.pg-calibrate.%ld", parent_of(output->path), (long)getpid());
	CLEANUP(restore_signals) sigset_t before = block_signals();

	if (!output->exists && link_as(output, output->path))
		return true;
	if (!link_as(output, temporary) && !write_as(output, temporary, error))
		return false;
	if (rename(temporary, output->path) == 0)
		return true;
	cannot_write(output, error);
	(void)unlink(temporary);
	return false;
}

static bool publish_file(const struct output *output, struct error *error)
{
	bool replaced = replace(output, error);

	/* The file is in place either way, and not every directory can be opened or synced. */
	CLEANUP(close)
	int folder = open(parent_of(output->path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	(void)fsync(folder);
	return replaced;
}

/* A file that the shell opened for us is cut back, so that half a fragment is never left in it. */
static bool publish_stream(const struct output *output, struct error *error)
{
	struct stat before;
	bool is_file = fstat(output->fd, &before) == 0 && S_ISREG(before.st_mode);

	if (write_all(output->fd, output->text, strlen(output->text)))
		return true;
	cannot_write(output, error);
	if (is_file && ftruncate(output->fd, before.st_size) != 0)
		error->detail = "Part of the output may have been written.";
	return false;
}

bool output_publish(struct output *output, struct error *error)
{
	if (output->kind == OUTPUT_PIPE && (output->fd = open(output->path, O_WRONLY | O_CLOEXEC)) < 0)
		return cannot_write(output, error);
	if (output->kind == OUTPUT_FILE)
		return publish_file(output, error);
	return output->kind == OUTPUT_UNUSED || publish_stream(output, error);
}

bool output_is(const struct output *output, const char *path)
{
	struct stat status;

	if (output->kind != OUTPUT_FILE || !path)
		return false;
	if (output->exists)
		return stat(path, &status) == 0 && is_same_file(&status, &output->old);
	return same(name_of(path), name_of(output->path)) &&
		   same(real_path(parent_of(path)), real_path(parent_of(output->path)));
}

void output_close_at_scope_end(struct output *output)
{
	if (output->kind == OUTPUT_FILE || output->kind == OUTPUT_PIPE)
		close_at_scope_end(&output->fd);
}
