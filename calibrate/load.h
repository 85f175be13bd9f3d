/* From the options to a record, by reading a saved one. */
#pragma once

#include "options.h"

struct volumes {
	struct volume *items;
	size_t count;
};

/* "-" is standard input. */
bool load_record(const char *path, struct record *ret_record, struct error *error);

/* Loads --load's record, and examines the directories that it will be used on, if any are named. */
bool load_input(const struct options *options, struct record *ret_record,
				struct volumes *ret_destinations, struct error *error);
