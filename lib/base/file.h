/* Small files and directories. Results live in the pool. */
#pragma once

#include <fcntl.h>

#include "base/pool.h"

/* What is left to read, NUL-terminated; or NULL with errno set, to EFBIG beyond `limit` bytes. */
char *read_all(int fd, size_t limit, size_t *ret_bytes);

/* A small regular file, trimmed; NULL if it is missing, unreadable or empty. */
PRINTF_LIKE(1) const char *read_text(const char *path_pattern, ...);

/* The names in a directory, in version order, without hidden ones; none if it is unreadable. */
struct strings list_directory(const char *path);

bool write_all(int fd, const char *text, size_t bytes);

const char *parent_of(const char *path);
const char *name_of(const char *path);

/* With symbolic links followed; NULL with errno set if it does not exist. */
const char *real_path(const char *path);

/* Do both exist, with one device number? */
bool on_one_filesystem(const char *path, const char *other);

/* Is `path` the same as `directory`, or below it? Both are absolute and real. */
bool is_within(const char *path, const char *directory);
