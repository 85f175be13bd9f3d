#include "measure.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"
#include "guard.h"
#include "io/disk.h"
#include "log.h"
#include "observer.h"
#include "stop.h"

/* Reserved, not written: it is the distance over which a disk has to seek. */
static const double DEFAULT_SPAN_BYTES = 8 * GIB;
static const double SPAN_BYTES_PER_SECOND = GIB;
static const double SMALL_SPAN_BYTES = 64 * MIB;

static const double SMOKE_SECONDS = 0.6;
static const double TYPICAL_SEARCH_SECONDS = 5;

const char *wal_directory_of(const struct options *options)
{
	if (options->wal_directory || !options->directory || !known(cluster_major(options->directory)))
		return options->wal_directory;

	const char *wal = format("%s/pg_wal", options->directory);
	struct stat status;
	bool elsewhere = lstat(wal, &status) == 0 &&
					 (S_ISLNK(status.st_mode) || !on_one_filesystem(wal, options->directory));
	return elsewhere ? wal : NULL;
}

bool examine(const struct options *options, struct record *record, struct error *error)
{
	char started[32] = "";

	(void)strftime(started, sizeof started, "%FT%TZ", gmtime(&(time_t){ time(NULL) }));
	record->run.mode = options->mode;
	record->run.program_version = PROGRAM_VERSION;
	record->run.started = pool_copy(started);
	record->machine = machine_probe();

	watchdog_start(options->directory);
	const char *wal_directory = wal_directory_of(options);
	record->wal = wal_directory ? pool_alloc(sizeof *record->wal) : NULL;
	bool examined = volume_probe(options->directory, &record->data, error) &&
					(!wal_directory || volume_probe(wal_directory, record->wal, error));
	watchdog_stop();
	return examined;
}

static double span_bytes(const struct options *options, const struct volume *volume)
{
	double wanted = fmax(DEFAULT_SPAN_BYTES, options->seconds * SPAN_BYTES_PER_SECOND);

	/* A scratch file in memory could get a server killed. */
	if (options->mode == MODE_SMOKE || volume_is_in_memory(volume))
		wanted = SMALL_SPAN_BYTES / (options->mode == MODE_SMOKE ? 4 : 2);
	return fmin(wanted, options->max_scratch_bytes);
}

/* These take direct I/O in the device's sectors, and give extents as plain offsets into it. */
static bool maps_plainly(const struct volume *volume)
{
	return volume->device &&
		   (starts_with(volume->filesystem.type, "ext") || same(volume->filesystem.type, "xfs"));
}

/* For kernels and filesystems that do not say what direct I/O needs. */
static unsigned assumed_sector_bytes(const struct volume *volume)
{
	if (same(volume->filesystem.type, "tmpfs"))
		return 512;
	return maps_plainly(volume) && volume->device->logical_block_bytes == 512 ? 512 : 4096;
}

static bool choose_raw_device(const struct volume *volume, struct disk_setup *setup,
							  struct error *error)
{
	if (!maps_plainly(volume))
		return fail(error, "--raw needs ext4 or XFS on a block device, but \"%s\" is on %s",
					volume->measured, text_or(volume->filesystem.type, "an unknown filesystem"));
	setup->raw_device = format("/dev/%s", volume->device->name);
	return true;
}

static struct bench *open_disk(const struct options *options, struct record *record,
							   struct error *error)
{
	const struct volume *data = &record->data;
	struct disk_setup setup = {
		.directory = data->measured,
		.wal_directory = wal_volume(record)->measured,
		.engine = options->engine,
		.max_bytes = (uint64_t)span_bytes(options, data),
		.sector_bytes = assumed_sector_bytes(data),
		.in_memory = volume_is_in_memory(data),
		.cpus = record->machine.cpus,
		.queue_capacity = device_queue_capacity(data->device),
	};
	struct disk_facts facts;

	if (options->sweep.raw && !choose_raw_device(data, &setup, error))
		return NULL;
	struct bench *bench = disk_open(&setup, &facts, error);
	if (!bench)
		return NULL;
	record->run.engine = engine_names[facts.engine];
	record->run.engine_refused = options->engine == ENGINE_ANY && facts.engine != ENGINE_IO_URING;
	record->run.direct = facts.direct;
	record->run.span_bytes = (double)facts.span_bytes;
	record->run.min_block_bytes = facts.direct ? bench->min_block_bytes : UNKNOWN;
	return bench;
}

static bool run_trials(const struct options *options, struct bench *disk, struct record *record,
					   struct error *error)
{
	bool sweep = options->mode == MODE_SWEEP;
	struct search_plan plan = {
		.seconds = options->mode == MODE_SMOKE ? SMOKE_SECONDS : options->seconds,
		.rotational = volume_claims_to_rotate(&record->data),
	};
	double expected = sweep ? sweep_seconds(disk, &options->sweep)
							: known_or(plan.seconds, TYPICAL_SEARCH_SECONDS);
	struct observer *observer =
		observer_new(disk, &record->data, options->quiet ? UNKNOWN : expected);
	struct bench *bench = observer_bench(observer);
	struct measurements result;

	if (!(sweep ? sweep_run(bench, &options->sweep, &result, error)
				: search_run(bench, &plan, &result, error)))
		return false;
	observer_finish(observer, &record->run);
	record->run.written_bytes = (double)(disk->island_bytes + disk->run_bytes);
	record->points = result.points;
	record->findings = result.findings;
	record->doubts = result.doubts;
	return true;
}

static bool measure_guarded(const struct options *options, struct record *record,
							struct error *error)
{
	bool overlapped = false;

	/* A smoke test gives no advice, so it neither needs a turn nor spoils one for long. */
	CLEANUP(close)
	int turn __attribute__((unused)) =
		options->mode == MODE_SMOKE ? -1 : take_turn(&record->data, &overlapped);
	if (!options->allow_busy && (!refuse_live_server(&record->data, error) ||
								 (record->wal && !refuse_live_server(record->wal, error))))
		return false;

	double start = monotonic_seconds();
	CLEANUP(disk_close) struct bench *disk = open_disk(options, record, error);
	bool measured = disk && run_trials(options, disk, record, error);

	/* Freeing the scratch file can take a discard for every extent, with no sign of life. */
	watchdog_stop();
	if (!measured)
		return false;
	record->run.seconds = monotonic_seconds() - start;
	record->run.overlapped = overlapped;
	return true;
}

bool measure(const struct options *options, struct record *record, struct error *error)
{
	if (options->mode == MODE_TOPOLOGY)
		return true;
	watchdog_start(options->directory);
	bool measured = measure_guarded(options, record, error);
	watchdog_stop();
	return measured;
}
