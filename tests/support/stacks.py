"""What pg-calibrate must say of each stack of tests/lab/storage-vm and in-guest.sh."""
from support import program

FOUR = "nvme nvme nvme nvme"

# stack: (filesystem, tree, warnings)
EXPECTED = {
    "ext4_aligned": ("ext4", "partition(nvme)", ""),
    "ext4_sector63": ("ext4", "partition(nvme)", "misaligned"),
    "ext4_sector63_512e": ("ext4", "partition(scsi)", "misaligned"),
    "ext4_1k": ("ext4", "nvme", "small-fs-block"),
    "ext4_4kn": ("ext4", "nvme/4096", ""),
    "ext4_multipath": ("ext4", "nvme*2", ""),
    "xfs_raid0_4k": ("xfs", f"raid0@4({FOUR})", "small-raid-chunk"),
    "xfs_raid0_256k": ("xfs", f"raid0@256({FOUR})", ""),
    "ext4_raid5": ("ext4", f"raid5@64({FOUR})", "parity-raid"),
    "ext4_raid1_degraded": ("ext4", "raid1(nvme)", "degraded-array"),
    "ext4_raid10": ("ext4", f"raid10@128({FOUR})", ""),
    "ext4_raid1_rebuilding": ("ext4", "raid1(nvme nvme)", "degraded-array background-io"),
    "lvm_linear_on_md": ("xfs", f"lvm(raid0@256({FOUR}))", ""),
    "lvm_striped": ("xfs", f"lvm:striped@64({FOUR})", ""),
    "lvm_raid5": ("ext4", f"lvm:raid5@64({' '.join(['lvm(nvme)'] * 8)})", "parity-raid"),
    "lvm_thin": ("ext4", "lvm:thin(lvm:thin-pool(lvm(nvme) lvm(nvme)))", ""),
    "dm_crypt": ("ext4", "crypt/4096(nvme)", ""),
    "btrfs_multi": ("btrfs", f"btrfs:raid0@64({FOUR})", "copy-on-write"),
    "null_blk": ("ext4", "disk/4096", ""),
    "scsi_debug": ("ext4", "scsi", ""),
    "dm_delay": ("ext4", "dm(nvme)", ""),
    "xfs_1k": ("xfs", "nvme", ""),
    "xfs_wrong_stripe": ("xfs", f"raid0@256({FOUR})", "stripe-mismatch"),
    "ext4_nobarrier": ("ext4", "nvme/4096", "unsafe-mount"),
    "ext4_raid1_resyncing": ("ext4", "raid1(nvme nvme)", "background-io"),
    "lvm_raid1": ("ext4", f"lvm:raid1({' '.join(['lvm(nvme)'] * 4)})", ""),
    "raid0_slow_member": ("ext4", "raid0@64(nvme nvme scsi)", ""),
}


def outline(device):
    """kind:level@chunk in kB/sector*paths(members), without the parts that are usual."""
    members = " ".join(map(outline, device["members"]))
    return "".join(text for text, shown in (
        (device["kind"], True),
        (f":{device['level']}", device["level"] not in (None, "linear", device["kind"])),
        (f"@{(device['chunk_bytes'] or 0) // 1024}", device["chunk_bytes"]),
        (f"/{device['logical_block_bytes']}", device["logical_block_bytes"] != 512),
        (f"*{device['paths']}", (device["paths"] or 0) > 1),
        (f"({members})", members)) if shown)


def check(stack, found):
    filesystem, tree, warnings = EXPECTED[stack]
    assert found["topology"]["filesystem"]["type"] == filesystem
    assert found["topology"]["filesystem"]["block_bytes"] == (1024 if "_1k" in stack else 4096)
    assert outline(found["topology"]["device"]) == tree
    assert program.warnings(found) == set(warnings.split())
