/* One self-contained page, with no script. All text passes through escaped(). */
#include "report/formats.h"
#include "report/template.h"

static const char *entities(const char *text)
{
	static const char *const pairs[][2] = {
		{ "&", "&amp;" }, { "<", "&lt;" }, { ">", "&gt;" }, { "\"", "&quot;" }, { "'", "&#39;" },
	};

	FOR_EACH_IN_ARRAY(pair, pairs)
		text = replace_all(text, (*pair)[0], (*pair)[1]);
	return text;
}

static const char *escaped(const char *text)
{
	return entities(printable(text_or(text, "")));
}

static void print_lines(FILE *out, struct lines lines)
{
	fputs("<dl>\n", out);
	FOR_EACH(line, lines)
		fprintf(out, "<dt>%s</dt><dd>%s</dd>\n", escaped(line->label), escaped(line->text));
	fputs("</dl>\n", out);
}

static void print_warnings(FILE *out, const struct advice *advice)
{
	if (advice->warnings.count > 0)
		fputs("<h2>Warnings</h2>\n", out);
	FOR_EACH(warning, advice->warnings) {
		fprintf(out, "<div class=\"warning\"><p><b>%s</b> %s</p><p class=\"soft\">%s%s</p>",
				escaped(warning->id), escaped(warning->message), escaped(warning->hint),
				warning->destroys_data > 0 ? " <strong>This destroys the data on it.</strong>"
										   : "");
		if (warning->command)
			fprintf(out, "<pre>%s</pre>", escaped(warning->command));
		fputs("</div>\n", out);
	}
}

static void print_settings(FILE *out, const struct settings *settings)
{
	FOR_EACH(setting, *settings)
		fprintf(out, "<tr><td><code>%s</code></td><td>%s%s</td><td>%s%s</td></tr>\n",
				escaped(setting->name),
				setting->value ? format("<b>%s</b>", escaped(setting->value)) : "unchanged",
				setting->current ? format(" (now %s)", escaped(setting->current)) : "",
				escaped(setting->reason),
				setting->value
					? format(" <span class=\"soft\">(%s)</span>", escaped(setting->evidence))
					: "");
}

static void print_advice(FILE *out, const struct report *report)
{
	static const char head[] = "<table><tr><th>Setting</th><th>Value</th><th>Why</th></tr>\n";
	struct lines sizes = describe_block_sizes(report);
	struct strings recipe = build_recipe(report);

	fputs("<h2>Advice</h2>\n", out);
	FOR_EACH(line, sizes)
		fprintf(out, "<p><b>%s.</b> %s</p>\n", escaped(line->label), escaped(line->text));
	FOR_EACH(line, recipe)
		fprintf(out, starts_with(*line, " ") ? "<pre>%s</pre>\n" : "<p>%s</p>\n",
				escaped(trimmed(*line)));
	if (report->advice->settings.count > 0) {
		fputs(head, out);
		print_settings(out, &report->advice->settings);
		fputs("</table>\n", out);
	}
	fprintf(out, "<details><summary>Settings that are left alone</summary>\n%s", head);
	print_settings(out, &report->advice->withheld);
	fputs("</table></details>\n", out);
}

static void print_comparison_table(FILE *out, const struct comparison *comparison)
{
	fprintf(out,
			"<h2>Comparison</h2>\n<p>%s.</p>\n<table><tr><th>Finding</th><th>Saved</th><th>Now</"
			"th><th>Change</th><th>Verdict</th></tr>\n",
			escaped(describe_saved(comparison)));
	FOR_EACH(each, comparison->differences)
		if (each->verdict != VERDICT_UNKNOWN)
			fprintf(
				out,
				"<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td class=\"%s\">%s</td></tr>\n",
				each->field->label, each->field->show(each->saved.value),
				each->field->show(each->now.value), describe_change(each),
				verdict_names[each->verdict], verdict_names[each->verdict]);
	fputs("</table>\n", out);
}

static void add_curve(struct chart *chart, struct curve curve)
{
	if (curve.count > 0)
		APPEND(chart->curves, curve);
}

static struct curve latency_curve(struct curve rates, bool tail)
{
	struct curve curve = { .name = tail ? "p99" : "median" };

	FOR_EACH(dot, rates) {
		double latency = tail ? dot->point->latency_us.p99 : dot->point->latency_us.p50;

		if (latency > 0)
			APPEND(curve, (struct dot){ dot->x, { latency, latency, latency }, dot->point });
	}
	return curve;
}

static void print_depth_charts(FILE *out, const struct record *record, enum pattern pattern)
{
	double knee = pattern == PATTERN_RANDREAD ? record->findings.knee_depth.value : UNKNOWN;
	struct chart rates = { format("IOPS against depth: %s", pattern_names[pattern]),
						   "requests in flight", show_count, show_count, .knee = knee };
	struct chart latencies = { format("Latency against depth: %s, 8 kB", pattern_names[pattern]),
							   "requests in flight", show_count, show_microseconds, .knee = knee };
	struct curve pages = depth_curve(record, pattern, PAGE_BYTES);

	/* A search knows other sizes only near their peak. */
	for (unsigned bytes = 1024; bytes <= 4 * PAGE_BYTES; bytes *= 2)
		if (bytes == PAGE_BYTES || record->run.mode == MODE_SWEEP)
			add_curve(&rates, depth_curve(record, pattern, bytes));
	add_curve(&latencies, latency_curve(pages, false));
	add_curve(&latencies, latency_curve(pages, true));
	print_chart(out, &rates);
	print_chart(out, &latencies);
}

static void print_charts(FILE *out, const struct record *record)
{
	struct chart sizes = { "Peak IOPS against page size", "page size", show_bytes, show_count,
						   .knee = UNKNOWN };
	struct chart commits = { "Commits a second against WAL page size", "WAL page size", show_bytes,
							 show_count, .knee = UNKNOWN };
	bool sweep = record->run.mode == MODE_SWEEP;

	fputs("<h2>Measurements</h2>\n<div class=\"charts\">\n", out);
	for (enum pattern pattern = 0; pattern_names[pattern]; pattern++) {
		if (sweep || pattern == PATTERN_RANDREAD)
			print_depth_charts(out, record, pattern);
		if (sweep || pattern != PATTERN_READ)
			add_curve(&sizes, size_curve(record, pattern));
	}
	add_curve(&commits, commit_curve(record));
	print_chart(out, &sizes);
	print_chart(out, &commits);
	fputs("</div>\n", out);
}

static void print_findings_table(FILE *out, const struct findings *findings)
{
	fputs("<table><tr><th>Finding</th><th>Value</th><th>95% interval</th></tr>\n", out);
	FOR_EACH_FIELD(field, findings_fields) {
		struct estimate estimate = finding_of(findings, field);

		if (known(estimate.value))
			fprintf(out, "<tr><td>%s</td><td>%s</td><td class=\"soft\">%s</td></tr>\n",
					field->label, field->show(estimate.value), describe_interval(field, estimate));
	}
	fputs("</table>\n", out);
}

/* The terminal's tables, which are already printable. */
static void print_preformatted(FILE *out, const struct report *report)
{
	struct report wide = { .record = report->record, .width = 120, .unicode = true };
	struct builder builder;
	FILE *text = builder_open(&builder);

	print_device_tree(text, &wide, &report->record->data);
	if (report->record->wal)
		print_device_tree(text, &wide, report->record->wal);
	if (report->record->run.mode == MODE_SWEEP)
		print_pivots(text, &wide);
	fprintf(out, "<h2>Storage</h2>\n<pre>%s</pre>\n", entities(builder_close(&builder)));
}

static void print_body(FILE *out, const struct report *report)
{
	const struct record *record = report->record;

	print_lines(out, describe_run(record));
	print_warnings(out, report->advice);
	if (report->comparison)
		print_comparison_table(out, report->comparison);
	if (gives_advice(record))
		print_advice(out, report);
	if (record->run.mode != MODE_TOPOLOGY)
		print_charts(out, record);
	if (gives_advice(record))
		print_findings_table(out, &record->findings);
	print_preformatted(out, report);
	fputs("<h2>Notes</h2>\n<ul>\n", out);
	FOR_EACH(note, report->advice->notes)
		fprintf(out, "<li>%s</li>\n", escaped(note->message));
	fputs("</ul>", out);
}

void print_html(FILE *out, const struct report *report)
{
	struct builder body;

	print_body(builder_open(&body), report);
	print_template(out, report_template,
				   (struct binding[]){ { "directory", escaped(report->record->data.directory) },
									   { "version", PROGRAM_VERSION },
									   { "body", builder_close(&body) },
									   { 0 } });
}
