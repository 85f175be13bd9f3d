/* How many reads PostgreSQL keeps in flight. docs/rules.md has the evidence for each rule. */
#include "advice/rules.h"

enum {
	ASYNC_DEFAULT_CONCURRENCY = 16,
	OLD_DEFAULT_MAINTENANCE = 10,
	DEFAULT_WORKERS = 3,
	DEFAULT_MAX_WORKERS = 8,
	MAX_ASYNC_READS = 64, /* a backend's, under the default io_max_concurrency */
};

static const double depth_steps[] = { 1, 2, 4, 8, 16, 32, 64, 128, 256, 0 };

/* There is no 4: its gain over the default is within the scatter between two runs. */
static const double worker_steps[] = { 3, 6, 8, 12, 16, 24, 32, 0 };

/* A step is a factor of 2 wide, so aiming this high keeps the rounded depth above its target. */
static const double ROUNDING_ALLOWANCE = 1.3;

/* Below this, more reads in flight gain too little to notice. */
static const double LEAST_PARALLELISM = 1.5;

/* The CPU that a worker spends on one buffered read. */
static const double WORKER_READ_SECONDS = 10e-6;

/* How long a lone worker leaves the disk idle after each read, and what that may cost a scan. */
static const double WORKER_PAUSE_SECONDS = 300e-6;
static const double MAX_LONE_WORKER_LOSS = 1.2;

/* By Little's law, how many reads the disk serves at once. */
static double parallelism(const struct facts *facts)
{
	return at_least(facts->findings.read_iops_peak) / at_most(facts->findings.read_iops_single);
}

/*
 * Depth beyond the parallelism is latency for other sessions. It pays only where the knee is later.
 */
static double useful_depth(const struct facts *facts)
{
	static const double most_queueing[] = {
		[WORKLOAD_OLTP] = 1, [WORKLOAD_MIXED] = 1.25, [WORKLOAD_ANALYTICS] = 6
	};
	double least = parallelism(facts);
	double most = least * most_queueing[facts->record->intent.workload];

	return nearest_step(
		ROUNDING_ALLOWANCE * clamp(at_least(facts->findings.knee_depth), least, most), depth_steps);
}

static struct setting depth_setting(const struct facts *facts, double depth, const char *reason)
{
	const struct findings *findings = &facts->findings;

	return (struct setting){
		.value = format("%.0f", depth),
		.reason = reason,
		.evidence =
			format("%s IOPS at the peak, %s at depth 1", show_count(findings->read_iops_peak.value),
				   show_count(findings->read_iops_single.value)),
	};
}

static const char *parallelism_text(const struct facts *facts)
{
	if (parallelism(facts) < LEAST_PARALLELISM)
		return "The disk serves one read at a time";
	return format("The disk serves about %s reads at once",
				  show_count(round_significant(parallelism(facts), 2)));
}

static struct setting default_suffices(const struct facts *facts, double default_value)
{
	struct setting setting =
		depth_setting(facts, default_value,
					  format("The default is right. %s, which %s.", parallelism_text(facts),
							 parallelism(facts) < fmax(default_value, LEAST_PARALLELISM)
								 ? "it allows"
								 : "is near enough to it"));

	setting.right_default = known(facts->major) ? setting.value : NULL;
	setting.value = NULL;
	return setting;
}

/*
 * The pool serves every session, so workers beyond the parallelism would only queue ahead of
 * others.
 */
static double useful_workers(const struct facts *facts)
{
	double wanted = facts->record->intent.workload == WORKLOAD_ANALYTICS ? useful_depth(facts)
																		 : parallelism(facts);

	/* On a fast disk they do not sleep for long, and only so many fit on the CPUs. */
	double fit = facts->record->machine.cpus /
				 (WORKER_READ_SECONDS * at_most(facts->findings.read_iops_single));

	return nearest_step(0.95 * fmin(wanted, fit), worker_steps);
}

/* For pages in the kernel's cache, more workers than CPUs mostly wake each other. */
static double harmless_workers(const struct facts *facts)
{
	double one_a_cpu =
		fmax(nearest_step(0.9 * facts->record->machine.cpus, worker_steps), DEFAULT_WORKERS + 1);

	return fmin(useful_workers(facts), facts->data >= DATA_LARGER ? INFINITY : one_a_cpu);
}

/*
 * A little more than the workers keeps them busy. The rest would only queue, and a query with LIMIT
 * waits for every read that it started.
 */
static double depth_for_workers(double workers)
{
	return fmax(exp2(floor(log2(workers)) + 1), ASYNC_DEFAULT_CONCURRENCY);
}

static struct setting async_concurrency(const struct facts *facts)
{
	double depth = depth_for_workers(harmless_workers(facts));
	double cold = depth_for_workers(useful_workers(facts));

	if (depth == ASYNC_DEFAULT_CONCURRENCY && parallelism(facts) <= depth && cold == depth)
		return default_suffices(facts, depth);
	struct setting setting = depth_setting(
		facts, depth,
		format("%s. %s keeps the I/O workers busy; more would only slow queries with LIMIT.",
			   parallelism_text(facts),
			   depth > ASYNC_DEFAULT_CONCURRENCY ? "This" : "The default"));

	if (depth == ASYNC_DEFAULT_CONCURRENCY)
		setting.value = NULL;
	if (cold > depth)
		APPEND(setting.alternatives,
			   format("effective_io_concurrency = %.0f  # with %.0f I/O workers", cold,
					  useful_workers(facts)));
	return setting;
}

static struct setting harmful_prefetching(const struct facts *facts, double depth, double loss)
{
	struct setting setting =
		withhold(format("Before version 18, prefetching would make sparse bitmap scans up to %s "
						"times faster here, but dense ones up to %s times slower.",
						show_count(round_significant(parallelism(facts), 2)),
						show_count(round_significant(loss, 2))));

	APPEND(setting.alternatives,
		   format("effective_io_concurrency = %.0f  # if your bitmap scans are sparse", depth));
	return setting;
}

struct setting effective_io_concurrency(const struct facts *facts)
{
	if (facts->peak_doubt)
		return withhold(facts->peak_doubt);
	if (facts->major >= ASYNC_MAJOR)
		return async_concurrency(facts);
	double depth = useful_depth(facts);
	double loss = prefetch_loss(&facts->findings, at_most, at_least);

	if (parallelism(facts) < LEAST_PARALLELISM)
		return default_suffices(facts, 1);
	if (!known(facts->major) && depth < ASYNC_DEFAULT_CONCURRENCY)
		return withhold("The best value differs between versions: name yours with --pg-version.");
	if (!(loss <= MAX_PREFETCH_LOSS))
		return harmful_prefetching(facts, depth, loss);
	if (!known(facts->major))
		return depth_setting(
			facts, ASYNC_DEFAULT_CONCURRENCY,
			format("%s. This suits every version; name yours with --pg-version for the best value.",
				   parallelism_text(facts)));
	return depth_setting(facts, depth,
						 format("%s. This lets one bitmap scan use them all. More would only delay "
								"other sessions, as several such scans at once do.",
								parallelism_text(facts)));
}

static double async_limit(const struct facts *facts, double depth)
{
	return facts->major < ASYNC_MAJOR ? depth : fmin(depth, MAX_ASYNC_READS);
}

struct setting maintenance_io_concurrency(const struct facts *facts)
{
	if (facts->peak_doubt)
		return withhold(facts->peak_doubt);
	double depth = async_limit(facts, useful_depth(facts));
	double usual =
		facts->major >= ASYNC_MAJOR ? ASYNC_DEFAULT_CONCURRENCY : OLD_DEFAULT_MAINTENANCE;

	if (depth <= usual)
		return default_suffices(facts, usual);
	return depth_setting(
		facts, depth,
		format("%s. This lets ANALYZE and recovery use them all.", parallelism_text(facts)));
}

static struct setting worker_setting(const struct facts *facts, const char *name,
									 double default_workers, const char *remark)
{
	if (facts->peak_doubt)
		return withhold(facts->peak_doubt);
	double cold = useful_workers(facts);
	double workers = harmless_workers(facts);
	struct setting setting = default_suffices(facts, default_workers);

	if (workers > default_workers)
		setting = depth_setting(
			facts, workers,
			format("%s, and each worker makes one, so the default of %g would hold scans back.",
				   parallelism_text(facts), default_workers));
	else if (cold > default_workers)
		setting = withhold(format("%s, and each worker makes one.", parallelism_text(facts)));
	if (cold > fmax(workers, default_workers)) {
		setting.reason = format("%s This stops short of that, because many more workers than CPUs "
								"make scans of cached data up to 2.5 times slower.",
								setting.reason);
		APPEND(setting.alternatives,
			   format("%s = %.0f  # if the data is larger than memory", name, cold));
	}
	setting.reason = format("%s%s", setting.reason, remark);
	return setting;
}

/* By the measured rates, not the contracted ones: under a limit, a short query runs on credit. */
static bool one_worker_suffices(const struct record *record)
{
	double read_seconds = 1 / at_least(record->findings.read_iops_single) + WORKER_PAUSE_SECONDS;

	return !(record->doubts.burst_iops > 0) && !(record->doubts.token_bucket > 0) &&
		   at_most(record->findings.read_iops_peak) * read_seconds <= MAX_LONE_WORKER_LOSS;
}

struct setting io_workers(const struct facts *facts)
{
	if (!facts->peak_doubt && one_worker_suffices(facts->record))
		return depth_setting(facts, 1,
							 "The disk serves one read at a time. Several workers would only put a "
							 "scan's reads out of order, which defeats read-ahead. Keep the "
							 "default if a tablespace is on a faster disk.");
	return worker_setting(facts, "io_workers", DEFAULT_WORKERS, "");
}

struct setting io_max_workers(const struct facts *facts)
{
	return worker_setting(facts, "io_max_workers", DEFAULT_MAX_WORKERS,
						  " This follows version 19's documentation, and is untested.");
}

/* Raising it lifts nothing: the pins that cap its default cap the read stream as well. */
struct setting io_max_concurrency(const struct facts *facts)
{
	const double other_processes = 74;
	const double usual_connections = 100;

	if (facts->peak_doubt)
		return withhold(facts->peak_doubt);
	double depth = depth_for_workers(harmless_workers(facts));
	double bytes = depth * installed_bytes(facts->record->server.block_bytes) *
				   (usual_connections + other_processes);
	return withhold(
		format("Its default allows %.0f reads only if shared_buffers has that many pages for every "
			   "process: %s with max_connections = %g. Less caps them silently.",
			   depth, show_bytes(bytes), usual_connections));
}
