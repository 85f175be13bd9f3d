/* Makes sure that the scratch file is too large for a cache below the filesystem to hold. */
#pragma once

#include "search/probe.h"

/*
 * Grows the scratch file if a small part of it reads faster than the whole, or if the disk claims
 * to rotate but is too fast for that. `single` is the cell of reads at depth 1. Returns how much
 * faster the smaller file was at the last step, or UNKNOWN once size makes no difference.
 */
double outgrow_cache(struct probe *probe, struct cell *single, bool rotational);
