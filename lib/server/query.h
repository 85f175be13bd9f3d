/* `postgres -C NAME` prints one setting. It needs no cluster, writes nothing, and allows root. */
#pragma once

#include "base/process.h"

struct query {
	const char *name;
	const char *directory;     /* NULL for no cluster */
	const char *configuration; /* the path of postgresql.conf, or NULL for the usual one */
	const char *assignment;    /* NAME=VALUE, or NULL */
	struct process process;
	const char *value; /* NULL if the server refused */
	const char *complaint;
};

/* Runs them side by side, since each takes some 10 ms. `input` is their stdin, or -1. */
bool run_queries(const char *bindir, struct query *queries, size_t count, int input,
				 struct error *error);

/* Runs one, and fails if the server rejects `what`. */
bool run_check(const char *bindir, struct query *query, int input, const char *what,
			   struct error *error);
