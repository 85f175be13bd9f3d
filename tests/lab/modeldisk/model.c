#include "model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool set_parameter(const struct parameter *parameters, const char *word)
{
	for (; parameters->name; parameters++) {
		size_t length = strlen(parameters->name);

		if (strncmp(word, parameters->name, length) == 0 && word[length] == '=') {
			*parameters->value = strtod(word + length + 1, NULL);
			return true;
		}
	}
	return false;
}

bool model_set(struct model *model, const char *word)
{
#define P(name)                                                                                    \
	{                                                                                              \
#name, &model->name                                                                        \
	}
	const struct parameter parameters[] = {
		P(size_gib),   P(channels), P(scatter), P(read_us),    P(write_us),  P(flush_us),
		P(seek_us),    P(iops),     P(mibps),   P(page),       P(bucket_ms), P(burst_ios),
		P(burst_iops), P(drift),    P(drift_s), P(fail_after), { 0 },
	};
	bool known = set_parameter(parameters, word);

	model->channels = fmin(model->channels, MAX_CHANNELS);
	return known;
}

/* A noisy neighbour: every `drift_s` seconds, on average, all costs jump to a new level. */
static double slowdown(struct model *model, double now)
{
	if (model->drift > 0 && now > model->drift_until) {
		model->drift_level = 1 + model->drift * erand48(model->random);
		model->drift_until = now - log(1 - erand48(model->random)) * model->drift_s * 1e6;
	}
	return model->drift_level;
}

static bool continues_a_stream(struct model *model, uint64_t offset, size_t size)
{
	for (int i = 0; i < STREAMS; i++)
		if (model->stream_ends[i] == offset) {
			model->stream_ends[i] = offset + size;
			return true;
		}
	model->stream_ends[model->oldest_stream++ % STREAMS] = offset + size;
	return false;
}

/* Queues `cost` on a resource that serves one request at a time; returns when it is served. */
static double occupy(double *free_at, double arrival, double cost)
{
	return *free_at = fmax(*free_at, arrival) + cost;
}

/* The channel that is free first or, with `scatter`, the one that holds this address. */
static double *channel_for(struct model *model, uint64_t offset)
{
	double *first = model->channel_free;

	if (model->scatter > 0)
		return &first[((offset >> 16) * 0x9e3779b97f4a7c15U >> 32) % (unsigned)model->channels];
	for (int i = 1; i < model->channels; i++)
		if (model->channel_free[i] < *first)
			first = &model->channel_free[i];
	return first;
}

double model_complete_at(struct model *model, double now, enum op op, uint64_t offset, size_t size)
{
	double slow = slowdown(model, now);

	if (op == OP_FLUSH)
		return occupy(&model->flush_free, now, model->flush_us * slow);

	size_t page = (size_t)model->page;
	size_t touched = ((offset + size + page - 1) / page - offset / page) * page;
	bool partial_write = op == OP_WRITE && touched != size;
	double service = op == OP_READ ? model->read_us : model->write_us;
	if (partial_write)
		service += model->read_us;
	if (!continues_a_stream(model, offset, size))
		service += model->seek_us;

	double done = occupy(channel_for(model, offset), now, service * slow);

	/* A token bucket: the caps may use capacity that went unused in the last `bucket_ms`. */
	double since = now - model->bucket_ms * 1e3;
	double iops = model->served++ < model->burst_ios ? model->burst_iops : model->iops;
	if (iops > 0)
		done = fmax(done, occupy(&model->iops_free, since, slow * 1e6 / iops));
	if (model->mibps > 0) {
		double moved = (partial_write ? 2.0 : 1.0) * (double)touched;

		done =
			fmax(done, occupy(&model->bus_free, since, slow * moved / (model->mibps * 1.048576)));
	}
	return done;
}

void heap_push(struct heap *heap, struct pending pending)
{
	size_t i = heap->count++;

	for (; i > 0 && heap->items[(i - 1) / 2].due > pending.due; i = (i - 1) / 2)
		heap->items[i] = heap->items[(i - 1) / 2];
	heap->items[i] = pending;
}

struct pending heap_pop(struct heap *heap)
{
	struct pending earliest = heap->items[0];
	struct pending last = heap->items[--heap->count];
	size_t i = 0;

	for (size_t child; (child = 2 * i + 1) < heap->count; i = child) {
		if (child + 1 < heap->count && heap->items[child + 1].due < heap->items[child].due)
			child++;
		if (last.due <= heap->items[child].due)
			break;
		heap->items[i] = heap->items[child];
	}
	heap->items[i] = last;
	return earliest;
}
