#include "base/process.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/file.h"

enum { MAX_CHILDREN = 8, STACK_BYTES = 256 * 1024 };

static volatile sig_atomic_t children[MAX_CHILDREN];

static void replace_child(pid_t old, pid_t replacement)
{
	FOR_EACH_IN_ARRAY(child, children)
		if (*child == old) {
			*child = replacement;
			return;
		}
}

sigset_t block_signals(void)
{
	sigset_t all;
	sigset_t before;

	sigfillset(&all);
	(void)pthread_sigmask(SIG_BLOCK, &all, &before);
	return before;
}

/* A signal between the fork and the entry in the list would leave the child behind. */
static pid_t fork_and_list(void)
{
	CLEANUP(restore_signals) sigset_t before = block_signals();
	pid_t pid = fork();

	if (pid > 0)
		replace_child(0, pid);
	else if (pid == 0)
		FOR_EACH_IN_ARRAY(sibling, children)
			*sibling = 0;
	return pid;
}

static _Noreturn void become(const char **argv, pid_t parent, int input, int output)
{
	if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent)
		_exit(EXIT_FAILURE);
	(void)signal(SIGPIPE, SIG_DFL);
	(void)signal(SIGXFSZ, SIG_DFL);
	if (output != STDERR_FILENO)
		(void)setenv("LC_ALL", "C", 1);
	if ((input < 0 || dup2(input, STDIN_FILENO) >= 0) && dup2(output, STDOUT_FILENO) >= 0 &&
		dup2(output, STDERR_FILENO) >= 0)
		execv(argv[0], (char *const *)argv);
	dprintf(output, "could not execute the program: %m\n");
	_exit(EXIT_FAILURE);
}

bool process_start(struct process *process, struct strings command, int input,
				   enum process_output output, struct error *error)
{
	int ends[2] = { -1, -1 };
	pid_t parent = getpid();

	*process = (struct process){ .program = command.items[0], .pid = -1, .output = -1 };
	if (output == PROCESS_CAPTURED && pipe2(ends, O_CLOEXEC) != 0)
		return fail(error, "could not run \"%s\": %m", process->program);
	CLEANUP(close) int write_end = ends[1];

	APPEND(command, NULL);
	process->pid = fork_and_list();
	if (process->pid == 0)
		become(command.items, parent, input, write_end >= 0 ? write_end : STDERR_FILENO);
	if (process->pid < 0) {
		fail(error, "could not run \"%s\": %m", process->program);
		close_at_scope_end(&ends[0]);
		return false;
	}
	process->output = ends[0];
	return true;
}

bool process_finish(struct process *process, const char **ret_output)
{
	const char *output = "";
	int status = -1;

	if (process->output >= 0) {
		output = read_all(process->output, (size_t)MIB, NULL);
		(void)close(process->output);
	}
	if (TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0)) < 0)
		status = -1;
	replace_child(process->pid, 0);
	*ret_output = text_or(output, "");
	return output && status == 0;
}

void process_stop_all(void)
{
	FOR_EACH_IN_ARRAY(child, children)
		if (*child > 0 && kill(*child, SIGTERM) == 0)
			(void)waitpid(*child, NULL, 0);
}

int thread_start(pthread_t *ret_thread, void *(*body)(void *), void *argument)
{
	pthread_attr_t attributes;
	CLEANUP(restore_signals) sigset_t before = block_signals();

	(void)pthread_attr_init(&attributes);
	(void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
	int result = pthread_create(ret_thread, &attributes, body, argument);
	(void)pthread_attr_destroy(&attributes);
	return result;
}
