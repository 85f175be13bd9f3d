/* Whom the advice is for: the server, the workload, and any cluster that is already there. */
#pragma once

#include "options.h"

/* Sets the record's server, intent and current settings. Options override a loaded record's. */
bool choose_target(const struct options *options, struct record *record, struct error *error);
