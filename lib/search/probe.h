/*
 * The search's notebook: runs short trials ("slices") and files the results in cells.
 *
 * A failed trial is remembered, like ferror. From then on slices do nothing and no time is left,
 * so callers check once, at the end.
 */
#pragma once

#include "search/measurements.h"
#include "search/series.h"

struct cell {
	struct trial trial;
	struct series rates; /* IOPS, weighted by seconds */
	size_t first;        /* earlier rates were a burst */
	struct sample last;
	struct histogram latency;
	double ios;
	double seconds;
	double cpu_seconds;
	double waiting_seconds;
};

struct probe {
	struct bench *bench;
	struct error *error;
	bool failed;
	double deadline;
	double pace; /* scales every duration; below 1 when time is short */
	unsigned jobs;
	LIST(struct cell *) cells;
};

double probe_now(const struct probe *probe);

/* The time `seconds` from now, at the probe's pace. */
double probe_after(const struct probe *probe, double seconds);
bool probe_before(const struct probe *probe, double time);

/* How long a new cell's slices are. */
double probe_slice_seconds(const struct probe *probe);

/* Runs a trial outside any cell. */
struct sample probe_run(struct probe *probe, struct trial trial);

/* Writes more of the scratch file. Returns the bytes a second. */
double probe_fill(struct probe *probe, enum pattern pattern, double seconds, double max_bytes);

struct cell *probe_new_cell(struct probe *probe, struct trial trial);

/* The cell for about `in_flight` requests, shared among the current jobs. */
struct cell *probe_cell(struct probe *probe, enum pattern pattern, unsigned bytes,
						unsigned in_flight);

/* Takes one slice, and returns its rate. */
double probe_take(struct probe *probe, struct cell *cell);

/* Takes slices for this long. */
void probe_hold(struct probe *probe, struct cell *cell, double seconds);

/* Takes slices until the interval is within ±`margin`, or `seconds` have passed. */
void probe_settle(struct probe *probe, struct cell *cell, double margin, double seconds);

/* Takes a slice of each, in an order that alternates, and adds their ratio to `ratios`. */
void probe_pair(struct probe *probe, struct cell *cell, struct cell *base, struct series *ratios);

void cell_forget(struct cell *cell);
struct estimate cell_estimate(const struct cell *cell);
struct point cell_point(const struct cell *cell);

static inline double cell_rate(const struct cell *cell)
{
	return cell_estimate(cell).value;
}

static inline unsigned cell_in_flight(const struct cell *cell)
{
	return cell->trial.depth * cell->trial.jobs;
}

static inline bool is_within_margin(struct estimate estimate, double margin)
{
	return estimate.high <= estimate.value * (1 + margin);
}
