/* Decides which measurements the rules may rely on. */
#include "advice/rules.h"

/* Below this share of memory, data stays cached; beyond this multiple, most reads miss. */
static const double CACHED_SHARE = 0.75;
static const double FAR_LARGER_FACTOR = 4;

enum scope { EVERYTHING, PEAKS, RATIOS };

static const struct doubt {
	const char *id;
	enum scope scope;
	const char *reason;
} doubts[] = {
	{ "cached-reads", EVERYTHING, "Reads came from a cache, not from the disk." },
	{ "small-sample", EVERYTHING, "The scratch file was too small to stand for a database." },
	{ "background-io", PEAKS, "Other I/O shared the disk, so its peak is not known." },
	{ "noisy", RATIOS, "The disk's speed kept changing." },
	{ "cpu-bound", RATIOS, "The CPU, not the disk, set the pace." },
};

static const char *doubt_of_mode(enum mode mode)
{
	static const char *const reasons[] = {
		[MODE_SMOKE] = "A smoke test is too short to rely on.",
		[MODE_SWEEP] = "A sweep gives a table, not advice.",
		[MODE_TOPOLOGY] = "Nothing was measured.",
	};

	return reasons[mode];
}

static const char *doubt_of_volume(const struct record *record, const struct volume *volume)
{
	return volume_is_in_memory(volume) ? "The storage is memory, not a disk."
									   : doubt_of_mode(record->run.mode);
}

static const char *first_doubt(const struct advice *advice, enum scope scope)
{
	FOR_EACH_IN_ARRAY(doubt, doubts)
		if (doubt->scope <= scope && has_warning(advice, doubt->id))
			return doubt->reason;
	return NULL;
}

static struct estimate exactly(double value)
{
	return (struct estimate){ value, value, value };
}

/* `ratio` is for 4 kB against the 8 kB `peak`, before the caps. */
static struct estimate capped_ratio(struct estimate ratio, double peak, const struct intent *intent)
{
	double limit = fmin(intent->max_iops, intent->max_bytes_per_s / PAGE_BYTES);
	double limit_4k = fmin(intent->max_iops, 2 * intent->max_bytes_per_s / PAGE_BYTES);

	/* A limit may take away a measured gain, but is no evidence of one. */
	return estimate_cap(ratio, exactly(limit_4k / fmin(peak, limit)));
}

static struct findings within_limits(struct findings findings, const struct intent *intent)
{
	struct estimate iops = exactly(fmin(intent->max_iops, intent->max_bytes_per_s / PAGE_BYTES));
	struct estimate rate = exactly(intent->max_bytes_per_s / MIB);

	findings.read_ratio_4k =
		capped_ratio(findings.read_ratio_4k, findings.read_iops_peak.value, intent);
	findings.write_ratio_4k =
		capped_ratio(findings.write_ratio_4k, findings.write_iops_peak.value, intent);
	if (iops.value < findings.read_iops_peak.value)
		findings.knee_depth = estimate_cap(findings.knee_depth,
										   exactly(iops.value / findings.read_iops_single.value));
	findings.read_iops_single = estimate_cap(findings.read_iops_single, iops);
	findings.read_iops_peak = estimate_cap(findings.read_iops_peak, iops);
	findings.write_iops_peak = estimate_cap(findings.write_iops_peak, iops);
	findings.stream_mib_per_s = estimate_cap(findings.stream_mib_per_s, rate);
	findings.buffered_mib_per_s = estimate_cap(findings.buffered_mib_per_s, rate);
	findings.wal_mib_per_s = estimate_cap(findings.wal_mib_per_s, rate);
	return findings;
}

struct facts gather_facts(const struct record *record, const struct advice *of_data,
						  const struct advice *of_wal)
{
	double memories = record->intent.data_bytes / record->machine.memory_bytes;
	struct facts facts = {
		.record = record,
		.findings = within_limits(record->findings, &record->intent),
		.doubt = text_or(doubt_of_volume(record, &record->data), first_doubt(of_data, EVERYTHING)),
		.data = !known(memories)               ? DATA_UNKNOWN
				: memories <= CACHED_SHARE     ? DATA_CACHED
				: memories < FAR_LARGER_FACTOR ? DATA_LARGER
											   : DATA_FAR_LARGER,
		.major = server_is_supported(&record->server) ? record->server.major : UNKNOWN,
	};
	const struct findings *findings = &facts.findings;

	if (!facts.doubt &&
		!(findings->read_iops_single.value > 0 && findings->read_iops_peak.value > 0))
		facts.doubt = "The record has no read rates.";
	facts.peak_doubt = text_or(facts.doubt, first_doubt(of_data, PEAKS));
	facts.ratio_doubt = text_or(facts.doubt, first_doubt(of_data, RATIOS));
	facts.place_doubt = doubt_of_volume(record, wal_volume(record));
	facts.wal_doubt = text_or(facts.place_doubt, first_doubt(of_wal, PEAKS));
	if (volumes_share_device(&record->data, wal_volume(record)))
		facts.wal_doubt = text_or(facts.wal_doubt, first_doubt(of_data, PEAKS));
	return facts;
}
