/* A real disk as a bench: trials run on nameless scratch files in the given directories. */
#pragma once

#include "io/buffered.h"
#include "io/engine.h"
#include "io/layout.h"
#include "io/trial.h"

enum { DISK_MIN_BYTES = LAYOUT_MIN_SPAN_BYTES + WAL_SEGMENT_BYTES };

struct disk_setup {
	const char *directory;
	const char *wal_directory;
	const char *raw_device; /* opened read-only, for raw trials; or NULL */
	enum engine_kind engine;
	uint64_t max_bytes; /* for both files; at least DISK_MIN_BYTES */
	unsigned sector_bytes;
	bool in_memory; /* so reserved space would cost memory */
	double cpus;
	double queue_capacity;
};

struct disk_facts {
	enum engine_kind engine;
	bool direct;
	uint64_t span_bytes;
};

struct bench *disk_open(const struct disk_setup *setup, struct disk_facts *ret_facts,
						struct error *error);
void disk_close(struct bench *bench);

DEFINE_CLEANUP(struct bench *, disk_close)
