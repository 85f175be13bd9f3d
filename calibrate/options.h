/* The command line. */
#pragma once

#include "io/engine.h"
#include "report/report.h"
#include "search/search.h"

struct options {
	enum { ACTION_RUN, ACTION_HELP, ACTION_VERSION } action;
	enum mode mode;
	const char *directory; /* may be NULL with --load */
	const char *wal_directory;
	const char *bindir;
	double major;
	bool workload_given;
	struct intent intent;
	double seconds;
	double max_scratch_bytes;
	enum engine_kind engine;
	bool allow_busy;
	bool quiet;
	struct strings fail_on;
	struct sweep_plan sweep;
	const struct format *format;
	const char *output;
	const char *save;
	const char *load;
	const char *compare;
	bool initdb;
	struct strings initdb_options;
};

bool options_parse(int argc, char **argv, struct options *ret_options, struct error *error);
extern const char help_text[];
