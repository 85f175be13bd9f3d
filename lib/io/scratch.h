/* Scratch files: nameless, private, and never so large as to crowd a volume. */
#pragma once

#include "base/error.h"

struct scratch {
	int fd;
	const char *directory;
	uint64_t bytes;
};

/*
 * Creates a file of `least` to `most` bytes, as space allows. With `reserve`, its blocks are
 * allocated at once, so that pieces written far apart lie far apart on the device.
 */
bool scratch_create(struct scratch *scratch, const char *directory, uint64_t least, uint64_t most,
					bool reserve, struct error *error);

bool scratch_set_direct(const struct scratch *scratch, bool direct);

/* The smallest size that direct I/O allows; 0 if the kernel says that it is not really direct. */
unsigned scratch_direct_alignment(const struct scratch *scratch, unsigned assumed);

/* Reports that we could not `action` the file; `result` is a negative errno, or -ENODATA. */
bool scratch_fail(const struct scratch *scratch, const char *action, int result,
				  struct error *error);

/* Turns what pread or pwrite returned into 0, or a result for scratch_fail. */
int transfer_result(ssize_t transferred, size_t wanted);
