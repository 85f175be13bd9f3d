/* The trials that imitate PostgreSQL, which reads and writes through the page cache. */
#pragma once

#include "io/scratch.h"
#include "io/trial.h"

enum {
	WAL_SEGMENT_BYTES = 2 * 1024 * 1024, /* a real one has 16 MB, which takes longer to fill */
	WAL_COMMITS_PER_PAGE = 48,           /* a one-row insert logs about 170 bytes */
	WAL_MAX_PAGE_BYTES = 64 * 1024, /* larger writes stand for bulk WAL, and are not repeated */
};

/*
 * Reads, cold, the `trial->region_bytes` that end at `end`. Nothing is written beyond it, so
 * read-ahead cannot go on after the trial.
 */
bool buffered_read(const struct scratch *scratch, uint64_t end, const struct trial *trial,
				   struct sample *ret_sample, struct error *error);

struct wal {
	struct scratch file;
	char *buffer; /* NULL until the segment has been zero-filled */
	uint64_t cursor;
	uint64_t commits;
	uint64_t random;
};

bool wal_commit(struct wal *wal, const struct trial *trial, struct sample *ret_sample,
				struct error *error);

/* Where the next commit writes. */
uint64_t wal_next_offset(struct wal *wal, unsigned page_bytes);
