#include "report/formats.h"
#include "report/template.h"

const char *describe_volume(const struct volume *volume)
{
	const struct filesystem *filesystem = &volume->filesystem;
	const struct device *device = volume->device;

	return format("%s: %s at %s%s", text_or(volume->directory, "unknown"),
				  text_or(filesystem->type, "a filesystem"),
				  text_or(filesystem->mount_point, "an unknown place"),
				  device ? format(", on %s (%s)",
								  text_or(device->label, text_or(device->name, "a device")),
								  text_or(device->kind, "unknown"))
						 : "");
}

static const char *describe_server(const struct server *server)
{
	if (!known(server->major))
		return format("none was found, so only what suits versions %d to %d is set", OLDEST_MAJOR,
					  NEWEST_MAJOR);
	const char *version = server->bindir
							  ? format("%g.%g in %s", server->major, server->minor, server->bindir)
							  : format("%g", server->major);
	if (!server_is_supported(server))
		return format("PostgreSQL %s is not supported, so only what suits versions %d to %d is set",
					  version, OLDEST_MAJOR, NEWEST_MAJOR);
	return format("PostgreSQL %s%s", version,
				  server->major >= 19 ? " (untested: advised from its documentation)" : "");
}

static const char *describe_intent(const struct record *record)
{
	const struct intent *intent = &record->intent;

	return format(
		"%s, with %s of data and %s of memory%s%s", workload_names[intent->workload],
		known(intent->data_bytes) ? show_bytes(intent->data_bytes) : "an unknown amount",
		show_bytes(record->machine.memory_bytes),
		known(intent->max_iops) ? format(", at most %s IOPS", show_count(intent->max_iops)) : "",
		known(intent->max_bytes_per_s)
			? format(", at most %s/s", show_bytes(intent->max_bytes_per_s))
			: "");
}

struct lines describe_run(const struct record *record)
{
	const struct run *run = &record->run;
	struct lines lines = { 0 };

	APPEND(lines, (struct line){ "Data", describe_volume(&record->data) });
	if (record->wal)
		APPEND(lines, (struct line){ "WAL", describe_volume(record->wal) });
	if (run->mode == MODE_TOPOLOGY)
		return lines;
	if (known(run->seconds))
		APPEND(lines,
			   (struct line){ "Measured",
							  format("%s, by a %s of %.1f s with %s",
									 text_or(run->started, "at an unknown time"),
									 run->mode == MODE_SMOKE ? "smoke test" : mode_names[run->mode],
									 run->seconds, text_or(run->engine, "an unknown engine")) });
	if (run->mode == MODE_SWEEP)
		return lines;
	APPEND(lines, (struct line){ "Server", describe_server(&record->server) });
	APPEND(lines, (struct line){ "Workload", describe_intent(record) });
	return lines;
}

const char *describe_reads(const struct findings *findings)
{
	struct estimate peak = findings->read_iops_peak;

	return format("%s IOPS (%s-%s) from depth %s; %s at depth 1", show_count(peak.value),
				  show_count(peak.low), show_count(peak.high),
				  show_count(findings->knee_depth.value),
				  show_count(findings->read_iops_single.value));
}

static const char *describe_page_gain(const struct advice *advice)
{
	if (!known(advice->gain_saturated.low) || !known(advice->gain_saturated.high))
		return "";
	return format(" On uncached data, expect a 4 kB build to run %.2f-%.2f times as fast with the "
				  "disk saturated%s. Scans gain nothing.",
				  advice->gain_saturated.low, advice->gain_saturated.high,
				  known(advice->gain_light.high)
					  ? format(", and %.2f-%.2f times at light load", advice->gain_light.low,
							   advice->gain_light.high)
					  : "");
}

struct lines describe_block_sizes(const struct report *report)
{
	const struct advice *advice = report->advice;
	struct lines lines = { 0 };

	APPEND(lines,
		   (struct line){ format("BLCKSZ = %s", show_bytes(advice->blcksz)),
						  format("%s%s", advice->blcksz_reason, describe_page_gain(advice)) });
	APPEND(lines, (struct line){
					  format("XLOG_BLCKSZ = %s", show_bytes(advice->xlog_blcksz)),
					  known(advice->gain_commits.high)
						  ? format("%s Expect a lone client to commit %.2f-%.2f times as often.",
								   advice->xlog_blcksz_reason, advice->gain_commits.low,
								   advice->gain_commits.high)
						  : advice->xlog_blcksz_reason });
	return lines;
}

/* Without --data-size the user chooses, and needs the recipe to do so. */
struct strings build_recipe(const struct report *report)
{
	const struct advice *advice = report->advice;
	double bytes =
		known(report->record->intent.data_bytes) ? advice->blcksz : advice->candidate_blcksz;
	struct builder builder;

	if (bytes == advice->blcksz && !needs_custom_build(report->record, advice))
		return (struct strings){ 0 };
	print_template(
		builder_open(&builder), build_recipe_template,
		(struct binding[]){
			{ "blocksize", format("%g", bytes / KIB) },
			{ "wal_blocksize", format("%g", advice->xlog_blcksz / KIB) },
			{ "small_page_price",
			  bytes < PAGE_BYTES
				  ? " At 4 kB, an index entry is limited to 1,336 bytes instead of 2,704, a table "
					"to 16 TB, and single scans have run up to 40% slower."
				  : "" },
			{ 0 } });
	return split(builder_close(&builder), "\n");
}

const char *describe_interval(const struct field *finding, struct estimate estimate)
{
	return format("%s to %s", finding->show(estimate.low), finding->show(estimate.high));
}

const char *describe_change(const struct difference *difference)
{
	return known(difference->ratio.value) ? format("%+.0f%%", 100 * (difference->ratio.value - 1))
										  : "";
}

const char *describe_saved(const struct comparison *comparison)
{
	return format("%s than %s, as measured %s",
				  comparison->slower > 0 ? "Significantly slower" : "Not significantly slower",
				  text_or(comparison->saved_directory, "the saved record"),
				  text_or(comparison->saved_started, "earlier"));
}

struct lines describe_withheld(const struct advice *advice)
{
	struct lines lines = { 0 };

	FOR_EACH(setting, advice->withheld) {
		const char *name = setting->current ? format("%s (now %s)", setting->name, setting->current)
											: setting->name;
		struct line *line = lines.items;

		while (line && line < lines.items + lines.count && !same(line->text, setting->reason))
			line++;
		if (setting->alternatives.count > 0)
			continue;
		if (line && line < lines.items + lines.count)
			line->label = format("%s, %s", line->label, name);
		else
			APPEND(lines, (struct line){ name, setting->reason });
	}
	return lines;
}
