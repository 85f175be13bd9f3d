/* The WAL's commit path. */
#pragma once

#include "search/probe.h"

/* Sets commit_us, flush_us, commit_ratio and wal_mib_per_s. */
void measure_commits(struct probe *probe, struct findings *findings);
