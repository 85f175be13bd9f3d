/* Files that are replaced whole or not at all. */
#pragma once

#include <sys/stat.h>

#include "base/error.h"

struct output {
	const char *path; /* with a final symbolic link resolved */
	enum { OUTPUT_UNUSED, OUTPUT_STREAM, OUTPUT_PIPE, OUTPUT_FILE } kind;
	int fd;
	bool exists;
	struct stat old;
	const char *text;
};

/* Checks that `path` can be written, and changes nothing. NULL or "-" is stdout. */
bool output_open(struct output *output, const char *path, struct error *error);

/* Writes the content out of sight. */
bool output_stage(struct output *output, const char *text, struct error *error);

/* Puts it in place. */
bool output_publish(struct output *output, struct error *error);

/* Does it go to the file at `path`? */
bool output_is(const struct output *output, const char *path);

void output_close_at_scope_end(struct output *output);
