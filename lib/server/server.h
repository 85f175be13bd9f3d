/* The PostgreSQL that will run here. */
#pragma once

#include "base/error.h"

enum { OLDEST_MAJOR = 14, NEWEST_MAJOR = 19 };

struct server {
	double chosen; /* 1 if the user named it, 0 if we found it */
	const char *bindir;
	bool is_here; /* so it may be run; never true of one from a record */
	double major;
	double minor;
	double block_bytes;
	double wal_block_bytes;
	double has_lz4;
};

struct server no_server(void);

/* Either argument may be unknown. With neither, finding no server is not an error. */
bool server_find(const char *bindir, double major, struct server *ret_server, struct error *error);

/* Has the server's own binary read this configuration. Without a binary there is nothing to do. */
bool server_accepts(const struct server *server, const char *configuration, struct error *error);

static inline bool server_is_supported(const struct server *server)
{
	return server->major >= OLDEST_MAJOR && server->major <= NEWEST_MAJOR;
}

/* A setting, as it is in an existing cluster. */
struct current_value {
	const char *name;
	const char *value;
};

struct current_values {
	struct current_value *items;
	size_t count;
};

/* The major version of the cluster in this directory; UNKNOWN if there is none. */
double cluster_major(const char *directory);

/* Those of `names` that the cluster has. Changes nothing. */
struct current_values cluster_values(const struct server *server, const char *directory,
									 struct strings names);

/* Has the server read a stopped cluster's configuration, and its control file. */
bool cluster_check(const struct server *server, const char *directory, struct error *error);

struct postmaster {
	long pid;
	const char *directory;
};

struct postmasters {
	struct postmaster *items;
	size_t count;
};

/*
 * The server that has locked this directory or one above it. Without one, `directory` is NULL; if
 * its process cannot be seen from here, `pid` is 0.
 */
struct postmaster running_in(const char *directory);

/* Every running server whose data directory we can find out. */
struct postmasters running_servers(void);
