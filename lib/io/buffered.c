#include "io/buffered.h"

#include <errno.h>
#include <fcntl.h>

#include "base/clock.h"
#include "base/pool.h"
#include "base/random.h"
#include "io/content.h"

enum { ZERO_FILL_BYTES = 8192, MIN_COMMITS = 2 };

static void finish(struct sample *sample, double start)
{
	sample->seconds = monotonic_seconds() - start;
	sample->iops = (double)sample->ios / sample->seconds;
}

bool buffered_read(const struct scratch *scratch, uint64_t end, const struct trial *trial,
				   struct sample *ret_sample, struct error *error)
{
	unsigned bytes = trial->block_bytes;
	char *page = pool_alloc(bytes);
	int result = -posix_fadvise(scratch->fd, 0, 0, POSIX_FADV_DONTNEED);
	uint64_t advised = end - trial->region_bytes;
	double start = monotonic_seconds();

	*ret_sample = (struct sample){ 0 };
	for (uint64_t at = advised; at < end && result == 0; at += bytes) {
		for (; advised < end && advised < at + (uint64_t)trial->depth * bytes; advised += bytes)
			(void)posix_fadvise(scratch->fd, (off_t)advised, bytes, POSIX_FADV_WILLNEED);
		result = transfer_result(pread(scratch->fd, page, bytes, (off_t)at), bytes);
		ret_sample->ios++;
		io_heartbeat();
	}
	finish(ret_sample, start);

	/* Cached pages would slow the direct I/O that follows. */
	if (result == 0)
		result = -posix_fadvise(scratch->fd, 0, 0, POSIX_FADV_DONTNEED);
	return result == 0 || scratch_fail(scratch, "read", result, error);
}

static bool write_at(struct wal *wal, size_t bytes, uint64_t offset, struct error *error)
{
	int result = transfer_result(pwrite(wal->file.fd, wal->buffer, bytes, (off_t)offset), bytes);

	return result == 0 || scratch_fail(&wal->file, "write", result, error);
}

static bool sync_data(const struct wal *wal, bool flush, struct error *error)
{
	int result = flush ? fdatasync(wal->file.fd)
					   : sync_file_range(wal->file.fd, 0, 0, SYNC_FILE_RANGE_WRITE_AND_WAIT);

	return result == 0 || scratch_fail(&wal->file, "sync", -errno, error);
}

/* As in XLogFileInit, so that a commit changes no metadata. */
static bool zero_fill(struct wal *wal, struct error *error)
{
	wal->buffer = pool_alloc(WAL_SEGMENT_BYTES);
	for (uint64_t at = 0; at < WAL_SEGMENT_BYTES; at += ZERO_FILL_BYTES)
		if (!write_at(wal, ZERO_FILL_BYTES, at, error))
			return false;
	return sync_data(wal, true, error);
}

uint64_t wal_next_offset(struct wal *wal, unsigned page_bytes)
{
	if (page_bytes > WAL_MAX_PAGE_BYTES || ++wal->commits % WAL_COMMITS_PER_PAGE == 0)
		wal->cursor = (wal->cursor + page_bytes) % WAL_SEGMENT_BYTES;
	return wal->cursor / page_bytes * page_bytes;
}

bool wal_commit(struct wal *wal, const struct trial *trial, struct sample *ret_sample,
				struct error *error)
{
	if (!wal->buffer && !zero_fill(wal, error))
		return false;

	double start = monotonic_seconds();
	double now = start;
	*ret_sample = (struct sample){ 0 };
	for (; ret_sample->ios < MIN_COMMITS || now < start + trial->seconds; ret_sample->ios++) {
		uint64_t offset = wal_next_offset(wal, trial->block_bytes);
		double before = now;

		content_make(wal->buffer, random_next(&wal->random), offset, trial->block_bytes);
		if (!write_at(wal, trial->block_bytes, offset, error) ||
			!sync_data(wal, trial->pattern == PATTERN_COMMIT, error))
			return false;
		now = monotonic_seconds();
		histogram_add(&ret_sample->latency, now - before);
	}
	finish(ret_sample, start);
	return true;
}
