/* Everything that goes to stderr, in the form of PostgreSQL's own programs. */
#pragma once

#include "advice/advice.h"

#define PROGRAM_NAME "pg-calibrate"

enum exit_status { EXIT_OK, EXIT_FAILED, EXIT_USAGE, EXIT_SLOWER, EXIT_WARNED };

void log_error(const struct error *error);
void log_warning(const struct warning *warning);
PRINTF_LIKE(1) void log_info(const char *pattern, ...);

/* A bar on the last line, if stderr is a terminal. */
void progress_show(double fraction, const char *activity);

/* Safe in a signal handler. */
void progress_clear(void);

/* The columns of the terminal on `fd`, or else of $COLUMNS. */
int terminal_width(int fd);
