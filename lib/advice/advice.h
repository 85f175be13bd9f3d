/* From a record to settings, block sizes and warnings. A pure function: no I/O in this folder. */
#pragma once

#include "record/record.h"

struct setting {
	const char *name;
	const char *value; /* NULL if it is withheld */
	const char *reason;
	const char *evidence;      /* the measurement, in a few words */
	const char *current;       /* in an existing cluster */
	const char *right_default; /* if it is withheld because the default is best */
	double needs_restart;
	struct strings alternatives; /* lines for the user to choose from */
};

struct settings {
	struct setting *items;
	size_t count;
};

/* Also a note, which has nothing to fix. */
struct warning {
	const char *id;
	const char *message;
	const char *hint;
	const char *command; /* printed, never run */
	double destroys_data;
};

struct warnings {
	struct warning *items;
	size_t count;
};

struct range {
	double low;
	double high;
};

struct advice {
	double blcksz;
	double xlog_blcksz;
	const char *blcksz_reason;
	const char *xlog_blcksz_reason;
	/* The build that would pay with data far larger than memory, and by what factors. */
	double candidate_blcksz;
	struct range gain_saturated;
	struct range gain_light;
	struct range gain_commits;
	struct settings settings;
	struct settings withheld;
	struct warnings warnings;
	struct warnings notes;
};

struct advice advise(const struct record *record);

/* Adds the faults of a volume that the advice will be used on, though the record is of another. */
void advise_of_destination(const struct record *record, const struct volume *volume,
						   struct advice *advice);

/* Does the advice need another build than the installed one? */
bool needs_custom_build(const struct record *record, const struct advice *advice);

/* Of every setting that advice may give a value. */
struct strings setting_names(void);

/* NULL-terminated. */
extern const char *const warning_ids[];

bool has_warning(const struct advice *advice, const char *id);

/* Two records, finding by finding. */

enum verdict { VERDICT_UNKNOWN, VERDICT_NOISE, VERDICT_FASTER, VERDICT_SLOWER, VERDICT_CHANGED };
extern const char *const verdict_names[];

struct difference {
	const struct field *field;
	const char *finding;
	struct estimate saved;
	struct estimate now;
	struct estimate ratio;
	enum verdict verdict;
};

struct comparison {
	const char *saved_directory;
	const char *saved_started;
	double slower;
	struct differences {
		struct difference *items;
		size_t count;
	} differences;
};

/* Fails if the records have no finding in common. */
bool compare_records(const struct record *now, const struct record *saved,
					 struct comparison *ret_comparison, struct error *error);
