/*
 * The whole interface between the search and a disk, real or simulated: run a trial, tell the time.
 */
#pragma once

#include "base/error.h"
#include "io/histogram.h"

enum pattern {
	/* Direct I/O at a queue depth, under fio's names. */
	PATTERN_RANDREAD,
	PATTERN_RANDWRITE,
	PATTERN_RANDRW,
	PATTERN_READ,
	PATTERN_WRITE,
	/* Write and sync more of the scratch file; see layout.h. */
	PATTERN_FILL_ISLANDS,
	PATTERN_FILL_RUN,
	/* What PostgreSQL does, through the page cache. */
	PATTERN_BUFFERED_READ, /* with a depth, it prefetches as a bitmap scan does before 18 */
	PATTERN_COMMIT,
	PATTERN_WRITE_OUT, /* a commit without its flush */
	/* No I/O: lets a token bucket refill. */
	PATTERN_IDLE,
};

enum write_hint { HINT_NONE, HINT_SHORT, HINT_EXTREME };

/* NULL-terminated; only the patterns of direct I/O have names. */
extern const char *const pattern_names[];
extern const char *const write_hint_names[];

enum { MAX_DEPTH = 1024, MAX_JOBS = 32 };

struct trial {
	enum pattern pattern;
	unsigned block_bytes;
	unsigned depth; /* of each job, as in fio */
	unsigned jobs;
	enum write_hint hint;
	bool raw; /* read the file's extents from the device */
	double seconds;
	/*
	 * Random I/O stays within the first so many bytes written, and a fill stops at this size; 0
	 * is no limit. A buffered read is given this much to read, instead of a time.
	 */
	uint64_t region_bytes;
};

struct sample {
	uint64_t ios;
	double seconds;     /* from the first submission to the last completion */
	double iops;        /* once the queue was full */
	double cpu_busy;    /* CPUs kept busy */
	double cpu_waiting; /* the share of the time in which a job was ready but had no CPU */
	struct histogram latency;
};

struct bench {
	bool (*run)(struct bench *bench, const struct trial *trial, struct sample *ret_sample,
				struct error *error);
	double (*now)(struct bench *bench);

	double cpus;              /* that we may use; a quota can make it a fraction */
	double queue_capacity;    /* a deeper job only waits to submit; may be UNKNOWN */
	double job_capacity;      /* at most MAX_JOBS */
	unsigned min_block_bytes; /* for direct I/O */
	uint64_t island_bytes;    /* written so far */
	uint64_t run_bytes;
};

/* Whatever waits for storage calls the first when it is answered; a watchdog polls the second. */
void io_heartbeat(void);
bool io_had_heartbeat(void);
