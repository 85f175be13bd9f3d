/* What the files of this folder share. */
#pragma once

#include "advice/advice.h"
#include "base/text.h"
#include "base/units.h"

enum { ASYNC_MAJOR = 18 }; /* the first version with asynchronous reads */

/* The record, as the rules see it. */
struct facts {
	const struct record *record;
	struct findings findings; /* within the contracted limits */

	/* Why a kind of measurement cannot be relied on; NULL if it can. */
	const char *doubt;       /* any of them */
	const char *peak_doubt;  /* peak rates */
	const char *ratio_doubt; /* one page size against another */
	const char *wal_doubt;   /* commit rates */
	const char *place_doubt; /* even what the WAL's filesystem is */

	enum { DATA_UNKNOWN, DATA_CACHED, DATA_LARGER, DATA_FAR_LARGER } data;
	double major; /* UNKNOWN unless it is a version that we know */
};

/* About what one backend gets through with its data cached, at some 4 us a page. */
#define BACKEND_SCAN_MIB_PER_S 2000.0

/* In the order in which advise calls them. */
void warn_of_run(const struct record *record, struct advice *advice);
struct facts gather_facts(const struct record *record, const struct advice *of_data,
						  const struct advice *of_wal);
void advise_settings(const struct facts *facts, struct advice *advice);
void advise_block_sizes(const struct facts *facts, struct advice *advice);
void add_notes(const struct facts *facts, struct advice *advice);

PRINTF_LIKE(4)
void add_warning(struct advice *advice, const char *id, const char *hint, const char *pattern, ...);

/* Gives the latest warning a command that fixes it. */
enum danger { KEEPS_DATA, DESTROYS_DATA };
void add_command(struct advice *advice, enum danger danger, const char *command);

/* In an existing cluster; else NULL. */
const char *current_value(const struct record *record, const char *name);

/* A rule for one setting: `value` stays NULL to withhold it, and `reason` says why either way. */
typedef struct setting setting_rule(const struct facts *facts);

setting_rule effective_io_concurrency;
setting_rule maintenance_io_concurrency;
setting_rule io_workers;
setting_rule io_max_workers;
setting_rule io_max_concurrency;
setting_rule random_page_cost;
setting_rule wal_compression;
setting_rule wal_file_reuse;
setting_rule max_wal_size;

/* A scan that skips even a tenth of the pages then loses less than a factor of 1.25. */
#define MAX_PREFETCH_LOSS 1.3

/* The pages a second that a sequential scan reads, at a rate of buffered_mib_per_s. */
static inline double scan_pages_per_s(double mib_per_s)
{
	return known(mib_per_s) ? fmin(mib_per_s, BACKEND_SCAN_MIB_PER_S) * MIB / PAGE_BYTES : UNKNOWN;
}

static inline struct setting withhold(const char *reason)
{
	return (struct setting){ .reason = reason };
}

/*
 * An estimate's value if its interval is tight, else one nearer its cautious end. Using the end
 * itself would let the luck of an interval's width decide between two runs.
 */
#define TIGHT_FACTOR 1.15

static inline double at_least(struct estimate estimate)
{
	return known(estimate.low) ? fmin(estimate.value, estimate.low * TIGHT_FACTOR) : UNKNOWN;
}

static inline double at_most(struct estimate estimate)
{
	return known(estimate.high) ? fmax(estimate.value, estimate.high / TIGHT_FACTOR) : UNKNOWN;
}

/* The step that is nearest on a logarithmic scale; `steps` ascend and end in 0. */
double nearest_step(double value, const double *steps);

/*
 * Before 18, prefetching defeats the kernel's read-ahead: how many times slower a dense bitmap scan
 * gets. The two functions pick the ends of the intervals.
 */
static inline double prefetch_loss(const struct findings *findings,
								   double (*without)(struct estimate),
								   double (*with)(struct estimate))
{
	return scan_pages_per_s(without(findings->buffered_mib_per_s)) /
		   fmin(with(findings->read_iops_peak),
				with(findings->prefetch_mib_per_s) * MIB / PAGE_BYTES);
}
