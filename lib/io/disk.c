#include "io/disk.h"

#include <errno.h>
#include <fcntl.h>

#include "base/clock.h"
#include "base/pool.h"
#include "base/random.h"
#include "io/content.h"
#include "io/team.h"

enum { MEMORY_ALIGNMENT = 4096, BLOCKS_READ_BACK = 2 };

struct disk {
	struct bench bench;
	struct scratch scratch;
	struct wal wal;
	struct layout layout;
	struct extents extents;
	struct team *team;
	int device;
	bool direct;
	uint64_t seed;
	enum write_hint hint;
};

/* Checks the first and the last of the blocks that a fill added: addresses `from` to `to`. */
static bool read_back(struct disk *disk, bool islands, uint64_t from, uint64_t to,
					  struct error *error)
{
	_Alignas(MEMORY_ALIGNMENT) static char found[LAYOUT_PIECE_BYTES];
	_Alignas(MEMORY_ALIGNMENT) static char expected[LAYOUT_PIECE_BYTES];
	const uint64_t addresses[BLOCKS_READ_BACK] = { from, to - sizeof found };

	FOR_EACH_IN_ARRAY(address, addresses) {
		uint64_t offset = islands ? layout_offset(&disk->layout, *address) : *address;
		int result = transfer_result(pread(disk->scratch.fd, found, sizeof found, (off_t)offset),
									 sizeof found);

		if (result != 0)
			return scratch_fail(&disk->scratch, "read", result, error);
		content_make(expected, disk->seed, offset, sizeof expected);
		if (memcmp(found, expected, sizeof found) != 0)
			return fail_with_hint(error, "Do not put data on this storage.",
								  "data read back from \"%s\" differs from what was written",
								  disk->scratch.directory);
	}
	return true;
}

static bool set_hint(struct disk *disk, enum write_hint hint, struct error *error)
{
	static const uint64_t lifetimes[] = { [HINT_NONE] = RWH_WRITE_LIFE_NONE,
										  [HINT_SHORT] = RWH_WRITE_LIFE_SHORT,
										  [HINT_EXTREME] = RWH_WRITE_LIFE_EXTREME };

	if (hint != disk->hint && fcntl(disk->scratch.fd, F_SET_RW_HINT, &lifetimes[hint]) != 0)
		return scratch_fail(&disk->scratch, "set a write hint on", -errno, error);
	disk->hint = hint;
	return true;
}

static bool run_direct(struct disk *disk, const struct trial *trial, struct sample *ret_sample,
					   struct error *error)
{
	const char *action;

	if (!set_hint(disk, trial->hint, error) ||
		(trial->raw && !disk->extents.count &&
		 !extents_read(disk->scratch.fd, &disk->extents, error)))
		return false;
	int result = team_run(disk->team, trial, ret_sample, &action);
	return result == 0 || scratch_fail(&disk->scratch, action, result, error);
}

static bool run_fill(struct disk *disk, const struct trial *trial, struct sample *ret_sample,
					 struct error *error)
{
	bool islands = trial->pattern == PATTERN_FILL_ISLANDS;
	const uint64_t *filled = islands ? &disk->layout.island_bytes : &disk->layout.run_bytes;
	uint64_t before = *filled;

	if (!run_direct(disk, trial, ret_sample, error))
		return false;
	if (fdatasync(disk->scratch.fd) != 0)
		return scratch_fail(&disk->scratch, "sync", -errno, error);
	disk->bench.island_bytes = disk->layout.island_bytes;
	disk->bench.run_bytes = disk->layout.run_bytes;
	return *filled == before || read_back(disk, islands, before, *filled, error);
}

static bool switch_to(const struct disk *disk, bool direct, struct error *error)
{
	return scratch_set_direct(&disk->scratch, direct) ||
		   scratch_fail(&disk->scratch, "switch direct I/O on", -errno, error);
}

static bool run(struct bench *bench, const struct trial *trial, struct sample *ret_sample,
				struct error *error)
{
	struct disk *disk = (struct disk *)bench;

	io_heartbeat();
	switch (trial->pattern) {
	case PATTERN_FILL_ISLANDS:
	case PATTERN_FILL_RUN:
		return run_fill(disk, trial, ret_sample, error);
	case PATTERN_BUFFERED_READ:
		return switch_to(disk, false, error) &&
			   buffered_read(&disk->scratch, bench->run_bytes, trial, ret_sample, error) &&
			   switch_to(disk, disk->direct, error);
	case PATTERN_COMMIT:
	case PATTERN_WRITE_OUT:
		return wal_commit(&disk->wal, trial, ret_sample, error);
	case PATTERN_IDLE:
		sleep_seconds(trial->seconds);
		*ret_sample = (struct sample){ .seconds = trial->seconds };
		return true;
	default:
		return run_direct(disk, trial, ret_sample, error);
	}
}

static double now(struct bench *bench)
{
	return monotonic_seconds();
}

static bool create_segment(struct scratch *file, const char *directory, bool reserve,
						   struct error *error)
{
	return scratch_create(file, directory, WAL_SEGMENT_BYTES, WAL_SEGMENT_BYTES, reserve, error);
}

/*
 * The first file on a new ext4 starts right after the metadata, aligned to nothing, unlike the
 * segments that follow it. So another file holds that place while ours gets its blocks.
 */
static bool create_wal_apart(struct scratch *file, const char *directory, struct error *error)
{
	struct scratch placeholder;
	bool created = create_segment(&placeholder, directory, true, error) &&
				   create_segment(file, directory, true, error);

	close_at_scope_end(&placeholder.fd);
	return created;
}

static bool create_files(struct disk *disk, const struct disk_setup *setup, struct error *error)
{
	if (setup->raw_device &&
		(disk->device = open(setup->raw_device, O_RDONLY | O_DIRECT | O_CLOEXEC)) < 0)
		return fail_with_hint(error, "--raw needs root, or membership of the group \"disk\".",
							  "could not open \"%s\" for reading: %m", setup->raw_device);
	bool apart = !same(setup->directory, setup->wal_directory);
	if ((apart && !create_wal_apart(&disk->wal.file, setup->wal_directory, error)) ||
		!scratch_create(&disk->scratch, setup->directory, LAYOUT_MIN_SPAN_BYTES,
						setup->max_bytes - WAL_SEGMENT_BYTES, !setup->in_memory, error) ||
		(!apart && !create_segment(&disk->wal.file, setup->wal_directory, false, error)))
		return false;

	unsigned alignment = scratch_direct_alignment(&disk->scratch, setup->sector_bytes);
	disk->direct = alignment > 0 && scratch_set_direct(&disk->scratch, true);
	disk->bench.min_block_bytes = alignment;
	disk->layout = layout_plan(disk->scratch.bytes);
	return true;
}

/* Each further job holds a ring and its thread's statistics open. */
static double job_capacity(void)
{
	const double descriptors_for_one_job = 12;

	return clamp(1 + floor(((double)sysconf(_SC_OPEN_MAX) - descriptors_for_one_job) / 2), 1,
				 MAX_JOBS);
}

struct bench *disk_open(const struct disk_setup *setup, struct disk_facts *ret_facts,
						struct error *error)
{
	struct disk *disk = pool_alloc(sizeof *disk);
	uint64_t random = (uint64_t)(clock_seconds(CLOCK_REALTIME) * 1e9);

	disk->bench = (struct bench){
		.run = run,
		.now = now,
		.cpus = setup->cpus,
		.queue_capacity = setup->queue_capacity,
		.job_capacity = job_capacity(),
	};
	disk->scratch.fd = disk->wal.file.fd = disk->device = -1;
	disk->seed = random_next(&random);
	disk->wal.random = random_next(&random);
	content_init();

	if (create_files(disk, setup, error))
		disk->team = team_open(&(struct team_setup){ .engine = setup->engine,
													 .fds = { disk->scratch.fd, disk->device },
													 .layout = &disk->layout,
													 .extents = &disk->extents,
													 .seed = disk->seed },
							   error);
	if (!disk->team) {
		disk_close(&disk->bench);
		return NULL;
	}
	*ret_facts = (struct disk_facts){ team_engine(disk->team), disk->direct, disk->scratch.bytes };
	return &disk->bench;
}

void disk_close(struct bench *bench)
{
	struct disk *disk = (struct disk *)bench;

	if (disk->team)
		team_close(disk->team);
	close_at_scope_end(&disk->scratch.fd);
	close_at_scope_end(&disk->wal.file.fd);
	close_at_scope_end(&disk->device);
}
