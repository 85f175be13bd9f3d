/* SVG charts: a logarithmic x axis, a linear y axis from zero, and a whisker for each interval. */
#include "report/formats.h"

enum { WIDTH = 480, HEIGHT = 280, LEFT = 66, RIGHT = 20, TOP = 30, BOTTOM = 42, MAX_X_TICKS = 9 };

/* Okabe and Ito's palette, which colour-blind readers can tell apart. */
static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73",
									   "#cc79a7", "#e69f00", "#56b4e9" };

struct axes {
	double first_power;
	double last_power;
	double y_step;
	double y_top;
};

static struct axes fit_axes(const struct chart *chart)
{
	struct axes axes = { UNKNOWN, UNKNOWN, 0, 0 };
	double top = 1e-3;

	FOR_EACH(curve, chart->curves)
		FOR_EACH(dot, *curve) {
			axes.first_power = fmin(axes.first_power, floor(log2(dot->x)));
			axes.last_power = fmax(axes.last_power, ceil(log2(dot->x)));
			/* One wild interval should not flatten the curve. */
			top = fmax(top, fmin(dot->y.high, 1.3 * dot->y.value));
		}
	axes.last_power += axes.last_power == axes.first_power;
	double decade = pow(10, floor(log10(top / 5)));
	axes.y_step = decade * (top / decade > 25 ? 10 : top / decade > 10 ? 5 : 2);
	axes.y_top = axes.y_step * ceil(top / axes.y_step);
	return axes;
}

static double across(const struct axes *axes, double x)
{
	return LEFT + (WIDTH - LEFT - RIGHT) * (log2(x) - axes->first_power) /
					  (axes->last_power - axes->first_power);
}

static double down(const struct axes *axes, double y)
{
	return HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * clamp(y / axes->y_top, 0, 1);
}

static void print_label(FILE *out, double x, double y, const char *anchor, const char *text)
{
	fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, text);
}

static void print_axes(FILE *out, const struct chart *chart, const struct axes *axes)
{
	int powers = (int)(axes->last_power - axes->first_power);

	for (int i = 0; i <= (int)round(axes->y_top / axes->y_step); i++) {
		double y = down(axes, i * axes->y_step);

		fprintf(out, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>", LEFT, y, WIDTH - RIGHT);
		print_label(out, LEFT - 8, y + 4, "end", i ? chart->show_y(i * axes->y_step) : "0");
	}
	for (int i = 0; i <= powers; i += powers / MAX_X_TICKS + 1) {
		double x = exp2(axes->first_power + i);

		print_label(out, across(axes, x), HEIGHT - BOTTOM + 18, "middle", chart->show_x(x));
	}
	print_label(out, (LEFT + WIDTH - RIGHT) / 2.0, HEIGHT - 6, "middle", chart->x_label);
}

static void print_curve(FILE *out, const struct chart *chart, const struct axes *axes, size_t index)
{
	const struct curve *curve = &chart->curves.items[index];
	const char *colour = colours[index % LENGTH(colours)];
	double legend = LEFT + (double)index * (chart->curves.count > 4 ? 64 : 96);

	fprintf(out,
			"<g stroke=\"%s\" fill=\"%s\"><polyline fill=\"none\" stroke-width=\"2\" points=\"",
			colour, colour);
	FOR_EACH(dot, *curve)
		fprintf(out, "%.1f,%.1f ", across(axes, dot->x), down(axes, dot->y.value));
	fputs("\"/>\n", out);
	FOR_EACH(dot, *curve) {
		double x = across(axes, dot->x);

		if (dot->y.high > dot->y.low)
			fprintf(out, "<path d=\"M%.1f %.1fh8m-4 0V%.1fm-4 0h8\"/>", x - 4,
					down(axes, dot->y.low), down(axes, dot->y.high));
		fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"><title>%s: %s</title></circle>\n",
				x, down(axes, dot->y.value), chart->show_x(dot->x), chart->show_y(dot->y.value));
	}
	fprintf(out, "<circle cx=\"%.1f\" cy=\"12\" r=\"4\"/></g>", legend + 4);
	print_label(out, legend + 13, 16, "start", curve->name);
}

void print_chart(FILE *out, const struct chart *chart)
{
	struct axes axes = fit_axes(chart);

	if (!known(axes.first_power))
		return;
	fprintf(out,
			"<figure><figcaption>%s</figcaption>\n<svg role=\"img\" aria-label=\"%s\" viewBox=\"0 "
			"0 %d %d\">\n",
			chart->title, chart->title, WIDTH, HEIGHT);
	print_axes(out, chart, &axes);
	if (chart->knee >= exp2(axes.first_power) && chart->knee <= exp2(axes.last_power)) {
		double x = across(&axes, chart->knee);
		bool leftwards = x > WIDTH / 2.0;

		fprintf(out, "<path class=\"mark\" d=\"M%.1f %dV%d\"/>", x, TOP, HEIGHT - BOTTOM);
		print_label(out, x + (leftwards ? -5 : 5), TOP + 13, leftwards ? "end" : "start",
					format("knee: %s", show_count(chart->knee)));
	}
	for (size_t i = 0; i < chart->curves.count; i++)
		print_curve(out, chart, &axes, i);
	fputs("</svg></figure>\n", out);
}
