/* For spreadsheets: the points, or a comparison. No cell holds text from outside. */
#include "report/formats.h"

static void print_number(FILE *out, double number)
{
	if (known(number))
		fprintf(out, ",%.10g", number);
	else
		fputc(',', out);
}

static void print_estimate(FILE *out, struct estimate estimate)
{
	print_number(out, estimate.value);
	print_number(out, estimate.low);
	print_number(out, estimate.high);
}

static void print_differences(FILE *out, const struct comparison *comparison)
{
	fputs("finding,saved,saved_low,saved_high,now,now_low,now_high,ratio,verdict\n", out);
	FOR_EACH(difference, comparison->differences) {
		fputs(difference->finding, out);
		print_estimate(out, difference->saved);
		print_estimate(out, difference->now);
		print_number(out, round_significant(difference->ratio.value, 4));
		fprintf(out, ",%s\n", verdict_names[difference->verdict]);
	}
}

static void print_points(FILE *out, const struct points *points)
{
	fputs(
		"pattern,block_bytes,depth,jobs,write_hint,raw,ios,iops,iops_low,iops_high,p50_us,p99_us\n",
		out);
	FOR_EACH(point, *points) {
		fputs(pattern_names[point->pattern], out);
		print_number(out, point->block_bytes);
		print_number(out, point->depth);
		print_number(out, point->jobs);
		fprintf(out, ",%s,%s", write_hint_names[point->hint], point->raw > 0 ? "true" : "false");
		print_number(out, point->ios);
		print_estimate(out, point->iops);
		print_number(out, point->latency_us.p50);
		print_number(out, point->latency_us.p99);
		fputc('\n', out);
	}
}

void print_csv(FILE *out, const struct report *report)
{
	if (report->comparison)
		print_differences(out, report->comparison);
	else
		print_points(out, &report->record->points);
}
