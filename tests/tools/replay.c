/* Preloaded beside umockdev, which replays /sys: supplies the mount table and the block size. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

static FILE *open_as(const char *function, const char *path, const char *mode)
{
	FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, function);

	return real(strcmp(path, "/proc/self/mountinfo") == 0 ? getenv("REPLAY_MOUNTINFO") : path,
				mode);
}

FILE *replay_fopen(const char *path, const char *mode) __asm__("fopen");
FILE *replay_fopen(const char *path, const char *mode)
{
	return open_as("fopen", path, mode);
}

int statvfs64(const char *path, struct statvfs64 *space)
{
	int (*real)(const char *, struct statvfs64 *) = dlsym(RTLD_NEXT, "statvfs64");
	const char *bytes = getenv("REPLAY_BLOCK_BYTES");
	int result = real(path, space);

	if (bytes)
		space->f_bsize = strtoul(bytes, NULL, 10);
	return result;
}
