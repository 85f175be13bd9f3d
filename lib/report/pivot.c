/* A sweep as tables of IOPS: a row for each depth, a column for each block size. */
#include <stdlib.h>

#include "report/table.h"

enum { MAX_COLUMNS = 8, CELL_WIDTH = 14 };

/* The first four keys choose the table. */
enum { TABLE_KEYS = 4, ROW_KEYS = 5, ALL_KEYS = 6 };

static int compare_keys(const struct point *a, const struct point *b, int keys)
{
	const double pairs[ALL_KEYS][2] = {
		{ a->pattern, b->pattern }, { a->jobs, b->jobs },   { a->hint, b->hint },
		{ a->raw > 0, b->raw > 0 }, { a->depth, b->depth }, { a->block_bytes, b->block_bytes },
	};

	for (int i = 0; i < keys; i++)
		if (known_or(pairs[i][0], 0) != known_or(pairs[i][1], 0))
			return known_or(pairs[i][0], 0) < known_or(pairs[i][1], 0) ? -1 : 1;
	return 0;
}

static int compare_points(const void *a, const void *b)
{
	return compare_keys(a, b, ALL_KEYS);
}

/* The points from `first` on that share its leading keys. */
static struct points group_at(struct points points, struct point *first, int keys)
{
	struct points group = { first, 1 };

	while (first + group.count < points.items + points.count &&
		   compare_keys(first, first + group.count, keys) == 0)
		group.count++;
	return group;
}

/*
 * Beside a raw rate stands what the filesystem takes off it; beside any other, its margin of error.
 */
static const char *cell_text(struct points all, const struct point *point)
{
	struct point key = *point;

	key.raw = 0;
	const struct point *filed =
		point->raw > 0 ? bsearch(&key, all.items, all.count, sizeof key, compare_points) : NULL;
	double percent = 100 * (filed ? filed->iops.value / point->iops.value - 1
								  : point->iops.high / point->iops.value - 1);
	if (!known(percent))
		return show_count(point->iops.value);
	return format(filed ? "%s %+3.0f%%" : "%s ~%2.0f%%", show_count(point->iops.value), percent);
}

struct band {
	double sizes[MAX_COLUMNS];
	size_t count;
};

/* As many block sizes above `floor` as fit side by side. */
static struct band next_band(struct points group, double floor, int width)
{
	struct band band = { 0 };

	while ((double)band.count < clamp((width - 6) / (double)CELL_WIDTH - 0.99, 1, MAX_COLUMNS)) {
		double next = INFINITY;

		FOR_EACH(point, group)
			if (point->block_bytes > floor)
				next = fmin(next, point->block_bytes);
		if (!known(next))
			break;
		band.sizes[band.count++] = floor = next;
	}
	return band;
}

static void print_band(FILE *out, const struct report *report, struct points all,
					   struct points group, const struct band *band)
{
	CLEANUP(scols_unref_table) struct libscols_table *table = table_new(report);

	table_add_column(table, "DEPTH", SCOLS_FL_RIGHT);
	for (size_t i = 0; i < band->count; i++)
		table_add_column(table, show_bytes(band->sizes[i]), SCOLS_FL_RIGHT);
	for (struct point *first = group.items; first < group.items + group.count;) {
		struct points row = group_at(group, first, ROW_KEYS);
		const char *cells[MAX_COLUMNS + 1] = { format("%g", first->depth) };

		FOR_EACH(point, row)
			for (size_t i = 0; i < band->count; i++)
				if (point->block_bytes == band->sizes[i])
					cells[i + 1] = cell_text(all, point);
		table_add_row(table, NULL, cells);
		first += row.count;
	}
	table_print(out, table);
}

static void print_group(FILE *out, const struct report *report, struct points all,
						struct points group)
{
	const struct point *first = group.items;
	struct band band = next_band(group, 0, report->width);

	fputc('\n', out);
	print_wrapped(
		out, "", "",
		format("%s, %g %s%s: %s", pattern_names[first->pattern], known_or(first->jobs, 1),
			   first->jobs > 1 ? "jobs" : "job",
			   first->hint != HINT_NONE ? format(", write hint %s", write_hint_names[first->hint])
										: "",
			   first->raw > 0 ? "IOPS on the raw device, and the change through the filesystem"
							  : "IOPS, and the 95% margin of error"),
		report->width);

	/* A sweep has at most six sizes; only an edited record could go on for long. */
	for (int bands = 0; band.count > 0 && bands < MAX_COLUMNS; bands++) {
		print_band(out, report, all, group, &band);
		band = next_band(group, band.sizes[band.count - 1], report->width);
	}
}

void print_pivots(FILE *out, const struct report *report)
{
	struct points all = { 0 };

	FOR_EACH(point, report->record->points)
		APPEND(all, *point);
	if (all.count == 0)
		return;
	qsort(all.items, all.count, sizeof *all.items, compare_points);
	for (struct point *first = all.items; first < all.items + all.count;) {
		struct points group = group_at(all, first, TABLE_KEYS);

		print_group(out, report, all, group);
		first += group.count;
	}
}
