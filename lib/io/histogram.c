#include "io/histogram.h"

void histogram_merge(struct histogram *into, const struct histogram *from)
{
	for (int i = 0; i < HISTOGRAM_BUCKETS; i++)
		into->counts[i] += from->counts[i];
}

static double middle_of(int bucket)
{
	int32_t bits = ((bucket + HISTOGRAM_FIRST) << HISTOGRAM_SHIFT) + (1 << (HISTOGRAM_SHIFT - 1));
	float seconds;

	memcpy(&seconds, &bits, sizeof seconds);
	return seconds;
}

double histogram_quantile(const struct histogram *histogram, double fraction)
{
	uint64_t total = 0;
	uint64_t seen = 0;

	FOR_EACH_IN_ARRAY(count, histogram->counts)
		total += *count;
	for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
		seen += histogram->counts[i];
		if (seen > 0 && (double)seen >= fraction * (double)total)
			return middle_of(i);
	}
	return UNKNOWN;
}
