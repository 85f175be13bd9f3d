#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/text.h"

DEFINE_CLEANUP(DIR *, closedir)

char *read_all(int fd, size_t limit, size_t *ret_bytes)
{
	size_t capacity = 512;
	size_t bytes = 0;
	char *text = pool_alloc(capacity + 1);

	for (ssize_t got; (got = read(fd, text + bytes, capacity - bytes)) != 0;) {
		if (got < 0 && errno != EINTR)
			return NULL;
		bytes += got > 0 ? (size_t)got : 0;
		if (bytes > limit) {
			errno = EFBIG;
			return NULL;
		}
		if (bytes == capacity) {
			capacity = capacity * 8 < limit ? capacity * 8 : limit + 1;
			text = memcpy(pool_alloc(capacity + 1), text, bytes);
		}
	}
	if (ret_bytes)
		*ret_bytes = bytes;
	return text;
}

const char *read_text(const char *path_pattern, ...)
{
	va_list arguments;

	va_start(arguments, path_pattern);
	const char *path = vformat(path_pattern, arguments);
	va_end(arguments);

	/* O_NONBLOCK, so that a FIFO in the file's place cannot hang us. */
	CLEANUP(close) int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	return fd < 0 ? NULL : trimmed(read_all(fd, (size_t)MIB, NULL));
}

static int compare_versions(const void *a, const void *b)
{
	return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

struct strings list_directory(const char *path)
{
	CLEANUP(closedir) DIR *directory = opendir(path);
	struct strings names = { 0 };

	for (const struct dirent *entry; directory && (entry = readdir(directory));)
		if (entry->d_name[0] != '.')
			APPEND(names, pool_copy(entry->d_name));
	if (names.count > 1)
		qsort(names.items, names.count, sizeof *names.items, compare_versions);
	return names;
}

bool write_all(int fd, const char *text, size_t bytes)
{
	while (bytes > 0) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, text, bytes));

		if (written < 0)
			return false;
		text += written;
		bytes -= (size_t)written;
	}
	return true;
}

const char *parent_of(const char *path)
{
	return dirname(pool_copy(path));
}

const char *name_of(const char *path)
{
	return basename(pool_copy(path));
}

const char *real_path(const char *path)
{
	char resolved[PATH_MAX];

	return pool_copy(realpath(path, resolved));
}

bool on_one_filesystem(const char *path, const char *other)
{
	struct stat first;
	struct stat second;

	return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev;
}

bool is_within(const char *path, const char *directory)
{
	size_t length = strlen(directory);

	return same(directory, "/") ||
		   (starts_with(path, directory) && (path[length] == '/' || path[length] == '\0'));
}
