#include "observer.h"

#include "base/pool.h"
#include "base/units.h"
#include "log.h"

/* In a deep queue, the least imbalance piles up on one member. */
enum { LIGHT_LOAD_DEPTH = 8, MIN_READS_FOR_LATENCY = 10 };

struct watched {
	struct device *device;
	bool is_disk;
	struct counters at_start;
	struct counters before;
	double light_reads;
	double light_seconds;
};

struct observer {
	struct bench bench;
	struct bench *inner;
	LIST(struct watched) devices;
	bool rebuilds_reads; /* a degraded array reads more than it is asked for */
	double start;
	double expected_seconds;
	double our_read_bytes;
	double device_read_bytes;
	double seconds;
	double other_seconds; /* of that time, in proportion to the traffic that was not ours */
};

static const char *activity_of(const struct trial *trial)
{
	switch (trial->pattern) {
	case PATTERN_FILL_ISLANDS:
	case PATTERN_FILL_RUN:
		return "writing the scratch file";
	case PATTERN_BUFFERED_READ:
		return "cold sequential reads";
	case PATTERN_COMMIT:
	case PATTERN_WRITE_OUT:
		return "commits";
	case PATTERN_IDLE:
		return "looking for a token bucket";
	default:
		return format("%s, %s, depth %u", pattern_names[trial->pattern],
					  show_bytes(trial->block_bytes), trial->depth * trial->jobs);
	}
}

static void show_progress(struct observer *observer, const struct trial *trial)
{
	double elapsed = observer->inner->now(observer->inner) - observer->start;
	double expected = observer->expected_seconds;
	const void *mark = pool_mark();

	/* An unsettled search runs on, so the bar slows down instead of filling. */
	if (known(expected))
		progress_show(elapsed / fmax(expected, elapsed + 0.1 * expected),
					  format("%.0f s: %s", elapsed, activity_of(trial)));
	pool_release_to(mark);
}

static void account(struct observer *observer, const struct trial *trial,
					const struct sample *sample)
{
	double ours = (double)sample->ios * trial->block_bytes;
	double read = 0;
	double written = 0;

	FOR_EACH(each, observer->devices) {
		struct counters after = device_counters(each->device);

		if (each->is_disk) {
			read += after.read_bytes - each->before.read_bytes;
			written += after.written_bytes - each->before.written_bytes;
		}
		if (trial->depth * trial->jobs <= LIGHT_LOAD_DEPTH) {
			each->light_reads += after.reads - each->before.reads;
			each->light_seconds += after.read_seconds - each->before.read_seconds;
		}
	}
	double others = written + (observer->rebuilds_reads ? 0 : fmax(read - ours, 0));
	observer->our_read_bytes += ours;
	observer->device_read_bytes += read;
	observer->seconds += sample->seconds;
	observer->other_seconds += sample->seconds * others / (ours + others);
}

/* Only random reads of whole pages map one to one onto what the disks do. */
static bool run_trial(struct bench *bench, const struct trial *trial, struct sample *ret_sample,
					  struct error *error)
{
	struct observer *observer = (struct observer *)bench;
	bool counted =
		trial->pattern == PATTERN_RANDREAD && trial->block_bytes >= 4 * KIB && !trial->raw;

	show_progress(observer, trial);
	FOR_EACH(each, observer->devices)
		if (counted)
			each->before = device_counters(each->device);
	if (!observer->inner->run(observer->inner, trial, ret_sample, error))
		return false;
	if (counted)
		account(observer, trial, ret_sample);
	bench->island_bytes = observer->inner->island_bytes;
	bench->run_bytes = observer->inner->run_bytes;
	return true;
}

static double now(struct bench *bench)
{
	struct bench *inner = ((struct observer *)bench)->inner;

	return inner->now(inner);
}

static bool is_among(struct device_list devices, const struct device *device)
{
	FOR_EACH(each, devices)
		if (*each == device)
			return true;
	return false;
}

struct observer *observer_new(struct bench *inner, const struct volume *volume,
							  double expected_seconds)
{
	struct observer *observer = pool_alloc(sizeof *observer);
	struct device_list devices = volume_devices(volume);
	struct device_list disks = volume_disks(volume);

	*observer = (struct observer){ .bench = *inner,
								   .inner = inner,
								   .start = inner->now(inner),
								   .expected_seconds = expected_seconds };
	observer->bench.run = run_trial;
	observer->bench.now = now;
	FOR_EACH(device, devices) {
		observer->rebuilds_reads |= (*device)->missing_disks > 0;
		APPEND(observer->devices, (struct watched){ .device = *device,
													.is_disk = is_among(disks, *device),
													.at_start = device_counters(*device) });
	}
	return observer;
}

struct bench *observer_bench(struct observer *observer)
{
	return &observer->bench;
}

void observer_finish(struct observer *observer, struct run *run)
{
	bool counters_work = false;

	progress_clear();
	FOR_EACH(each, observer->devices) {
		/* With queue/iostats off, they stand still through our synced writes too. */
		counters_work |= each->is_disk &&
						 device_counters(each->device).written_bytes > each->at_start.written_bytes;
		if (each->light_reads >= MIN_READS_FOR_LATENCY && each->light_seconds > 0)
			each->device->read_latency_us = 1e6 * each->light_seconds / each->light_reads;
	}
	if (counters_work) {
		run->device_read_share = observer->device_read_bytes / observer->our_read_bytes;
		run->other_io_share = observer->other_seconds / observer->seconds;
	}
}
