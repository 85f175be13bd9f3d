/* An asynchronous I/O queue. Only the thread that opened one may use it. */
#pragma once

#include "base/base.h"

enum engine_kind { ENGINE_IO_URING, ENGINE_AIO, ENGINE_ANY };
extern const char *const engine_names[];

/* The files that an engine is opened on. */
enum { TARGET_SCRATCH, TARGET_DEVICE, TARGET_COUNT };

struct request {
	char *buffer;
	uint64_t offset;
	unsigned bytes;
	unsigned slot;
	unsigned target;
	bool write;
	bool alone; /* submitted by itself, or the kernel would merge it with its neighbours */
};

struct completion {
	unsigned slot;
	int result; /* bytes, or a negative errno */
};

struct engine {
	/*
	 * Submits `count` requests and waits for at least `wanted` completions, in as few system
	 * calls as it can. Returns the number of completions, or a negative errno.
	 */
	int (*exchange)(struct engine *engine, const struct request *requests, unsigned count,
					unsigned wanted, struct completion *ret_completions);
	double (*now)(struct engine *engine);
	/* Says where later requests' buffers lie, in case that saves work. */
	void (*use_buffers)(struct engine *engine, char *start, size_t bytes);
	void (*close)(struct engine *engine);
};

/* `fds` has TARGET_COUNT entries. Each returns 0, or a negative errno. */
int uring_open(const int *fds, struct engine **ret_engine);
int aio_open(const int *fds, struct engine **ret_engine);
