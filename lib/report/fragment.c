/* The formats that a server takes: conf, sql and yaml. All outside text goes into comments. */
#include "report/formats.h"
#include "report/template.h"

enum { WIDTH = 79 };

struct dialect {
	const char *source;
	const char *comment;
	const char *before_name;
	const char *before_value;
	const char *after_value;
	const char *when_empty;
	bool shows_alternatives; /* which are written in the syntax of postgresql.conf */
};

struct page {
	FILE *out;
	const struct report *report;
	const struct dialect *dialect;
};

static void comment(const struct page *page, const char *lead, size_t indent, const char *text)
{
	const char *mark = page->dialect->comment;

	print_wrapped(page->out, format("%s %s", mark, lead), format("%s %*s", mark, (int)indent, ""),
				  text, WIDTH);
}

static void blank_comment(const struct page *page)
{
	fprintf(page->out, "%s\n", page->dialect->comment);
}

static void labelled(const struct page *page, const char *label, const char *text)
{
	const int indent = 10;

	comment(page, format("%-*s", indent, format("%s:", label)), (size_t)indent, text);
}

static void print_measurements(const struct page *page)
{
	const struct findings *findings = &page->report->record->findings;
	const struct comparison *comparison = page->report->comparison;

	if (known(findings->read_iops_peak.value)) {
		labelled(page, "Reads", describe_reads(findings));
		labelled(page, "Commits", format("%s each", show_microseconds(findings->commit_us.value)));
	}
	if (comparison)
		labelled(page, "Compared", describe_saved(comparison));
}

static void print_header(const struct page *page)
{
	struct lines run = describe_run(page->report->record);
	struct lines sizes = describe_block_sizes(page->report);
	struct strings recipe = build_recipe(page->report);

	FOR_EACH(line, run)
		labelled(page, line->label, line->text);
	print_measurements(page);
	comment(page, "", 0, "Make this file again after a major upgrade, which can remove a setting.");
	FOR_EACH(line, sizes) {
		blank_comment(page);
		comment(page, "", 0, line->label);
		comment(page, "  ", 2, line->text);
	}
	if (recipe.count > 0)
		blank_comment(page);
	FOR_EACH(line, recipe)
		comment(page, "", 0, *line);
	FOR_EACH(warning, page->report->advice->warnings) {
		blank_comment(page);
		comment(page, "", 2, format("Warning (%s): %s", warning->id, warning->message));
	}
}

static void print_alternatives(const struct page *page, const struct setting *setting)
{
	FOR_EACH(line, setting->alternatives)
		fprintf(page->out, "%s%s%s\n", page->dialect->comment,
				page->dialect->shows_alternatives ? "" : "   ", *line);
}

static void print_settings(const struct page *page)
{
	const struct dialect *dialect = page->dialect;
	const struct settings *settings = &page->report->advice->settings;

	FOR_EACH(setting, *settings) {
		fputc('\n', page->out);
		comment(page, "", 0,
				format("%s%s", setting->reason,
					   setting->current ? format(" It is now %s.", setting->current) : ""));
		fprintf(page->out, "%s%s%s%s%s  %s %s\n", dialect->before_name, setting->name,
				dialect->before_value, setting->value, dialect->after_value, dialect->comment,
				printable(setting->evidence));
		print_alternatives(page, setting);
	}
	if (settings->count == 0)
		fputs(dialect->when_empty, page->out);
}

static void print_withheld(const struct page *page)
{
	struct lines lines = describe_withheld(page->report->advice);

	FOR_EACH(setting, page->report->advice->withheld)
		if (setting->alternatives.count > 0) {
			fputc('\n', page->out);
			comment(page, "", 0,
					format("%s is left %s. %s", setting->name,
						   setting->current ? format("at %s", setting->current) : "alone",
						   setting->reason));
			print_alternatives(page, setting);
		}
	fputc('\n', page->out);
	comment(page, "", 0, "Left alone:");
	FOR_EACH(line, lines)
		comment(page, "- ", 2, format("%s: %s", line->label, line->text));
}

static const char *section(const struct report *report, const struct dialect *dialect,
						   void (*print)(const struct page *page))
{
	struct builder builder;

	print(&(struct page){ builder_open(&builder), report, dialect });
	return builder_close(&builder);
}

static const char *restart_remark(const struct advice *advice)
{
	struct strings names = { 0 };

	FOR_EACH(setting, advice->settings)
		if (setting->needs_restart > 0)
			APPEND(names, setting->name);
	return names.count > 0 ? format("Then restart the server, for %s.", join(names, ", "))
						   : "A reload is enough: none of these settings needs a restart.";
}

static void print_dialect(FILE *out, const struct report *report, const struct dialect *dialect)
{
	print_template(out, dialect->source,
				   (struct binding[]){ { "version", PROGRAM_VERSION },
									   { "header", section(report, dialect, print_header) },
									   { "settings", section(report, dialect, print_settings) },
									   { "withheld", section(report, dialect, print_withheld) },
									   { "restart", restart_remark(report->advice) },
									   { 0 } });
}

void print_conf(FILE *out, const struct report *report)
{
	print_dialect(out, report,
				  &(struct dialect){ fragment_template, "#", "", " = ", "", "", true });
}

void print_sql(FILE *out, const struct report *report)
{
	print_dialect(out, report,
				  &(struct dialect){ alter_system_template, "--", "ALTER SYSTEM SET ", " = '", "';",
									 "", false });
}

void print_yaml(FILE *out, const struct report *report)
{
	print_dialect(out, report,
				  &(struct dialect){ parameters_template, "#", "", ": \"", "\"", "\n{}\n", false });
}
