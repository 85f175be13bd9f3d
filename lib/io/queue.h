/* Keeps one engine's queue full for the length of a trial, and times it. */
#pragma once

#include "io/engine.h"
#include "io/extents.h"
#include "io/layout.h"
#include "io/trial.h"

struct queue {
	struct engine *engine;
	struct layout *layout;
	const struct extents *extents; /* for raw trials */
	char *buffers;                 /* queue_buffer_bytes of them; NULL in a simulation */
	uint64_t fill_seed;
	uint64_t random;
	uint64_t run_cursor;
	bool write_failed; /* as opposed to a read */

	struct request requests[MAX_DEPTH];
	struct completion completions[MAX_DEPTH];
	struct slot {
		double submitted;
		unsigned bytes;
		bool write;
		bool timed;
	} slots[MAX_DEPTH];
};

static inline size_t queue_buffer_bytes(const struct trial *trial)
{
	return (size_t)trial->depth * trial->block_bytes;
}

/*
 * Runs a direct or filling trial as one job. Returns 0, a negative errno, or -ENODATA if cut short.
 */
int queue_run(struct queue *queue, const struct trial *trial, struct sample *ret_sample);
