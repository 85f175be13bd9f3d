#include <stdlib.h>

#include "report/formats.h"

static int compare_dots(const void *first, const void *second)
{
	const struct dot *a = first;
	const struct dot *b = second;

	if (a->x != b->x)
		return a->x < b->x ? -1 : 1;
	double sure_a = known_or(a->y.low, a->y.value);
	double sure_b = known_or(b->y.low, b->y.value);
	return (sure_a < sure_b) - (sure_a > sure_b);
}

/* In order of x, with the most surely highest of the dots that share one. */
static struct curve upper_envelope(struct curve dots)
{
	struct curve curve = { .name = dots.name };

	if (dots.count > 1)
		qsort(dots.items, dots.count, sizeof *dots.items, compare_dots);
	FOR_EACH(dot, dots)
		if (dot == dots.items || dot->x != dot[-1].x)
			APPEND(curve, *dot);
	return curve;
}

static bool is_plain(const struct point *point, enum pattern pattern)
{
	return point->pattern == pattern && point->hint == HINT_NONE && !(point->raw > 0) &&
		   known(point->iops.value) && point_in_flight(point) >= 1 && point->block_bytes >= 1;
}

struct curve depth_curve(const struct record *record, enum pattern pattern, double block_bytes)
{
	struct curve dots = { .name = show_bytes(block_bytes) };

	FOR_EACH(point, record->points)
		if (is_plain(point, pattern) && point->block_bytes == block_bytes)
			APPEND(dots, (struct dot){ point_in_flight(point), point->iops, point });
	return upper_envelope(dots);
}

struct curve size_curve(const struct record *record, enum pattern pattern)
{
	struct curve dots = { .name = pattern_names[pattern] };

	FOR_EACH(point, record->points)
		if (is_plain(point, pattern))
			APPEND(dots, (struct dot){ point->block_bytes, point->iops, point });
	return upper_envelope(dots);
}

struct curve commit_curve(const struct record *record)
{
	struct estimate base = estimate_invert(record->findings.commit_us, 1e6);
	struct curve dots = { .name = "one client" };

	if (!known(base.value))
		return dots;
	APPEND(dots, (struct dot){ .x = PAGE_BYTES, .y = base });
	for (int i = 0; i < WAL_CANDIDATES; i++)
		if (known(record->findings.commit_ratio[i].value))
			APPEND(dots, (struct dot){
							 .x = wal_candidate_bytes[i],
							 .y = estimate_scale(record->findings.commit_ratio[i], base.value) });
	return upper_envelope(dots);
}
