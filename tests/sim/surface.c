#include "surface.h"

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"

struct surface surface_read(const char *path)
{
	struct strings lines = split(read_text("%s", path), "\r\n");
	struct surface surface = { 0 };

	FOR_EACH(line, lines) {
		struct strings cells = split(*line, ",");

		if (cells.count >= 4 && known(parse_number(cells.items[3])))
			APPEND(surface, (struct surface_row){
								contains(cells.items[0], "write"), parse_number(cells.items[1]),
								parse_number(cells.items[2]), parse_number(cells.items[3]) });
	}
	return surface;
}

/* A table without this kind of I/O or this size lends the nearest that it has. */
static const struct surface_row *nearest_series(const struct surface *surface, bool write,
												double bytes)
{
	const struct surface_row *best = surface->items;

	FOR_EACH(row, *surface)
		if ((row->write != write) * 100 + fabs(log(row->bytes / bytes)) <
			(best->write != write) * 100 + fabs(log(best->bytes / bytes)))
			best = row;
	return best;
}

double surface_rate(const struct surface *surface, bool write, double bytes, double depth)
{
	const struct surface_row *series = nearest_series(surface, write, bytes);
	const struct surface_row *below = NULL;
	const struct surface_row *above = NULL;

	FOR_EACH(row, *surface) {
		if (row->write != series->write || row->bytes != series->bytes)
			continue;
		if (row->depth <= depth && (!below || row->depth > below->depth))
			below = row;
		if (row->depth > depth && (!above || row->depth < above->depth))
			above = row;
	}
	double scale = bytes > 8 * series->bytes ? 8 * series->bytes / bytes : 1;

	/* A table that starts deep is taken to be saturated from half of its first depth. */
	if (!below)
		return above ? scale * above->iops * fmin(1, 2 * depth / above->depth) : UNKNOWN;
	if (!above)
		return scale * below->iops;
	return scale * (below->iops + (above->iops - below->iops) * (depth - below->depth) /
									  (above->depth - below->depth));
}
