#include "stop.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "log.h"

enum { PATIENCE_SECONDS = 10 };

static struct {
	pthread_t thread;
	bool running;
	sem_t stop;
	const char *complaint;
} watchdog;

static void die_of(int signal_number)
{
	progress_clear();
	process_stop_all();
	(void)signal(signal_number, SIG_DFL);
	(void)raise(signal_number);

	/* Process 1 of a container is immune to its own signals. */
	if (getpid() == 1)
		_exit(128 + signal_number);
}

void handle_signals(void)
{
	struct sigaction fatal = { .sa_handler = die_of };
	struct sigaction hangup = { 0 };

	sigfillset(&fatal.sa_mask);
	(void)sigaction(SIGINT, &fatal, NULL);
	(void)sigaction(SIGTERM, &fatal, NULL);
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as under nohup */
		(void)sigaction(SIGHUP, &fatal, NULL);

	/* These come back as errors, with a cause to report. */
	(void)signal(SIGPIPE, SIG_IGN);
	(void)signal(SIGXFSZ, SIG_IGN);
	(void)signal(SIGCHLD, SIG_DFL);
}

/* A thread, because the one that waits for a dead disk may be beyond the reach of signals. */
static void *watch(void *unused)
{
	struct timespec tick;

	for (int silent = 0; silent < PATIENCE_SECONDS; silent = io_had_heartbeat() ? 0 : silent + 1) {
		(void)clock_gettime(CLOCK_MONOTONIC, &tick);
		tick.tv_sec++;
		if (sem_clockwait(&watchdog.stop, CLOCK_MONOTONIC, &tick) == 0)
			return NULL;
	}
	progress_clear();
	(void)write_all(STDERR_FILENO, watchdog.complaint, strlen(watchdog.complaint));
	_exit(EXIT_FAILED);
}

/* Where no thread can be had, the run goes on unguarded. */
void watchdog_start(const char *directory)
{
	watchdog.complaint =
		format(PROGRAM_NAME ": error: the storage under \"%s\" has not answered for %d seconds\n",
			   printable(directory), PATIENCE_SECONDS);
	(void)sem_init(&watchdog.stop, 0, 0);
	watchdog.running = thread_start(&watchdog.thread, watch, NULL) == 0;
}

void watchdog_stop(void)
{
	if (!watchdog.running)
		return;
	(void)sem_post(&watchdog.stop);
	(void)pthread_join(watchdog.thread, NULL);
	watchdog.running = false;
}
