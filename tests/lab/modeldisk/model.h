/* When a modelled disk completes each request. README.md describes the parameters. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_CHANNELS = 1024, STREAMS = 8, MAX_PENDING = 4096 };
enum op { OP_READ, OP_WRITE, OP_FLUSH };

struct model {
	double size_gib, channels, scatter, read_us, write_us, flush_us, seek_us, iops, mibps, page;
	double bucket_ms, burst_ios, burst_iops, drift, drift_s, fail_after;

	double channel_free[MAX_CHANNELS], iops_free, bus_free, flush_free, served;
	double drift_until, drift_level;
	uint64_t stream_ends[STREAMS];
	unsigned oldest_stream;
	unsigned short random[3];
};

#define MODEL_DEFAULTS                                                                             \
	{                                                                                              \
		.size_gib = 8, .channels = 1, .page = 512, .drift_s = 2, .drift_level = 1                  \
	}

struct parameter {
	const char *name;
	double *value;
};

/* Each takes a NAME=VALUE word, and returns false for an unknown name. The table ends in NULL. */
bool set_parameter(const struct parameter *parameters, const char *word);
bool model_set(struct model *model, const char *word);

/* Times are in microseconds. */
double model_complete_at(struct model *model, double now, enum op op, uint64_t offset, size_t size);

/* Requests that wait for their time, as a min-heap on `due`. */
struct pending {
	double due;
	void *request;
	enum op op;
	uint64_t offset;
	size_t size;
};

struct heap {
	struct pending items[MAX_PENDING];
	size_t count;
};

void heap_push(struct heap *heap, struct pending pending);
struct pending heap_pop(struct heap *heap);
