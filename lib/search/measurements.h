/* What a search or a sweep found. */
#pragma once

#include "io/trial.h"
#include "search/estimate.h"

enum { PAGE_BYTES = 8192 }; /* PostgreSQL's default, which every other size is compared with */
enum { SMALL_PAGE_BYTES = 4096 };

struct latency {
	double p50;
	double p99;
};

struct point {
	enum pattern pattern;
	enum write_hint hint;
	double raw;
	double block_bytes;
	double depth; /* of each job */
	double jobs;
	double ios;
	double cpu_seconds;
	struct estimate iops;
	struct latency latency_us;
};

struct points {
	struct point *items;
	size_t count;
};

enum { WAL_CANDIDATES = 4 };
extern const unsigned wal_candidate_bytes[WAL_CANDIDATES];

struct findings {
	struct estimate read_iops_single;
	struct estimate read_iops_peak;
	struct estimate knee_depth;
	struct estimate read_ratio_4k;
	struct estimate read_ratio_4k_single;
	struct estimate write_iops_peak;
	struct estimate write_ratio_4k;
	struct estimate stream_mib_per_s;
	struct estimate buffered_mib_per_s;
	struct estimate prefetch_mib_per_s;
	struct estimate commit_us;
	struct estimate flush_us;
	struct estimate wal_mib_per_s;
	struct estimate commit_ratio[WAL_CANDIDATES]; /* commits a second, against 8 kB pages */
};

/* Reasons to distrust the findings. */
struct doubts {
	double swing;         /* the ratio of the highest level to the lowest, if the peak wandered */
	double burst_iops;    /* the rate before a drop */
	double token_bucket;  /* 1 if a pause brought the higher rate back */
	double cpu_bound;     /* 1 if we, not the disk, were the limit */
	double cache_speedup; /* how much faster a smaller scratch file was, if that never ended */
	double held_seconds;  /* for how long the peak was seen to last */
};

struct measurements {
	struct points points;
	struct findings findings;
	struct doubts doubts;
};

/* No points, and everything unknown. */
struct measurements no_measurements(void);
