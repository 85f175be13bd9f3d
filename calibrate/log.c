#include "log.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"

enum { BAR_WIDTH = 24, DEFAULT_WIDTH = 80 };

static volatile sig_atomic_t progress_is_shown;

static void log_line(const char *level, const char *text)
{
	if (!text)
		return;
	progress_clear();
	fprintf(stderr, PROGRAM_NAME ": %s%s\n", level, printable(text));
}

void log_error(const struct error *error)
{
	log_line("error: ", error->message);
	log_line("detail: ", error->detail);
	log_line("hint: ", error->hint);
}

void log_warning(const struct warning *warning)
{
	log_line("warning: ", format("%s: %s", warning->id, warning->message));
	log_line("hint: ", warning->hint);
	log_line(warning->destroys_data > 0 ? "hint: This destroys the data on it: " : "hint: ",
			 warning->command);
}

void log_info(const char *pattern, ...)
{
	va_list arguments;

	va_start(arguments, pattern);
	log_line("", vformat(pattern, arguments));
	va_end(arguments);
}

int terminal_width(int fd)
{
	struct winsize size;
	double columns = ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0
						 ? size.ws_col
						 : parse_number(getenv("COLUMNS"));

	return (int)clamp(known_or(columns, DEFAULT_WIDTH), 40, 200);
}

void progress_show(double fraction, const char *activity)
{
	static const char full[BAR_WIDTH + 1] = "########################";

	if (!isatty(STDERR_FILENO) || same(getenv("TERM"), "dumb"))
		return;
	progress_is_shown = true;
	fprintf(stderr, "\r[%-*.*s] %.*s\033[K", BAR_WIDTH, (int)(clamp(fraction, 0, 1) * BAR_WIDTH),
			full, terminal_width(STDERR_FILENO) - BAR_WIDTH - 4, activity);
}

void progress_clear(void)
{
	static const char erase[] = "\r\033[K";

	if (progress_is_shown)
		(void)write_all(STDERR_FILENO, erase, sizeof erase - 1);
	progress_is_shown = false;
}
