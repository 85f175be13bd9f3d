/* The WAL's settings. docs/rules.md has the evidence for each rule. */
#include "advice/rules.h"

static const double SLOW_WAL_MIB_PER_S = 40;
static const double DEFAULT_WAL_BYTES = GIB;
static const double LEAST_WAL_BYTES = 128 * MIB;     /* above the default min_wal_size */
static const double MAX_WAL_BYTES = INT32_MAX * MIB; /* that a server accepts */

/* The limit is soft: slots and stalled archiving pass it. So most of the volume stays free. */
static const double MAX_SHARE_OF_VOLUME = 1.0 / 8;
static const double MAX_SHARE_OF_FREE_SPACE = 1.0 / 4;

struct setting wal_compression(const struct facts *facts)
{
	struct estimate rate = facts->findings.wal_mib_per_s;
	struct setting setting = { .evidence = format("bulk WAL writes reach %s MB/s",
												  show_count(rate.value)) };

	if (facts->wal_doubt || !known(rate.value))
		return withhold(text_or(facts->wal_doubt, "The record has no WAL write rate."));
	if (!(at_most(rate) < SLOW_WAL_MIB_PER_S))
		return withhold(format("It gains speed only below %g MB/s, and %s.", SLOW_WAL_MIB_PER_S,
							   setting.evidence));

	/* 14 has only pglz, whose CPU cost can exceed the gain. */
	if (!(facts->major >= 15 && facts->record->server.has_lz4 > 0)) {
		setting.reason =
			"Write bandwidth is scarce, but this server is not known to have lz4 for the WAL.";
		APPEND(setting.alternatives, "wal_compression = lz4  # from version 15, if built with it");
		return setting;
	}
	setting.value = "lz4";
	setting.reason = "Write bandwidth is scarce, and full-page images are most of the WAL.";
	return setting;
}

struct setting wal_file_reuse(const struct facts *facts)
{
	const struct filesystem *filesystem = &wal_volume(facts->record)->filesystem;

	if (facts->place_doubt)
		return withhold(facts->place_doubt);
	if (!filesystem_copies_on_write(filesystem))
		return withhold("Off suits only copy-on-write filesystems.");
	return (struct setting){
		.value = "off",
		.reason =
			"This filesystem never overwrites a block, so preparing a WAL segment saves nothing.",
		.evidence = format("the WAL is on %s", filesystem->type),
	};
}

static struct setting wal_size_setting(const struct filesystem *filesystem, double bytes,
									   const char *reason)
{
	return (struct setting){
		.value =
			fmod(bytes, GIB) == 0 ? format("%.0fGB", bytes / GIB) : format("%.0fMB", bytes / MIB),
		.reason = reason,
		.evidence = format("%s free of %s", show_bytes(filesystem->free_bytes),
						   show_bytes(filesystem->size_bytes)),
	};
}

struct setting max_wal_size(const struct facts *facts)
{
	static const double wanted[] = {
		[WORKLOAD_MIXED] = 4 * GIB, [WORKLOAD_OLTP] = 8 * GIB, [WORKLOAD_ANALYTICS] = 8 * GIB
	};
	static const char large_enough[] =
		"It is already as large as the volume and the workload call for.";
	const struct filesystem *filesystem = &wal_volume(facts->record)->filesystem;
	double room = fmin(MAX_SHARE_OF_VOLUME * filesystem->size_bytes,
					   MAX_SHARE_OF_FREE_SPACE * filesystem->free_bytes);

	if (facts->place_doubt || !(room > 0))
		return withhold(text_or(facts->place_doubt, "The volume's size is unknown."));

	double bytes =
		clamp(exp2(floor(log2(room))), LEAST_WAL_BYTES, wanted[facts->record->intent.workload]);
	double current = parse_number(current_value(facts->record, "max_wal_size")) * MIB;

	/* A cluster's WAL already has its space. Its size may come from the file that this replaces. */
	if (current >= bytes && current != DEFAULT_WAL_BYTES && current <= MAX_WAL_BYTES)
		return wal_size_setting(filesystem, current, large_enough);
	if (current >= bytes)
		return withhold(large_enough);
	if (bytes <= DEFAULT_WAL_BYTES && filesystem->free_bytes >= 2 * DEFAULT_WAL_BYTES)
		return withhold(format("With %s free, the volume has room for no more than the default.",
							   show_bytes(filesystem->free_bytes)));
	return wal_size_setting(
		filesystem, bytes,
		bytes > DEFAULT_WAL_BYTES
			? "Fewer forced checkpoints mean fewer full-page images. Crash recovery can take "
			  "longer."
			: "The default of 1 GB could fill this volume, which stops the server.");
}
