"""Real filesystems, on loop devices and tmpfs."""
import os
import subprocess

import pytest

from support import program, records


@pytest.mark.parametrize("sector", [512, 4096])
@pytest.mark.parametrize("kind", ["ext4", "xfs", "btrfs"])
def test_smoke(loop, kind, sector):
    target = loop(kind, sector)
    before = os.listdir(target)
    found = program.record("--smoke", target)
    assert found["topology"]["filesystem"]["type"] == kind
    assert found["topology"]["filesystem"]["superblock_type"] == kind
    assert found["topology"]["device"]["logical_block_bytes"] == sector
    assert all(point["ios"] > 0 for point in found["points"]) and os.listdir(target) == before
    assert "cached-reads" not in program.warnings(found)


@pytest.mark.parametrize("arguments", [{"direct": "off"}, {"options": "data=journal"}], ids=str)
def test_a_cache_under_direct_io(loop, arguments):
    found = program.record("--time=1", "--pg-version=18", loop("ext4", **arguments))
    assert "cached-reads" in program.warnings(found)
    assert set(program.settings(found)) <= {"max_wal_size"}


def test_sizes_below_the_sector_are_skipped(loop):
    found = program.record("--sweep", "--pattern=randread", "--depth=1", "--time=0.02",
                           loop("ext4", 4096))
    assert [point["block_bytes"] for point in found["points"]] == [4096, 8192, 16384, 32768]
    assert "sector-size" in [note["id"] for note in found["advice"]["notes"]]


@pytest.mark.parametrize("kind", ["ext4", "xfs"])
def test_raw_reads(loop, kind, as_user):
    target = loop(kind)
    target.chmod(0o777)
    sweep = ("--sweep", "--raw", "--pattern=randread,read,randwrite", "--block-size=8k",
             "--depth=4", "--time=0.05", target)
    found = program.record(*sweep)
    assert [(point["pattern"], point["raw"]) for point in found["points"]] == [
        ("randread", False), ("randread", True), ("read", False), ("read", True),
        ("randwrite", False)]
    assert "for reading" in program.run(*sweep, status=1, **as_user).stderr


def test_the_remedy_for_btrfs_is_recognized(loop):
    target = loop("btrfs")
    warning, = program.record("--topology", target)["advice"]["warnings"]
    subprocess.run(warning["command"], shell=True, check=True)
    program.run("--topology", "--fail-on=any", target)


def test_a_read_only_mount(loop):
    done = program.run("--smoke", loop("ext4", options="ro"), status=1)
    assert "Read-only file system" in done.stderr and done.stdout == ""


def test_a_full_tmpfs(mount):
    target = mount("-t", "tmpfs", "-o", "size=64m", "tmpfs")
    assert program.record("--smoke", target)["run"]["span_bytes"] <= 16 << 20
    (target / "old.conf").write_text("old")
    subprocess.run(["fallocate", "-l", "50M", target / "data"], check=True)
    done = program.run("--smoke", target, status=1)
    assert "not enough free space" in done.stderr and done.stdout == ""
    subprocess.run(["dd", "if=/dev/zero", f"of={target}/rest"], capture_output=True)
    done = program.run(f"--load={records.SAVED}", "-o", target / "old.conf", status=1)
    assert "No space left" in done.stderr and (target / "old.conf").read_text() == "old"
    assert sorted(os.listdir(target)) == ["data", "old.conf", "rest"]


def test_ramfs_has_neither_direct_io_nor_a_size(mount):
    found = program.record("--smoke", mount("-t", "ramfs", "ramfs"))
    assert found["run"]["direct"] is False and "memory-backed" in program.warnings(found)


def test_an_overlay(loop, mount):
    below = loop("ext4")
    for name in ("lower", "upper", "work"):
        (below / name).mkdir()
    target = mount("-t", "overlay", "-o",
                   f"lowerdir={below}/lower,upperdir={below}/upper,workdir={below}/work", "overlay")
    found = program.record("--smoke", target)
    assert "overlay" in program.warnings(found) and found["topology"]["device"]["kind"] == "loop"


def test_any_user_id_with_no_home(memory, as_user, needs):
    needs("root")
    memory.chmod(0o777)
    options = {**as_user, "user": 54321, "group": 54321, "env": {"HOME": "/nonexistent"}}
    assert program.values(program.record("--smoke", memory, **options))["commit_us"] > 0
