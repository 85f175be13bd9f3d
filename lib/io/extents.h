/* Where a file's written blocks lie on its device. */
#pragma once

#include "base/error.h"

struct extent {
	uint64_t offset;
	uint64_t device_offset;
	uint64_t bytes;
};

struct extents {
	struct extent *items;
	size_t count;
};

bool extents_read(int fd, struct extents *ret_extents, struct error *error);

/* A place on the device, at or near the one that holds `offset`, where all `bytes` are ours. */
uint64_t extents_locate(const struct extents *extents, uint64_t offset, unsigned bytes);
