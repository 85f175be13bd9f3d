"""Recordings from the QEMU guest, and hand-made stacks for what the guest lacks."""
import pytest

from support import program, records, replay, stacks

pytestmark = pytest.mark.skipif(not replay.UMOCKDEV, reason="needs umockdev")

PCI = "/sys/devices/pci0000:00/0000:00:04.0"


def topology(entries, root, *arguments, **options):
    return program.record("--topology", root, *arguments,
                          env=replay.build(entries, root, **options))


def notes(found):
    return {note["id"]: note["message"] for note in found["advice"]["notes"]}


def warning(found, name):
    return next(each for each in found["advice"]["warnings"] if each["id"] == name)


@pytest.mark.parametrize("stack", stacks.EXPECTED)
def test_recorded_stack(stack, tmp_path):
    environment = replay.build(replay.read(replay.FIXTURES / f"guest/{stack}.capture"), tmp_path)
    found = program.record("--topology", tmp_path, env=environment)
    stacks.check(stack, found)
    text = program.run("--topology", tmp_path, env={**environment, "LC_ALL": "C.UTF-8"}).stdout
    assert f"└─{found['topology']['device']['name']} " in text


def test_a_destructive_fix_is_marked(tmp_path):
    entries = replay.read(replay.FIXTURES / "guest/xfs_raid0_4k.capture")
    found = warning(topology(entries, tmp_path), "small-raid-chunk")
    assert found["destroys_data"] and "--chunk=256K /dev/nvme" in found["command"]


def test_a_capture_of_this_machine_replays(tmp_path):
    capture = program.run("/var/tmp", program=program.ROOT / "scripts/capture").stdout
    live = program.record("--topology", "/var/tmp")["topology"]
    if live["filesystem"]["type"] == "overlay" or not live["device"]:
        pytest.skip("/var/tmp is not directly on a block device")
    (tmp_path / "capture").write_text(capture)
    replayed = topology(replay.read(tmp_path / "capture"), tmp_path)["topology"]
    assert stacks.outline(replayed["device"]) == stacks.outline(live["device"])


def nvme(model, link=(), attributes=()):
    controller = f"{PCI}/nvme/nvme0"
    files = {f"{PCI}/uevent": "", f"{controller}/uevent": "", f"{controller}/model": model,
             f"{controller}/transport": "pcie",
             **{f"{PCI}/{name}": text for name, text in dict(link).items()}}
    return (replay.mount() + [["F", path, text] for path, text in files.items()]
            + [["L", f"{PCI}/subsystem", "../../../bus/pci"],
               ["L", f"{controller}/nvme0n1/device", "../../nvme0"]]
            + replay.disk("nvme0n1", "259:0", attributes, parent=controller))


SLOW_LINK = {"current_link_speed": "8.0 GT/s PCIe", "max_link_speed": "16.0 GT/s PCIe",
             "current_link_width": "2", "max_link_width": "4"}


def test_hand_made_ebs_only_presents_as_nvme(tmp_path):
    found = topology(nvme("Amazon Elastic Block Store      ", SLOW_LINK), tmp_path)
    assert found["topology"]["device"]["cloud"] == "Amazon EBS" and not program.warnings(found)
    assert "--max-iops" in notes(found)["cloud"] and "network" in notes(found)["write-hints"]


def test_hand_made_instance_store(tmp_path):
    found = topology(nvme("Amazon EC2 NVMe Instance Storage"), tmp_path)
    assert program.warnings(found) == {"ephemeral"}


def test_hand_made_slow_link_and_atomic_writes(tmp_path):
    atomic = {"queue/atomic_write_unit_min_bytes": 4096, "queue/atomic_write_unit_max_bytes": 16384}
    found = topology(nvme("Drive", SLOW_LINK, atomic), tmp_path)
    assert "8 GT/s x2" in warning(found, "pcie-link")["message"]
    assert "16 kB untorn" in notes(found)["atomic-writes"]
    assert "keep full_page_writes on" in notes(found)["atomic-writes"]
    assert "root" in notes(found)["privileges"]


@pytest.mark.parametrize("mount, expected", [
    (replay.mount("zfs", "0:50", "tank/pg", block_bytes=131072), {"record-size"}),
    (replay.mount("zfs", "0:50", "tank/pg", block_bytes=16384), set()),
    (replay.mount("nfs4", "0:50", "filer:/pg", "rw,hard", 1 << 20), set()),
    (replay.mount("nfs4", "0:50", "filer:/pg", "rw,soft", 1 << 20), {"unsafe-mount"}),
    (replay.mount("overlay", "0:50", "overlay", "rw,upperdir=/gone"), {"overlay"}),
    (replay.mount("btrfs", "0:50", "/dev/gone", "rw,nodatacow"), set()),
    (replay.mount("xfs", "8:0"), set()),
])
def test_hand_made_filesystems_without_a_visible_device(tmp_path, mount, expected):
    found = topology(mount, tmp_path)
    assert found["topology"]["device"] is None and program.warnings(found) == expected


def test_hand_made_malformed_attributes_are_unknown(tmp_path):
    attributes = {"md/level": "raid10", "md/chunk_size": "lots", "md/layout": "-7", "size": "",
                  "md/raid_disks": "1e999", "queue/logical_block_size": "0",
                  "md/sync_completed": "/"}
    found = topology(replay.mount(number="9:0")
                     + replay.disk("md0", "9:0", attributes, members=["gone"]), tmp_path)
    device = found["topology"]["device"]
    assert (device["kind"], device["members"][0]["name"]) == ("raid10", "gone")
    assert all(device[key] is None for key in (
        "chunk_bytes", "layout", "size_bytes", "raid_disks", "logical_block_bytes", "lba_formats"))
    assert not program.warnings(found)


def test_hand_made_circular_stack_ends(tmp_path):
    found = topology(replay.mount(number="9:0") + replay.disk("md0", "9:0", members=["md0"]),
                     tmp_path)
    assert str(found["topology"]["device"]).count("'md0'") <= 16


def test_hand_made_multipath_counts_once(tmp_path):
    found = topology(
        replay.mount(number="253:0") + replay.disk("sda", "8:0") + replay.disk("sdb", "8:16")
        + replay.disk("dm-0", "253:0", {"dm/uuid": "mpath-36"}, members=["sda", "sdb"]), tmp_path)
    device = found["topology"]["device"]
    assert (device["kind"], device["paths"], len(device["members"])) == ("multipath", 2, 1)


def test_hand_made_cgroup_limits(tmp_path):
    limits = [["F", f"/sys/fs/cgroup/{name}", text] for name, text in (
        ("io.max", "259:0 rbps=max riops=3000"), ("memory.max", str(1 << 28)),
        ("cpu.max", "50000 100000"))]
    found = topology(nvme("Drive") + limits, tmp_path)
    assert "3,000 IOPS" in warning(found, "throttled")["message"]
    assert "256 MB of memory and 0.5 CPUs" in notes(found)["cgroup"]


def test_hand_made_wide_array_among_many_mounts(tmp_path):
    found = topology(replay.array(256), tmp_path, other_mounts=10000)
    assert len(found["topology"]["device"]["members"]) == 256


def edited(tmp_path, **device):
    record = records.saved()
    record["topology"]["device"].update(device)
    return program.record(records.write(tmp_path / "r.json", record))


@pytest.mark.parametrize("other, advised", [
    ({"rank": 0}, True), ({"rank": 2}, False), ({"rank": 3}, False),
    ({"rank": 0, "metadata_bytes": 8}, False)])
def test_hand_made_lba_format_needs_a_better_rank(tmp_path, other, advised):
    found = edited(tmp_path, name="nvme0n1", lba_formats=[
        {"index": 0, "data_bytes": 512, "metadata_bytes": 0, "rank": 2, "in_use": True},
        {"index": 1, "data_bytes": 4096, "metadata_bytes": 0, "in_use": False, **other}])
    assert ("lba-format" in program.warnings(found)) == advised
    assert not advised or warning(found, "lba-format")["command"].endswith("nvme0n1 --lbaf=1")


@pytest.mark.parametrize("latency, expected", [(130, set()), (900, {"slow-member"})])
def test_hand_made_slow_member(tmp_path, latency, expected):
    members = [{"name": f"sd{i}", "read_latency_us": us} for i, us in enumerate((90, 110, latency))]
    assert program.warnings(edited(tmp_path, kind="raid0", members=members)) == expected


def test_hand_made_rotation_claim_yields_to_the_measurement(tmp_path):
    found = edited(tmp_path, rotational=True)
    assert "follows the measurement" in notes(found)["rotation"]
    assert program.settings(found) == program.settings(edited(tmp_path))


def test_hand_made_impossible_speeds(tmp_path):
    record = records.saved()
    record["findings"].update(read_iops_single=records.estimate(400000),
                              commit_us=records.estimate(3), flush_us=records.estimate(1))
    found = program.record(records.write(tmp_path / "r.json", record))
    assert program.warnings(found) == {"cached-reads", "fast-flush"}
    assert program.settings(found) == {}
