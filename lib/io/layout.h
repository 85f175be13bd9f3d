/*
 * Where the scratch file's written blocks lie:
 *
 *     | the run, for sequential I/O | island      island      island      ...      |
 *
 * Islands give a disk real seeks for few bytes written. They have an address space of their own,
 * which is filled in order: first one piece of every island, then passes that each double every
 * island's length. So whenever a fill stops, what it wrote is the range [0, island_bytes).
 */
#pragma once

#include "base/base.h"

enum {
	LAYOUT_PIECE_BYTES = 32 * 1024,   /* an island's first piece, and the largest random I/O */
	LAYOUT_STREAM_BYTES = 512 * 1024, /* few devices split a request of this size */
	LAYOUT_MIN_SPAN_BYTES = 4 * LAYOUT_STREAM_BYTES,
};

struct layout {
	uint64_t run_capacity;
	uint64_t island_capacity;
	uint64_t stride;     /* between neighbouring islands */
	uint64_t step;       /* in islands, between those that are written one after the other */
	unsigned count_bits; /* there are 2^count_bits islands */
	uint64_t run_bytes;  /* written so far */
	uint64_t island_bytes;
};

struct layout layout_plan(uint64_t span_bytes);

/* log2 of the length of the contiguous piece that holds this island address. */
static inline unsigned layout_piece_bits(const struct layout *layout, uint64_t address)
{
	return 63 - (unsigned)__builtin_clzll(address >> layout->count_bits | LAYOUT_PIECE_BYTES);
}

/* The file offset of an island address. */
static inline uint64_t layout_offset(const struct layout *layout, uint64_t address)
{
	unsigned bits = layout_piece_bits(layout, address);
	uint64_t piece = address >> bits;
	uint64_t island = piece * layout->step & ((UINT64_C(1) << layout->count_bits) - 1);
	uint64_t earlier_passes = piece >> layout->count_bits << bits;

	return layout->run_capacity + island * layout->stride + earlier_passes +
		   (address & ((UINT64_C(1) << bits) - 1));
}
