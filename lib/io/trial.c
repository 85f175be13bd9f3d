#include "io/trial.h"

#include <stdatomic.h>

const char *const pattern_names[] = {
	[PATTERN_RANDREAD] = "randread", [PATTERN_RANDWRITE] = "randwrite", [PATTERN_RANDRW] = "randrw",
	[PATTERN_READ] = "read",         [PATTERN_WRITE] = "write",         NULL,
};

const char *const write_hint_names[] = {
	[HINT_NONE] = "none",
	[HINT_SHORT] = "short",
	[HINT_EXTREME] = "extreme",
	NULL,
};

static atomic_bool heartbeat;

/* Reading first keeps the jobs from fighting over the cache line. */
void io_heartbeat(void)
{
	if (!atomic_load_explicit(&heartbeat, memory_order_relaxed))
		atomic_store(&heartbeat, true);
}

bool io_had_heartbeat(void)
{
	return atomic_exchange(&heartbeat, false);
}
