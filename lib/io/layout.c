#include "io/layout.h"

/*
 * Enough islands to load an array's members evenly. More cost CPU to map, and a discard each to
 * free.
 */
enum { MAX_COUNT_BITS = 8 };

static bool is_prime_or_one(uint64_t number)
{
	for (uint64_t divisor = 2; divisor * divisor <= number; divisor++)
		if (number % divisor == 0)
			return false;
	return true;
}

static uint64_t round_down_to_power_of_two(uint64_t number)
{
	return UINT64_C(1) << (63 - __builtin_clzll(number));
}

struct layout layout_plan(uint64_t span_bytes)
{
	struct layout layout = {
		.run_capacity = (span_bytes / 8 / LAYOUT_STREAM_BYTES + 1) * LAYOUT_STREAM_BYTES,
	};
	uint64_t pieces = (span_bytes - layout.run_capacity) / LAYOUT_PIECE_BYTES;

	while (layout.count_bits < MAX_COUNT_BITS && pieces >> (layout.count_bits + 1))
		layout.count_bits++;
	uint64_t count = UINT64_C(1) << layout.count_bits;

	/* A prime stride cannot keep step with a RAID stripe, so no member is favoured. */
	uint64_t stride = pieces / count;
	while (!is_prime_or_one(stride))
		stride--;
	layout.stride = stride * LAYOUT_PIECE_BYTES;
	layout.island_capacity = count * round_down_to_power_of_two(layout.stride);

	/* With the golden ratio as the step, even the first few islands cover the whole span. */
	layout.step = (uint64_t)((double)count * 0.618) | 1;
	return layout;
}
