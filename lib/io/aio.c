#include <errno.h>
#include <libaio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "io/engine.h"
#include "io/trial.h"

struct aio {
	struct engine engine;
	io_context_t context;
	int fds[TARGET_COUNT];
	struct iocb blocks[MAX_DEPTH];
	struct iocb *batch[MAX_DEPTH];
	struct io_event events[MAX_DEPTH];
};

static int exchange(struct engine *engine, const struct request *requests, unsigned count,
					unsigned wanted, struct completion *ret_completions)
{
	struct aio *aio = (struct aio *)engine;

	for (unsigned i = 0; i < count; i++) {
		const struct request *request = &requests[i];

		aio->batch[i] = &aio->blocks[request->slot];
		(request->write ? io_prep_pwrite : io_prep_pread)(aio->batch[i], aio->fds[request->target],
														  request->buffer, request->bytes,
														  (long long)request->offset);
	}
	for (unsigned sent = 0; sent < count;) {
		int result =
			io_submit(aio->context, requests[sent].alone ? 1 : count - sent, aio->batch + sent);

		if (result <= 0)
			return result < 0 ? result : -EAGAIN;
		sent += (unsigned)result;
	}

	int done = io_getevents(aio->context, wanted, MAX_DEPTH, aio->events, NULL);
	for (int i = 0; i < done; i++)
		ret_completions[i] = (struct completion){
			.slot = (unsigned)(aio->events[i].obj - aio->blocks),
			.result = (int)aio->events[i].res,
		};
	return done == -EINTR ? 0 : done;
}

static double now(struct engine *engine)
{
	return monotonic_seconds();
}

static void close_aio(struct engine *engine)
{
	struct aio *aio = (struct aio *)engine;

	(void)io_destroy(aio->context);
	free(aio);
}

int aio_open(const int *fds, struct engine **ret_engine)
{
	struct aio *aio = calloc(1, sizeof *aio);
	int result = aio ? io_setup(MAX_DEPTH, &aio->context) : -ENOMEM;

	if (result < 0) {
		free(aio);
		return result;
	}
	aio->engine = (struct engine){ .exchange = exchange, .now = now, .close = close_aio };
	memcpy(aio->fds, fds, sizeof aio->fds);
	*ret_engine = &aio->engine;
	return 0;
}
