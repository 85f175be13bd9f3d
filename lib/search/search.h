/* Measures a bench, adaptively or as a grid. docs/method.md explains the method. */
#pragma once

#include "search/measurements.h"

struct search_plan {
	double seconds;  /* to spend in full; UNKNOWN to stop when settled */
	bool rotational; /* as the device claims */
};

/* A search that is given no time ends within this. */
enum { SEARCH_MAX_SECONDS = 30 };

bool search_run(struct bench *bench, const struct search_plan *plan,
				struct measurements *ret_measurements, struct error *error);

struct numbers {
	unsigned *items;
	size_t count;
};

struct sweep_plan {
	double cell_seconds;
	struct numbers patterns;
	struct numbers block_bytes;
	struct numbers depths;
	struct numbers jobs;
	struct numbers hints;
	bool raw;
};

/* About how long sweep_run will take. */
double sweep_seconds(const struct bench *bench, const struct sweep_plan *plan);

/* Sizes below the bench's min_block_bytes are left out. */
bool sweep_run(struct bench *bench, const struct sweep_plan *plan,
			   struct measurements *ret_measurements, struct error *error);
