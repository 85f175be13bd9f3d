"""Real NVMe, md and device-mapper drivers, in QEMU. $STORAGE_VM_KERNEL chooses the kernel."""
import json
import os
import subprocess

import pytest

from support import program, stacks

LAB = program.ROOT / "tests/lab"


@pytest.fixture(scope="module")
def results(needs, tmp_path_factory):
    needs("root", "qemu-system-x86_64", "mdadm", "lvcreate", "cryptsetup", "mkfs.xfs", "mkfs.btrfs")
    out = tmp_path_factory.mktemp("guest")
    subprocess.run([LAB / "storage-vm/storage-vm", LAB / "in-guest.sh", program.PROGRAM,
                    *stacks.EXPECTED], check=True,
                   env={**os.environ, "STORAGE_VM_OUT": str(out), "STORAGE_VM_TIMEOUT": "420"})
    return lambda name: json.loads((out / f"{name}.json").read_text())


@pytest.mark.parametrize("user", ["root", "user"])
@pytest.mark.parametrize("stack", stacks.EXPECTED)
def test_stack(results, stack, user):
    stacks.check(stack, results(f"{stack}.{user}"))


def test_only_root_gets_the_lba_formats(results):
    formats = results("ext4_4kn.root")["topology"]["device"]["lba_formats"]
    assert len(formats) == 8 and [f["data_bytes"] for f in formats if f["in_use"]] == [4096]
    ordinary = results("ext4_4kn.user")
    assert ordinary["topology"]["device"]["lba_formats"] is None
    assert "privileges" in [note["id"] for note in ordinary["advice"]["notes"]]


def test_a_rebuild_is_told_from_a_resync(results):
    assert results("ext4_raid1_rebuilding.user")["topology"]["device"]["sync_action"] == "recover"


def test_a_slow_member_shows_in_its_counters(results):
    found = results("raid0_slow_member.measured")
    slow = [each for each in found["advice"]["warnings"] if each["id"] == "slow-member"]
    assert [each["message"][:2] for each in slow] == ["sd"]
