#include "simulator.h"

#include "../lab/modeldisk/model.h"
#include "base/random.h"
#include "base/text.h"
#include "io/buffered.h"
#include "io/queue.h"
#include "search/search.h"
#include "surface.h"

enum { MAX_REQUEST_BYTES = 512 * 1024, READ_AHEAD_BYTES = 128 * 1024 };

struct simulator {
	struct bench bench;
	struct engine engine;
	struct queue queue;
	struct layout layout;
	struct wal wal;
	struct model model;
	struct heap in_flight;
	struct surface surface;
	double seed, overhead_us, jitter, max_depth, tail, tail_us, read_cache_mib, write_cache_mib;
	double cpu_us, blocking, fail_at;

	const struct trial *trial;
	uint64_t random;
	uint64_t base; /* where the file lies on the disk */
	double now_us, surface_free, written_mib, trials;
};

static struct simulator *owner_of(struct engine *engine)
{
	return (struct simulator *)(void *)((char *)engine - offsetof(struct simulator, engine));
}

static bool hits_cache(struct simulator *sim, enum op op, size_t bytes)
{
	double data_mib =
		(double)(sim->trial->region_bytes ? sim->trial->region_bytes : sim->layout.island_bytes) /
		MIB;

	if (op == OP_WRITE)
		return (sim->written_mib += (double)bytes / MIB) < sim->write_cache_mib &&
			   random_fraction(&sim->random) < 0.8;
	return sim->trial->pattern == PATTERN_RANDREAD &&
		   random_fraction(&sim->random) < sim->read_cache_mib / data_mib;
}

/* When a request that is made now will be seen to have completed. */
static double serve(struct simulator *sim, enum op op, uint64_t offset, size_t bytes)
{
	double delay =
		sim->overhead_us * (1 - sim->jitter - sim->jitter * log(1 - random_fraction(&sim->random)));
	double done = sim->now_us;

	if (sim->surface.count > 0) {
		double rate = surface_rate(&sim->surface, op != OP_READ, fmax((double)bytes, 1),
								   fmax(sim->trial->depth, 1));

		return sim->surface_free = fmax(sim->surface_free, done) +
								   1e6 / rate * (0.5 + random_fraction(&sim->random));
	}
	if (random_fraction(&sim->random) < sim->tail)
		delay += sim->tail_us * pow(1 - random_fraction(&sim->random), -1 / 2.5);
	if (op != OP_FLUSH && hits_cache(sim, op, bytes))
		return done + delay + 10;
	for (size_t at = 0; at == 0 || at < bytes; at += MAX_REQUEST_BYTES)
		done = fmax(done, model_complete_at(&sim->model, sim->now_us, op, sim->base + offset + at,
											(size_t)fmin((double)(bytes - at), MAX_REQUEST_BYTES)));
	return done + delay;
}

static int exchange(struct engine *engine, const struct request *requests, unsigned count,
					unsigned wanted, struct completion *ret_completions)
{
	struct simulator *sim = owner_of(engine);
	unsigned done = 0;

	for (const struct request *request = requests; request < requests + count; request++) {
		sim->now_us += sim->cpu_us / fmin(sim->trial->jobs, sim->bench.cpus);
		heap_push(&sim->in_flight,
				  (struct pending){ .due = serve(sim, request->write ? OP_WRITE : OP_READ,
												 request->offset, request->bytes),
									.offset = request->slot,
									.size = request->bytes });
	}
	while (sim->in_flight.count > 0 &&
		   (done < wanted || sim->in_flight.items[0].due <= sim->now_us)) {
		struct pending next = heap_pop(&sim->in_flight);

		sim->now_us = fmax(sim->now_us, next.due);
		ret_completions[done++] = (struct completion){ (unsigned)next.offset, (int)next.size };
	}
	return (int)done;
}

static double engine_now(struct engine *engine)
{
	return owner_of(engine)->now_us * 1e-6;
}

static double bench_now(struct bench *bench)
{
	return ((struct simulator *)bench)->now_us * 1e-6;
}

static void run_direct(struct simulator *sim, const struct trial *trial, struct sample *sample)
{
	struct trial all_jobs = *trial;

	all_jobs.depth =
		(unsigned)fmin(trial->jobs * (sim->blocking > 0 ? 1 : trial->depth), sim->max_depth);
	sim->trial = &all_jobs;
	queue_run(&sim->queue, &all_jobs, sample);
	sample->cpu_busy = (double)sample->ios * sim->cpu_us * 1e-6 / sample->seconds;
	sim->trial = trial;
	if (trial->pattern == PATTERN_FILL_ISLANDS || trial->pattern == PATTERN_FILL_RUN)
		sim->now_us = serve(sim, OP_FLUSH, 0, 0);
	sim->bench.island_bytes = sim->layout.island_bytes;
	sim->bench.run_bytes = sim->layout.run_bytes;
}

/* The kernel keeps two windows of read-ahead going, after a ramp; prefetching replaces that. */
static void run_scan(struct simulator *sim, const struct trial *trial, struct sample *sample)
{
	unsigned windows = trial->depth ? trial->depth : 2;
	double *due = pool_alloc(windows * sizeof *due);
	size_t bytes = trial->depth ? trial->block_bytes : READ_AHEAD_BYTES / 8;
	unsigned issued = 0;

	for (uint64_t at = 0; at < trial->region_bytes; at += bytes, issued++) {
		sim->now_us = fmax(sim->now_us, due[issued % windows]);
		bytes = trial->depth || issued == 0 ? bytes
											: (size_t)fmin(2.0 * (double)bytes, READ_AHEAD_BYTES);
		due[issued % windows] = serve(sim, OP_READ, at, bytes);
	}
	for (unsigned i = 0; i < windows; i++)
		sim->now_us = fmax(sim->now_us, due[i]);
	sample->ios = trial->region_bytes / trial->block_bytes;
}

static void run_commits(struct simulator *sim, const struct trial *trial, struct sample *sample)
{
	for (double end = sim->now_us + trial->seconds * 1e6; sample->ios < 2 || sim->now_us < end;
		 sample->ios++) {
		sim->now_us = serve(sim, OP_WRITE, wal_next_offset(&sim->wal, trial->block_bytes),
							trial->block_bytes);
		if (trial->pattern == PATTERN_COMMIT)
			sim->now_us = serve(sim, OP_FLUSH, 0, 0);
	}
}

static bool run(struct bench *bench, const struct trial *trial, struct sample *ret_sample,
				struct error *error)
{
	struct simulator *sim = (struct simulator *)bench;
	double start = sim->now_us;

	if (++sim->trials == sim->fail_at)
		return fail(error, "simulated failure");
	sim->trial = trial;
	*ret_sample = (struct sample){ 0 };
	if (trial->pattern < PATTERN_BUFFERED_READ) {
		run_direct(sim, trial, ret_sample);
		return true;
	}
	if (trial->pattern == PATTERN_IDLE)
		sim->now_us += trial->seconds * 1e6;
	else
		(trial->pattern == PATTERN_BUFFERED_READ ? run_scan : run_commits)(sim, trial, ret_sample);
	ret_sample->seconds = (sim->now_us - start) * 1e-6;
	ret_sample->iops = (double)ret_sample->ios / ret_sample->seconds;
	return true;
}

static bool configure(struct simulator *sim, const char *word)
{
#define P(name)                                                                                    \
	{                                                                                              \
#name, &sim->name                                                                          \
	}
	const struct parameter parameters[] = {
		P(seed),   P(overhead_us), P(jitter),         P(max_depth),
		P(tail),   P(tail_us),     P(read_cache_mib), P(write_cache_mib),
		P(cpu_us), P(blocking),    P(fail_at),        { "cpus", &sim->bench.cpus },
		{ 0 },
	};

	if (starts_with(word, "surface=")) {
		sim->surface = surface_read(strchr(word, '=') + 1);
		return sim->surface.count > 0;
	}
	return starts_with(word, "rotational=") || set_parameter(parameters, word) ||
		   model_set(&sim->model, word);
}

struct bench *simulator_new(const char *words)
{
	struct simulator *sim = pool_alloc(sizeof *sim);
	struct strings list = split(words, " \n");

	sim->bench = (struct bench){
		.run = run, .now = bench_now, .cpus = 8, .job_capacity = MAX_JOBS, .min_block_bytes = 512
	};
	sim->engine = (struct engine){ .exchange = exchange, .now = engine_now };
	sim->model = (struct model)MODEL_DEFAULTS;
	sim->overhead_us = 120;
	sim->jitter = 0.3;
	sim->max_depth = 128;
	FOR_EACH(word, list)
		if (!configure(sim, *word))
			return NULL;

	sim->bench.queue_capacity = sim->max_depth;
	sim->random = (uint64_t)sim->seed;
	sim->layout = layout_plan((uint64_t)(sim->model.size_gib * GIB / 4));
	sim->base = random_below(&sim->random, 1024) << 20;
	sim->queue = (struct queue){ .engine = &sim->engine,
								 .layout = &sim->layout,
								 .random = random_next(&sim->random) };
	memcpy(sim->model.random, &sim->queue.random, sizeof sim->model.random);
	sim->now_us = 10e6; /* so that buckets start full */
	return &sim->bench;
}

bool simulate_search(struct bench *bench, double seconds, struct record *ret_record,
					 struct error *error)
{
	struct record record = empty_record();
	struct measurements result;
	double start = bench->now(bench);

	if (!search_run(bench, &(struct search_plan){ .seconds = seconds }, &result, error))
		return false;
	record.points = result.points;
	record.findings = result.findings;
	record.doubts = result.doubts;
	record.run.seconds = bench->now(bench) - start;
	record.run.written_bytes = (double)(bench->island_bytes + bench->run_bytes);
	record.machine.cpus = bench->cpus;
	record.machine.memory_bytes = 16 * GIB;
	record.intent.workload = WORKLOAD_OLTP;
	record.intent.data_bytes = 1024 * GIB;
	record.server.major = 18;
	*ret_record = record;
	return true;
}
