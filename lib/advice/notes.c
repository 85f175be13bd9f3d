/* What is worth knowing, though there is nothing to fix. */
#include "advice/site.h"

static const char *note_duration(const struct facts *facts)
{
	const struct record *record = facts->record;

	if (facts->doubt || !known(record->doubts.held_seconds))
		return NULL;
	return format("The peak was watched for %.0f s. Intervals cover sampling error only: burst "
				  "credit can last far longer, and a fresh drive writes faster than a used one.",
				  record->doubts.held_seconds);
}

static const char *note_cloud(const struct facts *facts)
{
	struct device_list leaves = volume_leaves(&facts->record->data);
	const struct intent *intent = &facts->record->intent;

	FOR_EACH(leaf, leaves)
		if ((*leaf)->cloud && !((*leaf)->ephemeral > 0))
			return format(
				"%s is a network volume (%s) that only presents as a local drive. An instance can "
				"burst above its baseline for half an hour, which no short run sees%s.",
				name_for(*leaf), (*leaf)->cloud,
				known(intent->max_iops) || known(intent->max_bytes_per_s)
					? "; the advice keeps to the limits that you gave"
					: ": give the contracted limits with --max-iops and --max-throughput");
	return NULL;
}

static const char *note_rotation(const struct facts *facts)
{
	double latency_us = 1e6 / facts->record->findings.read_iops_single.value;

	if (facts->doubt || !volume_claims_to_rotate(&facts->record->data) || !(latency_us < 2000))
		return NULL;
	return format("The device says that it rotates, but a random read took %s: it is flash, or has "
				  "a large cache in front. The advice follows the measurement.",
				  show_microseconds(latency_us));
}

static const char *note_engine(const struct facts *facts)
{
	return facts->record->run.engine_refused > 0
			   ? "io_uring is refused here, so Linux AIO did the measuring. The advice is the same."
			   : NULL;
}

static const char *note_sector(const struct facts *facts)
{
	double bytes = facts->record->run.min_block_bytes;

	if (!(bytes > (facts->record->run.mode == MODE_SWEEP ? KIB : 4 * KIB)))
		return NULL;
	return format("Direct I/O needs blocks of %s here, so smaller sizes were skipped.",
				  show_bytes(bytes));
}

static const char *note_limits(const struct facts *facts)
{
	const struct machine *machine = &facts->record->machine;

	if (!(machine->memory_limited > 0 || machine->cpus_limited > 0))
		return NULL;
	return format("Within its cgroup's limits, this process has %s of memory and %g CPUs. The "
				  "advice assumes the same for the server.",
				  show_bytes(machine->memory_bytes), machine->cpus);
}

static const char *note_commit_ceiling(const struct facts *facts)
{
	const struct findings *findings = &facts->findings;

	if (facts->wal_doubt || !known(findings->commit_us.value))
		return NULL;
	return format("One client can commit at most %s times a second (%s each, of which the flush is "
				  "%s). More disks would not raise that, as commits go one after another; more "
				  "clients can share a flush. A fast flush does not prove that it is durable.",
				  show_count(1e6 / findings->commit_us.value),
				  show_microseconds(findings->commit_us.value),
				  show_microseconds(findings->flush_us.value));
}

static const char *note_wal_device(const struct facts *facts)
{
	const struct record *record = facts->record;
	const struct findings *findings = &facts->findings;

	if (record->wal && !volumes_share_device(&record->data, record->wal))
		return record->wal->device && record->data.device
				   ? "The WAL has a device of its own, so checkpoints do not delay commits."
				   : "The WAL has a filesystem of its own; whether it shares a disk with the data "
					 "is unknown.";
	const char *shared = record->wal ? "The data and the WAL directory share a device."
									 : "Without --waldir, the data and the WAL share a device.";
	if (facts->peak_doubt)
		return shared;

	/* A flush waits for the data's dirty blocks too, and a commit for its turn in the queue. */
	bool contended = findings->flush_us.value > findings->commit_us.value / 2 ||
					 findings->read_iops_peak.value < 4 * findings->read_iops_single.value;
	return format(
		"%s %s", shared,
		contended
			? "A separate WAL device would help: here commits wait behind reads and checkpoints."
			: "A separate one would gain little until this one is kept near its peak.");
}

static const char *note_atomic_writes(const struct facts *facts)
{
	const struct device *device = facts->record->data.device;
	double page_bytes = installed_bytes(facts->record->server.block_bytes);
	const char *ability;

	while (device && same(device->kind, "partition") && device->members.count == 1)
		device = device->members.items;
	if (same(facts->record->data.filesystem.type, "zfs"))
		return "ZFS never overwrites in place, so it tears no page while recordsize is at least "
			   "the page size. full_page_writes still protects standbys on other storage, and "
			   "pg_rewind needs it.";
	if (!device)
		return NULL;
	if (device->atomic_write_max_bytes >= page_bytes &&
		!(device->atomic_write_min_bytes > page_bytes))
		ability = format("can write %s untorn, but only by direct I/O with RWF_ATOMIC, which "
						 "PostgreSQL does not use",
						 show_bytes(device->atomic_write_max_bytes));
	else if (known(device->atomic_write_max_bytes))
		ability = format("does not promise to write %s untorn", show_bytes(page_bytes));
	else
		ability = "makes no promise of untorn writes that this kernel shows";
	return format("%s %s. Writeback may split a page, so keep full_page_writes on.",
				  name_for(device), ability);
}

/* Hints were dropped in Linux 5.18, and came back in 6.9 for SCSI alone. */
static const char *hint_obstacle(const struct record *record, const struct device *leaf)
{
	struct strings parts = split(record->machine.kernel, ".-+");
	double kernel = parts.count > 1
						? 100 * parse_number(parts.items[0]) + parse_number(parts.items[1])
						: UNKNOWN;
	const char *type = record->data.filesystem.type;

	if (kernel >= 518 && kernel < 609)
		return "this kernel's block layer drops them";
	if (same(leaf->kind, "nvme") && kernel >= 518)
		return leaf->write_streams > 0
				   ? format(
						 "the drive has %g write streams, but the NVMe driver maps no hint to them",
						 leaf->write_streams)
				   : "the NVMe driver ignores them";
	if (!same(leaf->kind, "nvme") && !same(leaf->kind, "scsi"))
		return format("%s has no way to take them", name_for(leaf));
	if (kernel >= 609 && !same(type, "xfs") && !same(type, "f2fs"))
		return format("%s is not known to pass them on for buffered writes",
					  text_or(type, "the filesystem"));
	return NULL;
}

static const char *note_write_hints(const struct facts *facts)
{
	struct device_list leaves = volume_leaves(&facts->record->data);

	if (leaves.count == 0)
		return NULL;
	const char *obstacle = leaves.items[0]->cloud && !(leaves.items[0]->ephemeral > 0)
							   ? "a network volume hides its flash"
							   : hint_obstacle(facts->record, leaves.items[0]);
	return format(
		"Write-lifetime hints %s. PostgreSQL sets none, so there is nothing to configure.",
		obstacle ? format("would not reach the flash: %s", obstacle)
				 : "could reach this device, though their effect is unverified");
}

static const char *note_privileges(const struct facts *facts)
{
	struct device_list devices = volume_devices(&facts->record->data);

	FOR_EACH(device, devices)
		if (same((*device)->kind, "nvme") && (*device)->lba_formats.count == 0)
			return "Run as root, --topology would also list the NVMe drives' LBA formats, and say "
				   "whether another is faster.";
	if (devices.count > 0 && devices.items[0]->node_readable == 0)
		return "The device node could not be opened, which usually takes root. It would add only "
			   "the superblock's own type and unit.";
	return NULL;
}

static const struct {
	const char *id;
	const char *(*write)(const struct facts *facts);
} notes[] = {
	{ "duration", note_duration },
	{ "cloud", note_cloud },
	{ "rotation", note_rotation },
	{ "engine", note_engine },
	{ "sector-size", note_sector },
	{ "cgroup", note_limits },
	{ "commit-ceiling", note_commit_ceiling },
	{ "wal-device", note_wal_device },
	{ "atomic-writes", note_atomic_writes },
	{ "write-hints", note_write_hints },
	{ "privileges", note_privileges },
};

void add_notes(const struct facts *facts, struct advice *advice)
{
	FOR_EACH_IN_ARRAY(note, notes) {
		const char *message = note->write(facts);

		if (message)
			APPEND(advice->notes, (struct warning){ .id = note->id, .message = message });
	}
}
