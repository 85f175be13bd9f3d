#include "guard.h"

#include <errno.h>
#include <sys/file.h>

#include "base/clock.h"
#include "base/file.h"
#include "log.h"
#include "search/search.h"

static const char *const ALLOW_HINT =
	"Measuring would multiply its latency. Stop it, use --load, or accept that with --allow-busy.";

static double bytes_moved(struct device_list disks)
{
	double bytes = disks.count > 0 ? 0 : UNKNOWN;

	FOR_EACH(disk, disks) {
		struct counters counters = device_counters(*disk);

		bytes += device_counts_io(*disk) ? counters.read_bytes + counters.written_bytes : UNKNOWN;
	}
	return bytes;
}

/*
 * In each of a few moments, so that one journal commit does not count. ZFS and NFS cannot tell us.
 */
static bool check_idle(const struct volume *volume, const char *server, struct error *error)
{
	struct device_list disks = volume_disks(volume);

	for (int moment = 0; moment < 3; moment++) {
		double before = bytes_moved(disks);

		sleep_seconds(0.1);
		if (volume_is_in_memory(volume) || bytes_moved(disks) == before)
			return true;
	}
	return fail_with_hint(
		error, ALLOW_HINT,
		"the storage under \"%s\" %s busy, and holds the data of a PostgreSQL server: \"%s\"",
		volume->measured, known(bytes_moved(disks)) ? "is" : "may be", server);
}

/* Another user's data directory may be closed to us, while its parent is not. */
static bool shares_device(const char *directory, const struct volume *volume)
{
	struct volume theirs;
	struct error ignored;

	if (on_one_filesystem(directory, volume->measured))
		return true;
	for (; !volume_probe(directory, &theirs, &ignored); directory = parent_of(directory))
		if (same(directory, parent_of(directory)))
			return false;
	return volumes_share_device(volume, &theirs);
}

bool refuse_live_server(const struct volume *volume, struct error *error)
{
	struct postmaster here = running_in(volume->measured);

	if (here.pid)
		return fail_with_hint(error, ALLOW_HINT,
							  "a PostgreSQL server is running in \"%s\" (PID %ld)", here.directory,
							  here.pid);
	if (here.directory)
		return check_idle(volume, here.directory, error);

	struct postmasters servers = running_servers();
	FOR_EACH(server, servers)
		if (shares_device(server->directory, volume) ||
			shares_device(format("%s/pg_wal", server->directory), volume))
			return check_idle(volume, server->directory, error);
	return true;
}

int take_turn(const struct volume *volume, bool *ret_overlapped)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
	int fd = open(text_or(volume->filesystem.mount_point, volume->measured), flags);
	double end = monotonic_seconds() + SEARCH_MAX_SECONDS + 2;

	*ret_overlapped = false;
	for (int tries = 0; fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
		 tries++) {
		if (tries == 0)
			log_info("waiting for another run on this filesystem to finish");
		*ret_overlapped = monotonic_seconds() > end;
		if (*ret_overlapped)
			break;
		io_heartbeat();
		sleep_seconds(0.05);
	}
	return fd;
}
