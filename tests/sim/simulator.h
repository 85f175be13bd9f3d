/*
 * A bench in virtual time. It drives the product's own queue loop and scratch layout against the
 * timing model of tests/lab/modeldisk, and adds what a FUSE disk cannot do.
 */
#pragma once

#include "io/trial.h"
#include "record/record.h"

/*
 * `words` are modeldisk's NAME=VALUE parameters, and:
 *
 *     seed            of all randomness
 *     overhead_us     added to each request, varying by `jitter` (0.3) of itself
 *     max_depth       requests beyond this wait their turn (128, as on a loop device)
 *     tail, tail_us   this share of requests takes a Pareto-distributed time longer
 *     read_cache_mib  reads hit a cache as often as the data being read fits in it
 *     write_cache_mib writes are five times faster until so much has been written
 *     cpu_us, cpus    what a request costs us, and how many CPUs there are (8)
 *     blocking        1: a job can have only one request going
 *     fail_at         this trial fails
 *     surface=FILE    take rates from a table of pattern,block_bytes,depth,iops instead
 *
 * Returns NULL for an unknown word.
 */
struct bench *simulator_new(const char *words);

/* Searches a simulated disk, as the program would a real one. `seconds` may be UNKNOWN. */
bool simulate_search(struct bench *bench, double seconds, struct record *ret_record,
					 struct error *error);
