/* Child processes, run without a shell, and threads. A child is sent SIGTERM if we die first. */
#pragma once

#include <pthread.h>
#include <signal.h>
#include <sys/types.h>

#include "base/error.h"

struct process {
	const char *program;
	pid_t pid;
	int output; /* a pipe from its stdout and stderr, or -1 */
};

enum process_output {
	PROCESS_CAPTURED, /* in English, for process_finish */
	PROCESS_ON_STDERR,
};

/* `input` becomes its stdin, unless it is -1. */
bool process_start(struct process *process, struct strings command, int input,
				   enum process_output output, struct error *error);

/* Waits for it. Returns whether it succeeded, and always what it printed, if that was captured. */
bool process_finish(struct process *process, const char **ret_output);

/* Ends every child, and waits for it. Safe in a signal handler. */
void process_stop_all(void);

/* Holds back every signal. With CLEANUP(restore_signals), that lasts to the end of the scope. */
sigset_t block_signals(void);

static inline void restore_signals_at_scope_end(const sigset_t *before)
{
	(void)pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* A thread with a small stack, that leaves signals to the main one. Returns 0 or an errno. */
int thread_start(pthread_t *ret_thread, void *(*body)(void *), void *argument);
