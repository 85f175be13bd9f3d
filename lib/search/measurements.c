#include "search/measurements.h"

const unsigned wal_candidate_bytes[WAL_CANDIDATES] = { 4096, 16384, 32768, 65536 };

/* Both structures consist of doubles alone. */
static void forget(void *numbers, size_t bytes)
{
	for (size_t at = 0; at < bytes; at += sizeof(double))
		memcpy((char *)numbers + at, &(double){ UNKNOWN }, sizeof(double));
}

struct measurements no_measurements(void)
{
	struct measurements measurements = { 0 };

	forget(&measurements.findings, sizeof measurements.findings);
	forget(&measurements.doubts, sizeof measurements.doubts);
	return measurements;
}
