#include "advice/advice.h"
#include "base/pool.h"

/*
 * Intervals cover one run's sampling error. Between runs, an unchanged disk varies this much more.
 */
static const double RUN_TO_RUN_FACTOR = 1.08;

const char *const verdict_names[] = {
	[VERDICT_UNKNOWN] = "unknown", [VERDICT_NOISE] = "within noise", [VERDICT_FASTER] = "faster",
	[VERDICT_SLOWER] = "slower",   [VERDICT_CHANGED] = "changed",    NULL,
};

static enum verdict judge(struct estimate ratio, enum direction direction)
{
	bool higher = ratio.low > RUN_TO_RUN_FACTOR;
	bool lower = ratio.high < 1 / RUN_TO_RUN_FACTOR;

	if (!known(ratio.value))
		return VERDICT_UNKNOWN;
	if (!higher && !lower)
		return VERDICT_NOISE;
	if (direction == NEITHER_BETTER)
		return VERDICT_CHANGED;
	return higher == (direction == HIGHER_BETTER) ? VERDICT_FASTER : VERDICT_SLOWER;
}

bool compare_records(const struct record *now, const struct record *saved,
					 struct comparison *ret_comparison, struct error *error)
{
	struct comparison comparison = { .saved_directory = saved->data.directory,
									 .saved_started = saved->run.started };
	bool comparable = false;

	FOR_EACH_FIELD(field, findings_fields) {
		struct difference difference = { .field = field,
										 .finding = field->key,
										 .saved = finding_of(&saved->findings, field),
										 .now = finding_of(&now->findings, field) };

		difference.ratio = estimate_divide(difference.now, difference.saved);
		difference.verdict = judge(difference.ratio, field->direction);
		comparable |= difference.verdict != VERDICT_UNKNOWN;
		comparison.slower = comparison.slower > 0 || difference.verdict == VERDICT_SLOWER;
		APPEND(comparison.differences, difference);
	}
	if (!comparable || now->run.mode == MODE_SMOKE || saved->run.mode == MODE_SMOKE)
		return fail_with_hint(error,
							  "Records of --smoke, --sweep and --topology cannot be compared.",
							  "the two records have no reliable finding in common");
	*ret_comparison = comparison;
	return true;
}
