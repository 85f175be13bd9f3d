/* The report for a terminal, and the summary on stderr. */
#include "report/table.h"

enum { LABEL_WIDTH = 10, MAX_BAR = 40 };

static const char *painted(const struct report *report, const char *code, const char *text)
{
	return report->colour ? format("\033[%sm%s\033[0m", code, text) : text;
}

static void print_heading(FILE *out, const struct report *report, const char *heading)
{
	fprintf(out, "\n%s\n", painted(report, "1", heading));
}

static void print_indented(FILE *out, const struct report *report, int indent, const char *text)
{
	const char *spaces = format("%*s", indent, "");

	print_wrapped(out, spaces, spaces, text, report->width);
}

static void print_labelled(FILE *out, const struct report *report, const char *label,
						   const char *text)
{
	print_wrapped(out, format("%-*s", LABEL_WIDTH, format("%s:", label)),
				  format("%*s", LABEL_WIDTH, ""), text, report->width);
}

static void print_findings(FILE *out, const struct report *report)
{
	CLEANUP(scols_unref_table) struct libscols_table *table = table_new(report);

	table_add_column(table, "FINDING", SCOLS_FL_WRAP);
	table_add_column(table, "VALUE", SCOLS_FL_RIGHT);
	table_add_column(table, "95% INTERVAL", SCOLS_FL_WRAP);
	FOR_EACH_FIELD(field, findings_fields) {
		struct estimate estimate = finding_of(&report->record->findings, field);

		if (known(estimate.value))
			table_add_row(table, NULL,
						  (const char *[]){ field->label, field->show(estimate.value),
											describe_interval(field, estimate) });
	}
	table_print(out, table);
}

static void print_comparison(FILE *out, const struct report *report)
{
	CLEANUP(scols_unref_table) struct libscols_table *table = table_new(report);

	table_add_column(table, "FINDING", SCOLS_FL_WRAP);
	table_add_column(table, "SAVED", SCOLS_FL_RIGHT);
	table_add_column(table, "NOW", SCOLS_FL_RIGHT);
	table_add_column(table, "CHANGE", 0);
	FOR_EACH(each, report->comparison->differences)
		if (each->verdict != VERDICT_UNKNOWN)
			table_add_row(table, NULL,
						  (const char *[]){ each->field->label,
											each->field->show(each->saved.value),
											each->field->show(each->now.value),
											format("%4s %s", describe_change(each),
												   each->verdict == VERDICT_NOISE
													   ? "noise"
													   : verdict_names[each->verdict]) });
	table_print(out, table);
	print_indented(out, report, 0, format("%s.", describe_saved(report->comparison)));
}

static void print_bars(FILE *out, const struct report *report, const char *heading,
					   struct curve curve, const char *(*show_x)(double x))
{
	double room = clamp(report->width - 32, 4, MAX_BAR);
	double top = 0;

	if (curve.count == 0)
		return;
	print_heading(out, report, heading);
	FOR_EACH(dot, curve)
		top = fmax(top, dot->y.value);
	FOR_EACH(dot, curve) {
		int length = (int)clamp(round(room * dot->y.value / top), 0, room);
		const char *bar = replace_all(format("%*s", length, ""), " ", report->unicode ? "▇" : "#");

		fprintf(out, "%6s %s%*s %9s", show_x(dot->x), painted(report, "36", bar),
				(int)room - length, "", show_count(dot->y.value));
		if (dot->point && known(dot->point->latency_us.p99))
			fprintf(out, "  p99 %s", show_microseconds(dot->point->latency_us.p99));
		fputc('\n', out);
	}
}

static void print_measurements(FILE *out, const struct report *report)
{
	const struct record *record = report->record;

	print_heading(out, report, "Findings");
	print_findings(out, report);
	print_bars(out, report, "Random 8 kB reads by depth",
			   depth_curve(record, PATTERN_RANDREAD, PAGE_BYTES), show_count);
	print_bars(out, report, "Peak reads by page size", size_curve(record, PATTERN_RANDREAD),
			   show_bytes);
	print_bars(out, report, "Commits by WAL page size", commit_curve(record), show_bytes);
}

static void print_setting(FILE *out, const struct report *report, const struct setting *setting)
{
	const char *value = setting->value ? format(" = %s", setting->value) : " is left alone";

	fprintf(out, "%s%s\n",
			painted(report, setting->value ? "32" : "0", format("%s%s", setting->name, value)),
			setting->current ? format(" (now %s)", printable(setting->current)) : "");
	print_indented(out, report, 4,
				   setting->value ? format("%s (%s)", setting->reason, setting->evidence)
								  : setting->reason);
	FOR_EACH(line, setting->alternatives)
		print_indented(out, report, 4, *line);
}

static void print_advice(FILE *out, const struct report *report)
{
	struct lines sizes = describe_block_sizes(report);
	struct lines withheld = describe_withheld(report->advice);
	struct strings recipe = build_recipe(report);

	print_heading(out, report, "Advice");
	FOR_EACH(line, sizes) {
		fprintf(out, "%s\n", painted(report, "32", line->label));
		print_indented(out, report, 4, line->text);
	}
	FOR_EACH(line, recipe)
		print_indented(out, report, line == recipe.items ? 0 : 4, trimmed(*line));
	FOR_EACH(setting, report->advice->settings)
		print_setting(out, report, setting);
	FOR_EACH(setting, report->advice->withheld)
		if (setting->alternatives.count > 0)
			print_setting(out, report, setting);
	print_heading(out, report, "Left alone");
	FOR_EACH(line, withheld)
		print_wrapped(out, "- ", "  ", format("%s: %s", line->label, line->text), report->width);
}

static void print_warnings(FILE *out, const struct report *report)
{
	print_heading(out, report, "Warnings");
	if (report->advice->warnings.count == 0)
		fputs("None.\n", out);
	FOR_EACH(warning, report->advice->warnings) {
		fprintf(out, "%s\n", painted(report, "1;33", warning->id));
		print_indented(out, report, 4, format("%s %s", warning->message, warning->hint));
		if (warning->destroys_data > 0)
			fprintf(out, "    %s\n", painted(report, "1;31", "This destroys the data on it:"));
		/* Not wrapped, so that it can be pasted. */
		if (warning->command)
			fprintf(out, "        %s\n", printable(warning->command));
	}
}

void print_text(FILE *out, const struct report *report)
{
	const struct record *record = report->record;
	struct lines run = describe_run(record);

	FOR_EACH(line, run)
		print_labelled(out, report, line->label, line->text);
	print_heading(out, report, "Storage");
	print_device_tree(out, report, &record->data);
	if (record->wal) {
		print_heading(out, report, "WAL storage");
		print_device_tree(out, report, record->wal);
	}
	if (record->run.mode == MODE_SWEEP)
		print_pivots(out, report);
	if (report->comparison) {
		print_heading(out, report, "Comparison");
		print_comparison(out, report);
	}
	if (gives_advice(record)) {
		print_measurements(out, report);
		print_advice(out, report);
	}
	print_warnings(out, report);
	print_heading(out, report, "Notes");
	FOR_EACH(note, report->advice->notes)
		print_wrapped(out, "- ", "  ", note->message, report->width);
}

static const char *settings_in_brief(const struct advice *advice)
{
	struct strings settings = { 0 };

	FOR_EACH(setting, advice->settings)
		APPEND(settings, format("%s=%s", setting->name, setting->value));
	return settings.count > 0 ? join(settings, ", ") : "none; PostgreSQL's defaults stay";
}

void print_summary(FILE *out, const struct report *report)
{
	const struct findings *found = &report->record->findings;
	const struct advice *advice = report->advice;
	struct lines lines = describe_run(report->record);

	if (gives_advice(report->record)) {
		APPEND(lines, (struct line){ "Reads", describe_reads(found) });
		APPEND(lines, (struct line){ "Scans", format("%s MB/s for one reader; the disk streams %s",
													 show_count(found->buffered_mib_per_s.value),
													 show_count(found->stream_mib_per_s.value)) });
		APPEND(lines,
			   (struct line){ "Commits", format("%s each, so at most %s a second for one client",
												show_microseconds(found->commit_us.value),
												show_count(1e6 / found->commit_us.value)) });
		APPEND(lines,
			   (struct line){
				   "Pages",
				   format("BLCKSZ %s%s, XLOG_BLCKSZ %s%s", show_bytes(advice->blcksz),
						  advice->candidate_blcksz != advice->blcksz
							  ? " (4 kB for data far larger than memory)"
							  : "",
						  show_bytes(advice->xlog_blcksz),
						  needs_custom_build(report->record, advice) ? ": a custom build" : "") });
		APPEND(lines, (struct line){ "Settings", settings_in_brief(advice) });
	}
	FOR_EACH(line, lines)
		print_labelled(out, report, line->label, line->text);
	if (report->comparison)
		print_comparison(out, report);
}
