/*
 * A bench that passes trials on to another, while it shows progress and reads the devices'
 * counters.
 */
#pragma once

#include "record/record.h"

struct observer;

/* `expected_seconds` is UNKNOWN to show no progress. */
struct observer *observer_new(struct bench *inner, const struct volume *volume,
							  double expected_seconds);
struct bench *observer_bench(struct observer *observer);

/* Sets the run's shares, and each disk's latency in the volume's tree. */
void observer_finish(struct observer *observer, struct run *run);
