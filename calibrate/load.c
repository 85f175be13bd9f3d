#include "load.h"

#include <errno.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "log.h"
#include "measure.h"

bool load_record(const char *path, struct record *ret_record, struct error *error)
{
	CLEANUP(close)
	int fd = same(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	size_t bytes = 0;
	const char *text = fd >= 0 ? read_all(fd, MAX_RECORD_BYTES, &bytes) : NULL;

	if (!text && errno == EFBIG)
		return fail(error, "could not load \"%s\": it is larger than %s", path,
					show_bytes(MAX_RECORD_BYTES));
	if (!text)
		return fail(error, "could not read \"%s\": %m", path);
	if (record_parse(text, bytes, ret_record, error))
		return true;
	error->message = format("could not load \"%s\": %s", path, error->message);
	return false;
}

static bool add_destination(const char *directory, struct volumes *volumes, struct error *error)
{
	struct volume volume;

	if (!directory)
		return true;
	if (!volume_probe(directory, &volume, error))
		return false;
	APPEND(*volumes, volume);
	return true;
}

/* A record from one volume may serve another of its kind, but the WAL has to fit. */
static void fit_wal(struct record *record, const struct volume *destination)
{
	struct filesystem *saved = record->wal ? &record->wal->filesystem : &record->data.filesystem;

	if (destination->filesystem.size_bytes < saved->size_bytes) {
		log_info("\"%s\" is on a smaller volume than the record's; the WAL is sized for it",
				 destination->directory);
		saved->size_bytes = destination->filesystem.size_bytes;
		saved->free_bytes = destination->filesystem.free_bytes;
	}
}

bool load_input(const struct options *options, struct record *ret_record,
				struct volumes *ret_destinations, struct error *error)
{
	const char *wal_directory = wal_directory_of(options);
	struct volumes destinations = { 0 };

	if (!load_record(options->load, ret_record, error) ||
		!add_destination(options->directory, &destinations, error) ||
		!add_destination(wal_directory, &destinations, error))
		return false;

	bool wal_was_apart = ret_record->wal && !same(ret_record->wal->filesystem.mount_point,
												  ret_record->data.filesystem.mount_point);
	if (wal_was_apart && options->initdb && !wal_directory)
		return fail_with_hint(error, "Give --waldir, or measure again without it.",
							  "the record is for a WAL on a volume of its own");
	if (destinations.count > 0 &&
		(wal_directory || !wal_was_apart || known(cluster_major(options->directory))))
		fit_wal(ret_record, &destinations.items[destinations.count - 1]);
	*ret_destinations = destinations;
	return true;
}
