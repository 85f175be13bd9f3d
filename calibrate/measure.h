/* From the options to a record, by looking at the machine. */
#pragma once

#include "options.h"

/* Fills in the machine and the volumes. Writes nothing. */
bool examine(const struct options *options, struct record *record, struct error *error);

/* Adds the measurements that the mode calls for. */
bool measure(const struct options *options, struct record *record, struct error *error);
