/* BLCKSZ and XLOG_BLCKSZ. Either needs a custom build, so only a large, certain gain will do. */
#include "advice/rules.h"

static const double CERTAIN_PAGE_RATIO = 1.3;
static const double CERTAIN_COMMIT_RATIO = 1.25;

/*
 * In published runs, data that was cached, or scanned, ran up to a tenth slower or faster at 4 kB.
 */
static const double CPU_EFFECT = 0.1;

/* A server gains less than the disk does: published runs got 1.20-1.38 from ratios of 1.4 to 2. */
static const double LEAST_SHARE_OF_GAIN = 0.3;

static double in_steps(double factor, double (*rounding)(double))
{
	return rounding(factor * 20) / 20;
}

static struct range damped(double low_ratio, double high_ratio)
{
	return (struct range){
		in_steps(fmin(1 - CPU_EFFECT + LEAST_SHARE_OF_GAIN * (low_ratio - 1), low_ratio), floor),
		in_steps(high_ratio + CPU_EFFECT, ceil),
	};
}

static const char *page_verdict(const struct facts *facts, bool pays)
{
	if (!pays)
		return "That is too little, or too uncertain, for a custom build.";
	if (facts->record->intent.workload == WORKLOAD_ANALYTICS)
		return "Scans, which this workload is made of, would not gain.";
	if (facts->data == DATA_UNKNOWN)
		return "So choose 4 kB if the data will be many times larger than memory and keep the disk "
			   "busy, and 8 kB if not; --data-size decides it.";
	if (facts->data != DATA_FAR_LARGER)
		return "But data of this size will mostly be cached, and gains nothing.";
	return "With data far larger than memory, that is worth a custom build.";
}

static void advise_page(const struct facts *facts, struct advice *advice)
{
	const struct findings *findings = &facts->findings;
	struct estimate reads = findings->read_ratio_4k;
	struct estimate writes = findings->write_ratio_4k;

	if (facts->ratio_doubt || !known(reads.low) || !known(writes.low)) {
		advice->blcksz_reason =
			format("Left as it is. %s",
				   text_or(facts->ratio_doubt, "4 kB pages could not be compared here."));
		return;
	}
	bool pays = fmin(reads.low, writes.low) >= CERTAIN_PAGE_RATIO;

	advice->gain_saturated = damped(fmin(reads.low, writes.low), fmax(reads.high, writes.high));
	advice->gain_light = damped(1, findings->read_ratio_4k_single.high);
	advice->blcksz_reason =
		format("At 4 kB the disk does %.2f times the reads and %.2f times the writes. %s",
			   reads.value, writes.value, page_verdict(facts, pays));
	if (!pays || facts->record->intent.workload == WORKLOAD_ANALYTICS)
		return;
	advice->candidate_blcksz = SMALL_PAGE_BYTES;
	if (facts->data == DATA_FAR_LARGER)
		advice->blcksz = SMALL_PAGE_BYTES;
}

static void advise_wal_page(const struct facts *facts, struct advice *advice)
{
	const struct estimate *ratios = facts->findings.commit_ratio;
	const char *doubt =
		text_or(facts->wal_doubt, has_warning(advice, "noisy") ? facts->ratio_doubt : NULL);
	int best = -1;

	if (!doubt && !known(ratios[0].value))
		doubt = "Commits could not be compared.";

	/* Of sizes that commit about as fast, the smallest writes least. */
	for (int i = 0; i < WAL_CANDIDATES && !doubt; i++)
		if (ratios[i].low >= CERTAIN_COMMIT_RATIO &&
			(best < 0 || ratios[i].low > ratios[best].high))
			best = i;
	if (best < 0) {
		advice->xlog_blcksz_reason =
			doubt ? format("Left as it is. %s", doubt)
				  : "Left as it is. No size commits clearly faster than 8 kB.";
		return;
	}
	advice->xlog_blcksz = wal_candidate_bytes[best];
	advice->gain_commits = damped(ratios[best].low, ratios[best].high);
	advice->xlog_blcksz_reason = format(
		"Commits of %s are %.2f times as fast as those of 8 kB%s.", show_bytes(advice->xlog_blcksz),
		ratios[best].value,
		advice->xlog_blcksz > PAGE_BYTES ? ", which fill only part of the disk's own page" : "");
}

/* Below 4 kB, every buffered write has to read first. */
static double kept_bytes(double installed)
{
	return installed >= SMALL_PAGE_BYTES ? installed : PAGE_BYTES;
}

void advise_block_sizes(const struct facts *facts, struct advice *advice)
{
	advice->blcksz = advice->candidate_blcksz = kept_bytes(facts->record->server.block_bytes);
	advice->xlog_blcksz = kept_bytes(facts->record->server.wal_block_bytes);
	advice->gain_saturated = advice->gain_light = advice->gain_commits =
		(struct range){ UNKNOWN, UNKNOWN };
	advise_page(facts, advice);
	advise_wal_page(facts, advice);
}

bool needs_custom_build(const struct record *record, const struct advice *advice)
{
	return advice->blcksz != installed_bytes(record->server.block_bytes) ||
		   advice->xlog_blcksz != installed_bytes(record->server.wal_block_bytes);
}
