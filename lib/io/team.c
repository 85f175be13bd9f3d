#include "io/team.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "base/pool.h"
#include "base/process.h"

const char *const engine_names[] = { [ENGINE_IO_URING] = "io_uring", [ENGINE_AIO] = "aio", NULL };

enum { MIN_BUFFER_BYTES = 256 * 1024, HUGE_PAGE_BYTES = 2 * 1024 * 1024, JOBS_WITH_HUGE_PAGES = 4 };

struct job {
	struct team *team;
	unsigned index;
	struct queue queue;
	size_t buffer_bytes;
	int schedstat; /* this thread's, or -1 */
	pthread_t thread;
	sem_t start;

	struct trial trial; /* with a depth of 0 the thread ends */
	struct sample sample;
	int result;
};

struct team {
	struct team_setup setup;
	struct job *jobs[MAX_JOBS];
	unsigned count;
	sem_t finished;
};

static struct job *new_job(struct team *team)
{
	struct job *job = pool_alloc(sizeof *job);

	job->team = team;
	job->index = team->count;
	job->schedstat = -1;
	job->queue.layout = team->setup.layout;
	job->queue.extents = team->setup.extents;
	job->queue.fill_seed = team->setup.seed;
	job->queue.random = team->setup.seed + team->count;
	return job;
}

static int open_job(struct job *job, enum engine_kind kind)
{
	int result =
		(kind == ENGINE_AIO ? aio_open : uring_open)(job->team->setup.fds, &job->queue.engine);
	if (result == 0)
		job->schedstat = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
	return result;
}

static void close_job(struct job *job)
{
	if (job->queue.engine)
		job->queue.engine->close(job->queue.engine);
	free(job->queue.buffers);
	close_at_scope_end(&job->schedstat);
}

/* In a huge page, a request is one segment for the kernel to map and the device to fetch. */
static int provide_buffers(struct job *job)
{
	struct queue *queue = &job->queue;
	size_t bytes = job->index < JOBS_WITH_HUGE_PAGES ? HUGE_PAGE_BYTES : MIN_BUFFER_BYTES;

	while (bytes < queue_buffer_bytes(&job->trial))
		bytes *= 2;
	if (bytes <= job->buffer_bytes)
		return 0;

	char *buffers = aligned_alloc(bytes < HUGE_PAGE_BYTES ? bytes : HUGE_PAGE_BYTES, bytes);
	if (!buffers)
		return -ENOMEM;
	(void)madvise(buffers, bytes, MADV_HUGEPAGE);
	memset(buffers, 1, bytes);
	if (queue->engine->use_buffers)
		queue->engine->use_buffers(queue->engine, buffers, bytes);
	free(queue->buffers);
	queue->buffers = buffers;
	job->buffer_bytes = bytes;
	return 0;
}

/* The second field of schedstat: how long this thread has been ready to run but not running. */
static double seconds_waiting_for_cpu(const struct job *job)
{
	char text[96] = "";
	const char *field =
		pread(job->schedstat, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;

	return field ? strtod(field, NULL) * 1e-9 : UNKNOWN;
}

static void run_job(struct job *job)
{
	job->result = job->queue.engine ? 0 : open_job(job, job->team->setup.engine);
	if (job->result == 0)
		job->result = provide_buffers(job);
	if (job->result != 0)
		return;

	double waited = seconds_waiting_for_cpu(job);
	double used = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
	job->result = queue_run(&job->queue, &job->trial, &job->sample);
	job->sample.cpu_busy = (clock_seconds(CLOCK_THREAD_CPUTIME_ID) - used) / job->sample.seconds;
	job->sample.cpu_waiting = (seconds_waiting_for_cpu(job) - waited) / job->sample.seconds;
}

static void *serve(void *argument)
{
	struct job *job = argument;

	while (TEMP_FAILURE_RETRY(sem_wait(&job->start)) == 0 && job->trial.depth > 0) {
		run_job(job);
		(void)sem_post(&job->team->finished);
	}
	close_job(job);
	return NULL;
}

static int add_thread(struct team *team)
{
	struct job *job = new_job(team);

	(void)sem_init(&job->start, 0, 0);
	int result = thread_start(&job->thread, serve, job);
	if (result == 0)
		team->jobs[team->count++] = job;
	return -result;
}

struct team *team_open(const struct team_setup *setup, struct error *error)
{
	struct team *team = pool_alloc(sizeof *team);

	team->setup = *setup;
	team->setup.engine = setup->engine == ENGINE_ANY ? ENGINE_IO_URING : setup->engine;
	team->jobs[0] = new_job(team);
	team->count = 1;
	(void)sem_init(&team->finished, 0, 0);

	int result = open_job(team->jobs[0], team->setup.engine);
	if (result < 0 && setup->engine == ENGINE_ANY) {
		team->setup.engine = ENGINE_AIO;
		result = open_job(team->jobs[0], ENGINE_AIO);
	}
	if (result == 0)
		return team;
	fail_with_hint(error,
				   team->setup.engine == ENGINE_AIO ? "The limit fs.aio-max-nr may be too low."
													: "Use --engine=aio.",
				   "could not set up %s: %s", engine_names[team->setup.engine], strerror(-result));
	return NULL;
}

void team_close(struct team *team)
{
	for (unsigned i = 1; i < team->count; i++) {
		team->jobs[i]->trial.depth = 0;
		(void)sem_post(&team->jobs[i]->start);
	}
	close_job(team->jobs[0]);
	for (unsigned i = 1; i < team->count; i++)
		(void)pthread_join(team->jobs[i]->thread, NULL);
}

enum engine_kind team_engine(const struct team *team)
{
	return team->setup.engine;
}

static void add_share(struct sample *total, const struct sample *share, unsigned jobs)
{
	total->ios += share->ios;
	total->seconds = fmax(total->seconds, share->seconds);
	total->cpu_waiting += share->cpu_waiting / jobs;
	histogram_merge(&total->latency, &share->latency);
}

/*
 * A job that started late or ended early had the disk to itself, so each counts for its own time.
 */
static void sum_shares(const struct team *team, unsigned jobs, struct sample *total)
{
	*total = (struct sample){ 0 };
	for (unsigned i = 0; i < jobs; i++)
		add_share(total, &team->jobs[i]->sample, jobs);
	for (unsigned i = 0; i < jobs; i++) {
		const struct sample *share = &team->jobs[i]->sample;

		total->iops += share->iops * share->seconds / total->seconds;
		total->cpu_busy += share->cpu_busy * share->seconds / total->seconds;
	}
}

int team_run(struct team *team, const struct trial *trial, struct sample *ret_sample,
			 const char **ret_action)
{
	unsigned jobs = trial->jobs;

	*ret_action = "start a thread for";
	while (team->count < jobs) {
		int result = add_thread(team);

		if (result < 0)
			return result;
	}
	for (unsigned i = jobs; i-- > 0;) {
		struct job *job = team->jobs[i];

		job->trial = *trial;
		if (i > 0) {
			job->queue.run_cursor =
				team->jobs[0]->queue.run_cursor + team->setup.layout->run_bytes / jobs * i;
			(void)sem_post(&job->start);
		}
	}
	run_job(team->jobs[0]);
	for (unsigned i = 1; i < jobs; i++)
		(void)TEMP_FAILURE_RETRY(sem_wait(&team->finished));

	for (unsigned i = 0; i < jobs; i++)
		if (team->jobs[i]->result != 0) {
			*ret_action = team->jobs[i]->queue.write_failed ? "write" : "read";
			return team->jobs[i]->result;
		}
	sum_shares(team, jobs, ret_sample);
	return 0;
}
