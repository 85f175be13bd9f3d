/* The machine as this process's cgroups let it be. */
#include "topology/cgroup.h"

#include <sched.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/text.h"
#include "topology/probe.h"

#define CGROUP_ROOT "/sys/fs/cgroup"

static const struct io_key {
	const char *key;  /* in version 2's io.max */
	const char *file; /* in version 1 */
	size_t field;
} io_keys[] = {
	{ "riops=", "read_iops_device", offsetof(struct device, limit_read_iops) },
	{ "wiops=", "write_iops_device", offsetof(struct device, limit_write_iops) },
	{ "rbps=", "read_bps_device", offsetof(struct device, limit_read_bytes_per_s) },
	{ "wbps=", "write_bps_device", offsetof(struct device, limit_write_bytes_per_s) },
};

/* Our group's directory and its ancestors', whose limits bind too. NULL means version 2. */
static struct strings groups_of(const char *controller)
{
	struct strings lines = split(read_text("/proc/self/cgroup"), "\n");
	struct strings groups = { 0 };

	FOR_EACH(line, lines) {
		char *path = pool_copy(*line);

		(void)strsep(&path, ":");
		struct strings controllers = split(strsep(&path, ":"), ",");
		if (!starts_with(path, "/") ||
			(controller ? !has_string(controllers, controller) : controllers.count > 0))
			continue;
		for (const char *at = path;; at = parent_of(at)) {
			APPEND(groups, format(CGROUP_ROOT "/%s%s", text_or(controller, ""), at));
			if (same(at, parent_of(at)))
				break;
		}
	}
	return groups;
}

static void add_limit(struct io_limits *limits, const char *number, const struct io_key *key,
					  const char *text)
{
	double value = parse_attribute(text);

	if (value > 0)
		APPEND(*limits, (struct io_limit){ number, key->field, value });
}

void parse_io_max(const char *text, struct io_limits *limits)
{
	struct strings lines = split(text, "\n");

	FOR_EACH(line, lines) {
		struct strings words = split(*line, " ");

		FOR_EACH(word, words)
			FOR_EACH_IN_ARRAY(key, io_keys)
				if (starts_with(*word, key->key))
					add_limit(limits, words.items[0], key, *word + strlen(key->key));
	}
}

struct io_limits cgroup_io_limits(void)
{
	struct strings unified = groups_of(NULL);
	struct strings legacy = groups_of("blkio");
	struct io_limits limits = { 0 };

	FOR_EACH(group, unified)
		parse_io_max(read_text("%s/io.max", *group), &limits);
	FOR_EACH(group, legacy)
		FOR_EACH_IN_ARRAY(key, io_keys) {
			struct strings words =
				split(read_text("%s/blkio.throttle.%s", *group, key->file), " \n");

			for (size_t i = 0; i + 1 < words.count; i += 2)
				add_limit(&limits, words.items[i], key, words.items[i + 1]);
		}
	return limits;
}

void apply_io_limits(const struct io_limits *limits, struct device *device)
{
	FOR_EACH(limit, *limits)
		if (same(limit->number, device->number)) {
			double *field = (void *)((char *)device + limit->field);

			*field = fmin(*field, limit->value);
		}
}

static double memory_limit(void)
{
	struct strings unified = groups_of(NULL);
	struct strings legacy = groups_of("memory");
	double bytes = UNKNOWN;

	FOR_EACH(group, unified)
		bytes = fmin(bytes, parse_attribute(read_text("%s/memory.max", *group)));
	FOR_EACH(group, legacy)
		bytes = fmin(bytes, parse_attribute(read_text("%s/memory.limit_in_bytes", *group)));
	return bytes;
}

static double quota_of(struct strings quota_and_period)
{
	if (quota_and_period.count != 2)
		return UNKNOWN;
	double cpus =
		parse_attribute(quota_and_period.items[0]) / parse_attribute(quota_and_period.items[1]);
	return cpus > 0 ? cpus : UNKNOWN;
}

static double cpu_limit(void)
{
	struct strings unified = groups_of(NULL);
	struct strings legacy = groups_of("cpu");
	double cpus = UNKNOWN;

	FOR_EACH(group, unified)
		cpus = fmin(cpus, quota_of(split(read_text("%s/cpu.max", *group), " ")));
	FOR_EACH(group, legacy) {
		const char *both = format("%s %s", text_or(read_text("%s/cpu.cfs_quota_us", *group), ""),
								  text_or(read_text("%s/cpu.cfs_period_us", *group), ""));

		cpus = fmin(cpus, quota_of(split(both, " ")));
	}
	return cpus;
}

struct machine machine_probe(void)
{
	struct utsname system;
	struct sysinfo info;
	cpu_set_t allowed;
	double memory = sysinfo(&info) == 0 ? (double)info.totalram * info.mem_unit : UNKNOWN;
	double cpus =
		sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : get_nprocs();
	struct machine machine = {
		.kernel = uname(&system) == 0 ? pool_copy(system.release) : NULL,
		.memory_bytes = fmin(memory, memory_limit()),
		.cpus = fmin(cpus, cpu_limit()),
	};

	machine.memory_limited = machine.memory_bytes < memory;
	machine.cpus_limited = machine.cpus < cpus;
	return machine;
}
