/* pg-calibrate: the steps of a run, in order. */
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "initdb.h"
#include "load.h"
#include "log.h"
#include "measure.h"
#include "output.h"
#include "stop.h"
#include "target.h"

struct session {
	struct options options;
	struct output result;
	struct output saved;
	struct record record;
	struct record baseline;
	struct volumes destinations; /* of a loaded record */
	struct server server;        /* as found here; a record holds only its description */
	struct new_cluster cluster;
	struct advice advice;
	struct comparison comparison;
	struct report report;
	struct error error;
};

static bool open_outputs(struct session *session)
{
	const struct options *options = &session->options;
	struct output *result = &session->result;
	struct error *error = &session->error;
	bool is_record = same(options->format->name, "json");

	if (!output_open(result, options->output, error) ||
		(options->save && !output_open(&session->saved, options->save, error)))
		return false;
	if (!is_record && (output_is(result, options->save) || output_is(result, options->load)))
		return fail(error, "the output would overwrite the record \"%s\"", options->output);
	if (output_is(&session->saved, options->compare) || output_is(result, options->compare))
		return fail(error, "this run would overwrite \"%s\", which it is compared with",
					options->compare);
	if (session->saved.kind == OUTPUT_STREAM && result->kind == OUTPUT_STREAM &&
		session->saved.fd == result->fd)
		return fail_with_hint(error, "Use --format=json.",
							  "the record and the result cannot share one stream");
	return true;
}

/* Whatever can be refused is refused before any time is spent. */
static bool make_record(struct session *session)
{
	const struct options *options = &session->options;
	struct record *record = &session->record;
	struct error *error = &session->error;

	if (!(options->load ? load_input(options, record, &session->destinations, error)
						: examine(options, record, error)) ||
		(options->compare && !load_record(options->compare, &session->baseline, error)) ||
		(options->compare &&
		 !compare_records(&session->baseline, &session->baseline, &session->comparison, error)) ||
		!choose_target(options, record, error))
		return false;
	session->server = record->server;
	if (options->initdb && !initdb_prepare(options, &session->server, &session->cluster, error))
		return false;
	return options->load || (measure(options, record, error) && record_settle(record, error));
}

static struct report styled(struct report report, int fd)
{
	const char *no_colour = getenv("NO_COLOR");

	report.width = terminal_width(fd);
	report.colour = isatty(fd) && !(no_colour && *no_colour) && !same(getenv("TERM"), "dumb");
	report.unicode = same(nl_langinfo(CODESET), "UTF-8");
	return report;
}

static const char *fragment_of(const struct session *session)
{
	return render(find_format("conf"), &session->report);
}

static bool make_advice(struct session *session)
{
	session->advice = advise(&session->record);
	session->report = (struct report){ .record = &session->record, .advice = &session->advice };
	if (session->options.initdb) {
		initdb_defer_to_user(&session->cluster, &session->advice);
		FOR_EACH(volume, session->destinations)
			advise_of_destination(&session->record, volume, &session->advice);
	}
	if (session->options.compare) {
		if (!compare_records(&session->record, &session->baseline, &session->comparison,
							 &session->error))
			return false;
		session->report.comparison = &session->comparison;
	}
	return server_accepts(&session->server, fragment_of(session), &session->error);
}

/* A text report on the terminal already says all this. */
static void tell_user(const struct session *session, bool has_result)
{
	bool is_text = has_result && same(session->options.format->name, "text") &&
				   session->result.kind == OUTPUT_STREAM;
	struct report report = styled(session->report, STDERR_FILENO);

	if (!is_text && !session->options.quiet)
		print_summary(stderr, &report);
	if (!is_text || !isatty(session->result.fd))
		FOR_EACH(warning, session->advice.warnings)
			log_warning(warning);
}

static const char *fatal_warning(const struct session *session)
{
	FOR_EACH(warning, session->advice.warnings)
		if (has_string(session->options.fail_on, warning->id) ||
			has_string(session->options.fail_on, "any"))
			return warning->id;
	return NULL;
}

static bool create_cluster(struct session *session)
{
	struct strings recipe = build_recipe(&session->report);

	if (needs_custom_build(&session->record, &session->advice)) {
		log_info("another build would suit this disk better; going on with the installed one");
		FOR_EACH(line, recipe)
			log_info("%s", *line);
	}
	return initdb_run(&session->cluster, fragment_of(session), &session->error);
}

/* All is staged first, so that a full disk costs neither a cluster nor an old file. */
static bool deliver(struct session *session, bool has_result, bool has_cluster)
{
	struct report report =
		styled(session->report, session->result.kind == OUTPUT_STREAM ? session->result.fd : -1);
	struct error *error = &session->error;

	return (!session->options.save ||
			output_stage(&session->saved, render(find_format("json"), &report), error)) &&
		   (!has_result ||
			output_stage(&session->result, render(session->options.format, &report), error)) &&
		   (!has_cluster || create_cluster(session)) && output_publish(&session->saved, error) &&
		   (!has_result || output_publish(&session->result, error));
}

static enum exit_status calibrate(struct session *session)
{
	if (!open_outputs(session) || !make_record(session) || !make_advice(session))
		return EXIT_FAILED;

	const char *fatal = fatal_warning(session);
	bool slower = session->comparison.slower > 0;
	tell_user(session, !fatal);
	if (!deliver(session, !fatal, session->options.initdb && !fatal && !slower))
		return EXIT_FAILED;
	if (fatal) {
		fail(&session->error, "stopping on the warning %s, as --fail-on asks", fatal);
		return EXIT_WARNED;
	}
	if (slower && session->options.initdb)
		fail(&session->error,
			 "the storage is slower than the saved record, so no cluster was created");
	return slower ? EXIT_SLOWER : EXIT_OK;
}

static enum exit_status print_information(struct session *session)
{
	const char *text =
		session->options.action == ACTION_HELP ? help_text : PROGRAM_NAME " " PROGRAM_VERSION "\n";
	bool printed = output_open(&session->result, NULL, &session->error) &&
				   output_stage(&session->result, text, &session->error) &&
				   output_publish(&session->result, &session->error);

	return printed ? EXIT_OK : EXIT_FAILED;
}

/* A closed standard descriptor would be given to a scratch file, and our messages with it. */
static void occupy_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && errno == EBADF && open("/dev/null", O_RDONLY) < 0)
			_exit(EXIT_FAILED);
}

int main(int argc, char **argv)
{
	static struct session session;
	enum exit_status status = EXIT_USAGE;

	/* Not LC_NUMERIC: a decimal comma would stop the server. */
	(void)setlocale(LC_CTYPE, "");
	occupy_standard_descriptors();
	handle_signals();
	session.record = empty_record();

	if (options_parse(argc, argv, &session.options, &session.error))
		status = session.options.action == ACTION_RUN ? calibrate(&session)
													  : print_information(&session);
	else if (!session.error.hint)
		session.error.hint = "Try \"" PROGRAM_NAME " --help\" for more information.";
	if (status != EXIT_OK && session.error.message &&
		(status != EXIT_SLOWER || session.options.initdb))
		log_error(&session.error);
	return (int)status;
}
