/* --initdb: creates the cluster, with the fragment in force. */
#pragma once

#include "options.h"

struct new_cluster {
	const struct server *server;
	const char *directory;
	struct strings command;
	struct strings user_options;
};

/* Refuses now what initdb would refuse after the measuring. Changes nothing. */
bool initdb_prepare(const struct options *options, const struct server *server,
					struct new_cluster *ret_cluster, struct error *error);

/* Withholds the settings that the user's own initdb options decide. */
void initdb_defer_to_user(const struct new_cluster *cluster, struct advice *advice);

bool initdb_run(const struct new_cluster *cluster, const char *fragment, struct error *error);
