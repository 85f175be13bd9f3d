/* What the files of this folder share. */
#pragma once

#include "base/text.h"
#include "base/units.h"
#include "report/report.h"

void print_conf(FILE *out, const struct report *report);
void print_sql(FILE *out, const struct report *report);
void print_yaml(FILE *out, const struct report *report);
void print_text(FILE *out, const struct report *report);
void print_json(FILE *out, const struct report *report);
void print_html(FILE *out, const struct report *report);
void print_csv(FILE *out, const struct report *report);

/* describe.c: wording that several formats use. */

struct line {
	const char *label;
	const char *text;
};

struct lines {
	struct line *items;
	size_t count;
};

/* What was measured, how, and for which server. */
struct lines describe_run(const struct record *record);
struct lines describe_block_sizes(const struct report *report);
const char *describe_volume(const struct volume *volume);
const char *describe_reads(const struct findings *findings);
const char *describe_interval(const struct field *finding, struct estimate estimate);
const char *describe_change(const struct difference *difference);
const char *describe_saved(const struct comparison *comparison);

/* Settings that are withheld for one reason, as one line. */
struct lines describe_withheld(const struct advice *advice);

/* tree.c and pivot.c */
void print_device_tree(FILE *out, const struct report *report, const struct volume *volume);
void print_pivots(FILE *out, const struct report *report);

/* curves.c: the points, arranged for charts. */

struct dot {
	double x;
	struct estimate y;
	const struct point *point; /* or NULL */
};

struct curve {
	const char *name;
	struct dot *items;
	size_t count;
};

/* IOPS against requests in flight, and peak IOPS against block size. */
struct curve depth_curve(const struct record *record, enum pattern pattern, double block_bytes);
struct curve size_curve(const struct record *record, enum pattern pattern);

/* Commits a second against the WAL page size. */
struct curve commit_curve(const struct record *record);

/* chart.c */

struct chart {
	const char *title;
	const char *x_label;
	const char *(*show_x)(double x);
	const char *(*show_y)(double y);
	LIST(struct curve) curves;
	double knee; /* an x to mark, or UNKNOWN */
};

/* Prints nothing if no curve has a dot. */
void print_chart(FILE *out, const struct chart *chart);
