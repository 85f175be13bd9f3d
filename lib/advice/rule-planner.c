/* random_page_cost. docs/rules.md has the evidence. */
#include "advice/rules.h"

static const double DEFAULT_COST = 4;

/* Nearer 1, the planner gives up bitmap scans, which are the only ones that prefetch. */
static const double CACHED_COST = 1.5;

static const double cost_steps[] = { 1.5, 2, 4, 8, 16, 0 };

/*
 * What a scattered page costs a bitmap scan, in sequential pages, giving prefetching every chance.
 */
static double bitmap_ratio(const struct facts *facts, double index_ratio)
{
	double prefetched = scan_pages_per_s(at_least(facts->findings.buffered_mib_per_s)) /
						at_most(facts->findings.read_iops_peak);
	bool harmful = prefetch_loss(&facts->findings, at_least, at_most) > MAX_PREFETCH_LOSS;

	return facts->major < ASYNC_MAJOR && harmful ? index_ratio : prefetched;
}

/*
 * One number prices cached pages, cold index scans and prefetched bitmap scans. The square root of
 * the cold ratio has about the least regret between the first two; the third caps it.
 */
static double cold_cost(const struct facts *facts)
{
	const struct findings *findings = &facts->findings;
	double least = scan_pages_per_s(at_least(findings->buffered_mib_per_s)) /
				   at_most(findings->read_iops_single);
	double most = scan_pages_per_s(at_most(findings->buffered_mib_per_s)) /
				  at_least(findings->read_iops_single);

	if (most < DEFAULT_COST)
		return nearest_step(most, cost_steps);
	return nearest_step(fmax(fmin(sqrt(least), bitmap_ratio(facts, least)), DEFAULT_COST),
						cost_steps);
}

struct setting random_page_cost(const struct facts *facts)
{
	const struct findings *findings = &facts->findings;

	if (facts->peak_doubt || !(findings->buffered_mib_per_s.value > 0))
		return withhold(text_or(facts->peak_doubt, "The record has no sequential rate."));
	const char *ratio = show_count(round_significant(
		scan_pages_per_s(findings->buffered_mib_per_s.value) / findings->read_iops_single.value,
		2));
	struct setting setting = { .evidence =
								   format("a cold random page costs %s sequential ones", ratio) };
	double cold = cold_cost(facts);
	double cost = facts->data == DATA_FAR_LARGER ? cold : fmin(cold, DEFAULT_COST);

	if (facts->data == DATA_CACHED) {
		cost = CACHED_COST;
		setting.reason =
			"The data fits in memory, where a random page costs little more than a sequential one.";
		setting.evidence =
			format("%s of data, %s of memory", show_bytes(facts->record->intent.data_bytes),
				   show_bytes(facts->record->machine.memory_bytes));
	} else if (facts->data == DATA_UNKNOWN) {
		setting.reason = format("A cold random page costs %s sequential ones, a cached one about "
								"1. Give --data-size to have this weighed.",
								ratio);
		APPEND(setting.alternatives,
			   format("random_page_cost = %g  # if the data fits in memory", CACHED_COST));
		APPEND(setting.alternatives, format("random_page_cost = %g  # if it is far larger", cold));
	} else {
		setting.reason = format("%sA cold random page costs %s sequential ones, but cached and "
								"prefetched pages cost far less.",
								cost == DEFAULT_COST ? "The default is right. " : "", ratio);
	}
	if (cost != DEFAULT_COST)
		setting.value = format("%g", cost);
	else if (facts->data != DATA_UNKNOWN)
		setting.right_default = format("%g", cost);
	return setting;
}
