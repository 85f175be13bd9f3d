#include <errno.h>
#include <liburing.h>
#include <stdlib.h>

#include "base/clock.h"
#include "io/engine.h"
#include "io/trial.h"

/* Linux 6.1; older headers lack them. */
#ifndef IORING_SETUP_DEFER_TASKRUN
#define IORING_SETUP_SINGLE_ISSUER (1U << 12)
#define IORING_SETUP_DEFER_TASKRUN (1U << 13)
#endif

struct uring {
	struct engine engine;
	struct io_uring ring;
	const char *registered_end; /* buffers below this address are pinned */
};

static void prepare(struct uring *uring, const struct request *request)
{
	struct io_uring_sqe *sqe = io_uring_get_sqe(&uring->ring);
	bool pinned = (uintptr_t)request->buffer + request->bytes <= (uintptr_t)uring->registered_end;
	int fixed = request->write ? IORING_OP_WRITE_FIXED : IORING_OP_READ_FIXED;
	int plain = request->write ? IORING_OP_WRITE : IORING_OP_READ;

	io_uring_prep_rw(pinned ? fixed : plain, sqe, (int)request->target, request->buffer,
					 request->bytes, request->offset);
	sqe->flags = IOSQE_FIXED_FILE;
	sqe->user_data = request->slot;
}

static int exchange(struct engine *engine, const struct request *requests, unsigned count,
					unsigned wanted, struct completion *ret_completions)
{
	struct uring *uring = (struct uring *)engine;
	struct io_uring_cqe *cqe;
	unsigned head;
	unsigned done = 0;

	for (unsigned i = 0; i < count; i++) {
		prepare(uring, &requests[i]);
		/* If this fails, the request stays queued, and the next call says why. */
		if (requests[i].alone && i + 1 < count)
			(void)io_uring_submit(&uring->ring);
	}
	int result = io_uring_submit_and_wait(&uring->ring, wanted);
	if (result < 0 && result != -EINTR)
		return result;

	io_uring_for_each_cqe(&uring->ring, head, cqe) {
		ret_completions[done++] = (struct completion){ (unsigned)cqe->user_data, cqe->res };
	}
	io_uring_cq_advance(&uring->ring, done);
	return (int)done;
}

static double now(struct engine *engine)
{
	return monotonic_seconds();
}

/* Pins as much as the locked-memory limit allows. */
static void use_buffers(struct engine *engine, char *start, size_t bytes)
{
	struct uring *uring = (struct uring *)engine;

	if (uring->registered_end)
		(void)io_uring_unregister_buffers(&uring->ring);
	uring->registered_end = NULL;
	for (; bytes >= 64 * 1024UL && !uring->registered_end; bytes /= 2)
		if (io_uring_register_buffers(&uring->ring, &(struct iovec){ start, bytes }, 1) == 0)
			uring->registered_end = start + bytes;
}

static void close_uring(struct engine *engine)
{
	struct uring *uring = (struct uring *)engine;

	/* The kernel tears a ring down later, and would keep the filesystem busy until then. */
	(void)io_uring_unregister_files(&uring->ring);
	(void)io_uring_unregister_buffers(&uring->ring);
	io_uring_queue_exit(&uring->ring);
	free(uring);
}

/* A seccomp filter can allow the set-up and refuse only the submission. */
static int try_submission(struct uring *uring)
{
	struct completion completion = { 0 };

	io_uring_prep_nop(io_uring_get_sqe(&uring->ring));
	int result = exchange(&uring->engine, NULL, 0, 1, &completion);
	return result == 1 ? completion.result : result < 0 ? result : -EINTR;
}

int uring_open(const int *fds, struct engine **ret_engine)
{
	struct uring *uring = calloc(1, sizeof *uring);

	if (!uring)
		return -ENOMEM;
	uring->engine = (struct engine){ exchange, now, use_buffers, close_uring };

	/* From Linux 6.1, completions can wait until we ask, instead of interrupting us singly. */
	int result = io_uring_queue_init(MAX_DEPTH, &uring->ring,
									 IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN);
	if (result == -EINVAL)
		result = io_uring_queue_init(MAX_DEPTH, &uring->ring, 0);
	if (result < 0) {
		free(uring);
		return result;
	}

	/* Plain reads and writes came with Linux 5.6, as did this feature. */
	result = uring->ring.features & IORING_FEAT_RW_CUR_POS ? try_submission(uring) : -ENOSYS;
	if (result == 0)
		result = io_uring_register_files(&uring->ring, fds, TARGET_COUNT);
	if (result < 0) {
		close_uring(&uring->engine);
		return result;
	}
	*ret_engine = &uring->engine;
	return 0;
}
