#include "search/probe.h"

#include "base/pool.h"
#include "io/layout.h"

/* Long enough to span many scheduler ticks; short enough that a neighbour's load is constant. */
static const double SLICE_SECONDS = 0.035;

static const double FIRST_FILL_BYTES = 64 * MIB;

enum { FILL_ISLAND_DEPTH = 32, FILL_STREAM_DEPTH = 8, FILL_ISLAND_BYTES = 256 * 1024 };

double probe_now(const struct probe *probe)
{
	return probe->bench->now(probe->bench);
}

double probe_after(const struct probe *probe, double seconds)
{
	return probe_now(probe) + seconds * probe->pace;
}

double probe_slice_seconds(const struct probe *probe)
{
	return SLICE_SECONDS * fmax(probe->pace, 0.2);
}

bool probe_before(const struct probe *probe, double time)
{
	return !probe->failed && probe_now(probe) < fmin(time, probe->deadline);
}

struct sample probe_run(struct probe *probe, struct trial trial)
{
	struct sample sample = { .iops = UNKNOWN };

	if (!probe->failed)
		probe->failed = !probe->bench->run(probe->bench, &trial, &sample, probe->error);
	return sample;
}

double probe_fill(struct probe *probe, enum pattern pattern, double seconds, double max_bytes)
{
	bool islands = pattern == PATTERN_FILL_ISLANDS;
	const uint64_t *filled = islands ? &probe->bench->island_bytes : &probe->bench->run_bytes;
	double end = probe_after(probe, seconds);
	double start = probe_now(probe);
	uint64_t first = *filled;
	struct trial trial = { .pattern = pattern,
						   .block_bytes = islands ? FILL_ISLAND_BYTES : LAYOUT_STREAM_BYTES,
						   .depth = islands ? FILL_ISLAND_DEPTH : FILL_STREAM_DEPTH,
						   .jobs = 1 };
	uint64_t before;
	double limit;

	/*
	 * In steps, each synced: a hypervisor's cache can take in a second what its disk then needs
	 * a minute to flush.
	 */
	do {
		before = *filled;
		limit =
			fmin(max_bytes, (double)before + clamp(2.0 * (double)before, FIRST_FILL_BYTES, GIB));
		trial.seconds = fmin(end - probe_now(probe), 0.5);
		trial.region_bytes = (uint64_t)limit;
		probe_run(probe, trial);
	} while (*filled > before && probe_before(probe, (double)*filled < limit ? end - 0.25 : end));
	return (double)(*filled - first) / (probe_now(probe) - start);
}

struct cell *probe_new_cell(struct probe *probe, struct trial trial)
{
	struct cell *cell = pool_alloc(sizeof *cell);

	cell->trial = trial;
	if (trial.seconds == 0)
		cell->trial.seconds = probe_slice_seconds(probe);
	return cell;
}

struct cell *probe_cell(struct probe *probe, enum pattern pattern, unsigned bytes,
						unsigned in_flight)
{
	unsigned jobs = in_flight < probe->jobs ? in_flight : probe->jobs;
	struct trial trial = {
		.pattern = pattern, .block_bytes = bytes, .depth = in_flight / jobs, .jobs = jobs
	};

	FOR_EACH(cell, probe->cells)
		if ((*cell)->trial.pattern == pattern && (*cell)->trial.block_bytes == bytes &&
			(*cell)->trial.depth == trial.depth && (*cell)->trial.jobs == jobs)
			return *cell;
	APPEND(probe->cells, probe_new_cell(probe, trial));
	return probe->cells.items[probe->cells.count - 1];
}

double probe_take(struct probe *probe, struct cell *cell)
{
	const struct sample *sample = &cell->last;

	cell->last = probe_run(probe, cell->trial);
	if (probe->failed)
		return UNKNOWN;
	APPEND(cell->rates, (struct reading){ sample->iops, sample->seconds });
	histogram_merge(&cell->latency, &sample->latency);
	cell->ios += (double)sample->ios;
	cell->seconds += sample->seconds;
	cell->cpu_seconds += sample->cpu_busy * sample->seconds;
	cell->waiting_seconds += sample->cpu_waiting * sample->seconds;
	return sample->iops;
}

void probe_hold(struct probe *probe, struct cell *cell, double seconds)
{
	double end = probe_after(probe, seconds);

	do
		probe_take(probe, cell);
	while (probe_before(probe, end));
}

void probe_settle(struct probe *probe, struct cell *cell, double margin, double seconds)
{
	double end = probe_after(probe, seconds);

	do
		probe_take(probe, cell);
	while (!is_within_margin(cell_estimate(cell), margin) && probe_before(probe, end));
}

void probe_pair(struct probe *probe, struct cell *cell, struct cell *base, struct series *ratios)
{
	bool base_first = ratios->count % 2 == 0;

	probe_take(probe, base_first ? base : cell);
	probe_take(probe, base_first ? cell : base);
	if (!probe->failed)
		APPEND(*ratios, (struct reading){ cell->last.iops / base->last.iops, 1 });
}

void cell_forget(struct cell *cell)
{
	*cell = (struct cell){ .trial = cell->trial };
}

struct estimate cell_estimate(const struct cell *cell)
{
	return series_estimate(series_from(cell->rates, cell->first));
}

struct point cell_point(const struct cell *cell)
{
	return (struct point){
		.pattern = cell->trial.pattern,
		.hint = cell->trial.hint,
		.raw = cell->trial.raw,
		.block_bytes = cell->trial.block_bytes,
		.depth = cell->trial.depth,
		.jobs = cell->trial.jobs,
		.ios = cell->ios,
		.cpu_seconds = cell->cpu_seconds,
		.iops = cell_estimate(cell),
		.latency_us.p50 = histogram_quantile(&cell->latency, 0.5) * 1e6,
		.latency_us.p99 = histogram_quantile(&cell->latency, 0.99) * 1e6,
	};
}
