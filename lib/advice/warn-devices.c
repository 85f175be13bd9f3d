/* Warnings about the devices under a directory: what to fix before data goes on them. */
#include "advice/site.h"

static const double ADVISED_CHUNK_BYTES = 256 * KIB;
static const double SLOW_MEMBER_FACTOR = 2.5;

static const char *member_nodes(const struct device *device)
{
	struct strings nodes = { 0 };

	FOR_EACH(member, device->members)
		APPEND(nodes, node_of(member));
	return join(nodes, " ");
}

static bool is_md(const struct device *device)
{
	return starts_with(device->kind, "raid");
}

static bool has_parity(const struct device *device)
{
	return same(device->level, "raid4") || same(device->level, "raid5") ||
		   same(device->level, "raid6");
}

static void check_chunk(const struct site *site, const struct device *device)
{
	if (!(device->chunk_bytes < site->page_bytes))
		return;
	add_warning(site->advice, "small-raid-chunk",
				format("Create it again with a %s chunk.", show_bytes(ADVISED_CHUNK_BYTES)),
				"%s has a %s chunk, so every %s page is split across disks, and the array can be "
				"slower than one of them.",
				name_for(device), show_bytes(device->chunk_bytes), show_bytes(site->page_bytes));
	add_command(
		site->advice, DESTROYS_DATA,
		is_md(device)
			? format("mdadm --create %s --level=%s --raid-devices=%g --chunk=%.0fK %s",
					 node_of(device), shell_word(device->kind), device->raid_disks,
					 ADVISED_CHUNK_BYTES / KIB, member_nodes(device))
			: format("lvcreate --stripes %g --stripesize %.0fk --size SIZE --name NAME GROUP",
					 device->data_disks, ADVISED_CHUNK_BYTES / KIB));
}

static void check_parity(const struct site *site, const struct device *device)
{
	bool untuned = device->stripe_cache_pages < 4096 || device->stripe_threads == 0;

	if (!has_parity(device))
		return;
	add_warning(
		site->advice, "parity-raid",
		untuned ? format("Prefer RAID10, above all for the WAL. If it must stay, raise "
						 "stripe_cache_size (now %g) and group_thread_cnt (now %g) at each boot.",
						 device->stripe_cache_pages, device->stripe_threads)
				: "Prefer RAID10, above all for the WAL.",
		"%s is %s: writing one page, or one commit, can cost %d disk I/Os, half of them reads.",
		name_for(device), device->level, same(device->level, "raid6") ? 6 : 4);
	add_command(site->advice, KEEPS_DATA,
				untuned ? format("echo 4096 > %s; echo 4 > %s",
								 sysfs_file(device, "md/stripe_cache_size"),
								 sysfs_file(device, "md/group_thread_cnt"))
						: NULL);
}

static const char *repair_command(const struct site *site, const struct device *device)
{
	if (same(device->sync_action, "recover"))
		return format("mdadm --wait %s", node_of(device));
	if (is_md(device))
		return format("mdadm %s --add NEW-DISK", node_of(device));
	if (same(device->kind, "btrfs"))
		return format("btrfs replace start MISSING-ID NEW-DISK %s", mount_word(site));
	return format("lvconvert --repair %s", node_of(device));
}

static void check_health(const struct site *site, const struct device *device)
{
	if (device->missing_disks > 0) {
		add_warning(site->advice, "degraded-array",
					"Make it whole before loading data. A disk that is added is overwritten.",
					"%s lacks %g of its %g disks, so another failure may lose it.",
					name_for(device), device->missing_disks, device->raid_disks);
		add_command(site->advice, KEEPS_DATA, repair_command(site, device));
	}
	if (device->sync_action && !same(device->sync_action, "idle") &&
		!same(device->sync_action, "frozen")) {
		add_warning(
			site->advice, "background-io", "Measure again when it has finished.",
			"%s is busy with a %s%s, which takes a share of its disks.", name_for(device),
			same(device->sync_action, "recover") ? "rebuild" : device->sync_action,
			known(device->sync_seconds_left)
				? format(" (about %s min left)", show_count(ceil(device->sync_seconds_left / 60)))
				: "");
		add_command(site->advice, KEEPS_DATA, format("mdadm --wait %s", node_of(device)));
	}
}

/* The kernel's alignment_offset misses a partition on flash that claims 512-byte sectors. */
static void check_alignment(const struct site *site, const struct device *device)
{
	double unit = fmax(4 * KIB, device->physical_block_bytes);
	const struct device *disk = device->members.count == 1 ? device->members.items : NULL;

	if (!disk || !known(device->start_bytes))
		return;
	if (known(disk->chunk_bytes))
		unit = fmax(unit, fmin(disk->chunk_bytes, site->page_bytes));
	if (fabs(fmod(device->start_bytes - fmax(disk->alignment_offset, 0), unit)) > 0) {
		add_warning(site->advice, "misaligned",
					"Partition the disk again, from 1 MB. This replaces all of its partitions.",
					"%s starts at sector %.0f, which is not a multiple of %s, so each page "
					"straddles physical blocks and writes must read first.",
					name_for(device), device->start_bytes / 512, show_bytes(unit));
		add_command(site->advice, DESTROYS_DATA,
					format("echo start=1MiB | sfdisk %s", node_of(disk)));
	}
}

static void check_lba_format(const struct site *site, const struct device *device)
{
	const struct lba_format *current = NULL;
	const struct lba_format *best = NULL;

	FOR_EACH(each, device->lba_formats)
		if (each->in_use > 0)
			best = current = each;
	/*
	 * Other metadata would change the drive's protection; Linux mounts nothing on larger sectors.
	 */
	FOR_EACH(each, device->lba_formats)
		if (current && each->rank < best->rank && each->data_bytes <= 4 * KIB &&
			each->metadata_bytes == current->metadata_bytes)
			best = each;
	if (best != current) {
		add_warning(
			site->advice, "lba-format", "Format the namespace before putting anything on it.",
			"%s uses %s sectors, which it ranks %g; it ranks %s sectors %g, and lower is faster.",
			name_for(device), show_bytes(current->data_bytes), current->rank,
			show_bytes(best->data_bytes), best->rank);
		add_command(site->advice, DESTROYS_DATA,
					format("nvme format %s --lbaf=%g", node_of(device), best->index));
	}
}

static void check_link(const struct site *site, const struct device *device)
{
	/* A cloud volume's link is make-believe. */
	if (!device->cloud && (device->link_gt_per_s < device->link_max_gt_per_s ||
						   device->link_lanes < device->link_max_lanes)) {
		add_warning(site->advice, "pcie-link",
					"Move it to a faster slot, or check the slot's settings in the firmware.",
					"%s has a PCIe link of %g GT/s x%g, but can do %g GT/s x%g.", name_for(device),
					device->link_gt_per_s, device->link_lanes, device->link_max_gt_per_s,
					device->link_max_lanes);
		add_command(site->advice, KEEPS_DATA, "lspci -vv | grep -E 'Non-Volatile|LnkCap|LnkSta'");
	}
}

static void check_members(const struct site *site, const struct device *device)
{
	double total = 0;
	double count = 0;

	if (!is_md(device) && !(device->chunk_bytes > 0))
		return;
	FOR_EACH(member, device->members) {
		total += known_or(member->read_latency_us, 0);
		count += known(member->read_latency_us);
	}
	FOR_EACH(member, device->members) {
		double others = (total - member->read_latency_us) / (count - 1);

		if (count > 1 && member->read_latency_us > SLOW_MEMBER_FACTOR * others) {
			add_warning(site->advice, "slow-member",
						"An array waits for its slowest disk: check this one, or replace it.",
						"%s took %s a read, the other members of %s %s.", name_for(member),
						show_microseconds(member->read_latency_us), name_for(device),
						show_microseconds(others));
			add_command(site->advice, KEEPS_DATA, format("smartctl -x %s", node_of(member)));
		}
	}
}

static void check_limits(const struct site *site, const struct device *device)
{
	double iops = fmin(device->limit_read_iops, device->limit_write_iops);
	double bytes = fmin(device->limit_read_bytes_per_s, device->limit_write_bytes_per_s);

	if (known(iops) || known(bytes))
		add_warning(site->advice, "throttled",
					"The advice is right only if the server runs under the same limit.",
					"A cgroup limits this process's I/O on %s to %s%s%s.", name_for(device),
					known(iops) ? format("%s IOPS", show_count(iops)) : "",
					known(iops) && known(bytes) ? " and " : "",
					known(bytes) ? format("%s/s", show_bytes(bytes)) : "");
	if (device->ephemeral > 0)
		add_warning(site->advice, "ephemeral", "Keep a replica, or archive the WAL, elsewhere.",
					"%s is %s storage, which is erased when the machine stops.", name_for(device),
					text_or(device->cloud, "temporary"));
}

void warn_of_devices(const struct site *site)
{
	static void (*const checks[])(const struct site *, const struct device *) = {
		check_health,     check_chunk, check_parity,  check_alignment,
		check_lba_format, check_link,  check_members, check_limits,
	};
	struct device_list devices = volume_devices(site->volume);

	FOR_EACH(device, devices)
		FOR_EACH_IN_ARRAY(check, checks)
			(*check)(site, *device);
}
