/* Latencies from 0.1 us to minutes, in buckets about 4% wide. */
#pragma once

#include "base/base.h"

enum { HISTOGRAM_STEP_BITS = 4, HISTOGRAM_BUCKETS = 32 << HISTOGRAM_STEP_BITS };

struct histogram {
	uint64_t counts[HISTOGRAM_BUCKETS];
};

/* The bits of an IEEE float rise with its logarithm, so the top ones serve as a bucket's number. */
enum {
	HISTOGRAM_SHIFT = 23 - HISTOGRAM_STEP_BITS,
	HISTOGRAM_FIRST = (127 - 24) << HISTOGRAM_STEP_BITS, /* 2^-24 seconds */
};

static inline void histogram_add(struct histogram *histogram, double seconds)
{
	float value = (float)seconds;
	int32_t bits;

	memcpy(&bits, &value, sizeof bits);
	int32_t bucket = (bits >> HISTOGRAM_SHIFT) - HISTOGRAM_FIRST;
	histogram->counts[bucket < 0                   ? 0
					  : bucket < HISTOGRAM_BUCKETS ? bucket
												   : HISTOGRAM_BUCKETS - 1]++;
}

void histogram_merge(struct histogram *into, const struct histogram *from);

/* In seconds; UNKNOWN if the histogram is empty. */
double histogram_quantile(const struct histogram *histogram, double fraction);
