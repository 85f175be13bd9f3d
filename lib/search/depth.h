/* Throughput against queue depth: where it peaks, and where it gets within 90% of that. */
#pragma once

#include "search/probe.h"

/* Climbs from `start`, adding depth and jobs. `single` is the rate at depth 1. */
struct cell *find_peak(struct probe *probe, struct cell *start, double single);

struct estimate find_knee(struct probe *probe, const struct cell *peak);

/*
 * Do all requests wait about as long? If not, each address has its own channel or member, and some
 * of those idle while others queue: such a disk nears its peak slowly, and needs larger samples.
 */
bool has_one_queue(const struct cell *cell);

/* How many times longer than usual other slices have to be, on a slow disk with uneven queues. */
double slice_stretch(const struct probe *probe, const struct cell *peak);

/* Were we, and not the disk, the limit? */
bool is_cpu_bound(const struct probe *probe, const struct cell *cell);
