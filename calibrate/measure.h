/* From the options to a record, by looking at the machine. */
#pragma once

#include "options.h"

/* --waldir, or an existing cluster's pg_wal if that is a link or a mount; else NULL. */
const char *wal_directory_of(const struct options *options);

/* Fills in the machine and the volumes. Writes nothing. */
bool examine(const struct options *options, struct record *record, struct error *error);

/* Adds the measurements that the mode calls for. */
bool measure(const struct options *options, struct record *record, struct error *error);
