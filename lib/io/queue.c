#include "io/queue.h"

#include <errno.h>

#include "base/random.h"
#include "io/content.h"

/* A trial lasts until the queue has turned over this often, however short its time. */
enum { MIN_TURNS = 3 };

/* How long a completion may wait for others, to share their system call. */
static const double BATCH_SECONDS = 150e-6;

struct run {
	struct queue *queue;
	const struct trial *trial;
	struct sample *sample;
	uint64_t *filled; /* the counter that a fill advances, else NULL */
	uint64_t limit;   /* the end of the addresses in use */
	uint64_t submitted;
	uint64_t timed;
	double timed_seconds;
	uint64_t completed;
	uint64_t full_count; /* completions after the first turn's worth, while the queue was still
				full */
	double full_from;
	double full_until;
	bool reordered; /* requests of the first turn were overtaken by many */
	bool bunched;   /* half of the first turn was reaped at once, as when submission blocks */
	double latest_latency;
	double start;
	double now;
	unsigned pending; /* prepared, not yet submitted */
	unsigned in_flight;
	int failure;
};

static uint64_t least(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static void set_range(struct run *run)
{
	struct layout *layout = run->queue->layout;

	switch (run->trial->pattern) {
	case PATTERN_FILL_ISLANDS:
		run->filled = &layout->island_bytes;
		run->limit = layout->island_capacity;
		break;
	case PATTERN_FILL_RUN:
		run->filled = &layout->run_bytes;
		run->limit = layout->run_capacity;
		break;
	case PATTERN_READ:
	case PATTERN_WRITE:
		run->limit = layout->run_bytes;
		break;
	default:
		run->limit = layout->island_bytes;
	}
	if (run->trial->region_bytes)
		run->limit = least(run->limit, run->trial->region_bytes);
}

static void aim(struct run *run, struct request *request)
{
	struct queue *queue = run->queue;
	const struct layout *layout = queue->layout;
	enum pattern pattern = run->trial->pattern;
	unsigned bytes = run->trial->block_bytes;

	if (pattern == PATTERN_FILL_ISLANDS) {
		bytes = (unsigned)least(bytes, UINT64_C(1) << layout_piece_bits(layout, *run->filled));
		request->offset = layout_offset(layout, *run->filled);
	} else if (pattern == PATTERN_FILL_RUN) {
		request->offset = *run->filled;
	} else if (pattern == PATTERN_READ || pattern == PATTERN_WRITE) {
		request->offset = (queue->run_cursor + bytes - 1) / bytes * bytes % run->limit;
		request->alone = true;
		queue->run_cursor = request->offset + bytes;
	} else {
		uint64_t address = random_below(&queue->random, run->limit) & ~(bytes - UINT64_C(1));

		request->offset = layout_offset(layout, address);
	}
	request->bytes = bytes;
	request->write = pattern == PATTERN_RANDRW
						 ? random_next(&queue->random) & 1
						 : pattern != PATTERN_RANDREAD && pattern != PATTERN_READ;
	if (run->filled)
		*run->filled += bytes;
}

static bool wants_more(const struct run *run)
{
	const struct trial *trial = run->trial;
	bool would_end_in_time = run->now + run->latest_latency < run->start + trial->seconds;

	if (run->failure)
		return false;
	if (run->filled)
		return *run->filled < run->limit && (would_end_in_time || run->submitted == 0);
	return would_end_in_time || run->submitted < (uint64_t)MIN_TURNS * trial->depth;
}

static void prepare(struct run *run, unsigned slot)
{
	struct queue *queue = run->queue;
	struct request *request = &queue->requests[run->pending++];

	*request = (struct request){ .slot = slot, .target = TARGET_SCRATCH };
	aim(run, request);

	/* No two requests share a buffer: btrfs and dm-crypt work on it in place. */
	if (queue->buffers) {
		request->buffer = queue->buffers + (size_t)slot * run->trial->block_bytes;
		if (request->write)
			content_make(request->buffer,
						 run->filled ? queue->fill_seed : random_next(&queue->random),
						 request->offset, request->bytes);
	}
	if (run->trial->raw) {
		request->target = TARGET_DEVICE;
		request->offset = extents_locate(queue->extents, request->offset, request->bytes);
	}
	/* The first turn meets an empty queue, so its latencies are too good. */
	queue->slots[slot] = (struct slot){
		.submitted = run->now,
		.bytes = request->bytes,
		.write = request->write,
		.timed = run->submitted >= run->trial->depth,
	};
	run->submitted++;
}

static void complete(struct run *run, const struct completion *completion)
{
	const struct slot *slot = &run->queue->slots[completion->slot];

	if (completion->result != (int)slot->bytes && !run->failure) {
		run->failure = completion->result < 0 ? completion->result : -ENODATA;
		run->queue->write_failed = slot->write;
	}
	run->latest_latency = run->now - slot->submitted;
	if (slot->timed) {
		run->timed++;
		run->timed_seconds += run->latest_latency;
		histogram_add(&run->sample->latency, run->latest_latency);
	} else {
		run->reordered = run->completed > run->trial->depth * UINT64_C(3) / 2;
	}
	if (++run->completed <= run->trial->depth) {
		run->full_from = run->now;
	} else if (run->submitted - run->completed == run->trial->depth - 1) {
		run->full_count++;
		run->full_until = run->now;
	}
}

/* Waiting for several completions saves CPU, but lowers the real depth: so only a few, briefly. */
static unsigned batch_size(const struct run *run)
{
	double depth = run->trial->depth;
	double share = run->latest_latency > 0 ? fmin(BATCH_SECONDS / run->latest_latency, 1.0 / 3) : 0;

	return (unsigned)clamp(share * depth, 1, run->in_flight);
}

/*
 * The rate of the full queue, without the ramps at either end. Little's law gives it smoothly, even
 * where completions come in waves, but only if the untimed first turn ended in order and on time.
 * Where it came back in a bunch, there were no ramps to speak of.
 */
static double steady_rate(const struct run *run)
{
	if (run->bunched || run->timed == 0)
		return (double)run->submitted / (run->now - run->start);
	if (run->reordered && run->full_until > run->full_from)
		return (double)run->full_count / (run->full_until - run->full_from);
	return run->trial->depth * (double)run->timed / run->timed_seconds;
}

int queue_run(struct queue *queue, const struct trial *trial, struct sample *ret_sample)
{
	struct engine *engine = queue->engine;
	struct run run = { .queue = queue, .trial = trial, .sample = ret_sample };

	*ret_sample = (struct sample){ 0 };
	set_range(&run);
	run.now = run.start = engine->now(engine);
	for (unsigned slot = 0; slot < trial->depth && wants_more(&run); slot++)
		prepare(&run, slot);

	/* One reading of the clock ends a batch's requests and starts their successors. */
	while ((run.in_flight += run.pending) > 0) {
		int done = engine->exchange(engine, queue->requests, run.pending, batch_size(&run),
									queue->completions);
		if (done < 0)
			return done;
		io_heartbeat();
		run.now = engine->now(engine);
		run.bunched |= run.completed == 0 && 2 * (unsigned)done >= trial->depth;
		run.pending = 0;
		run.in_flight -= (unsigned)done;
		for (int i = 0; i < done; i++) {
			complete(&run, &queue->completions[i]);
			if (wants_more(&run))
				prepare(&run, queue->completions[i].slot);
		}
	}

	ret_sample->ios = run.submitted;
	ret_sample->seconds = run.now - run.start;
	ret_sample->iops = steady_rate(&run);
	return run.failure;
}
