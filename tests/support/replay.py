"""Replays what scripts/capture recorded, without root: umockdev stands in for /sys."""
import ctypes.util
import os
import pathlib
import re

from support import program

FIXTURES = program.ROOT / "tests/fixtures"
UMOCKDEV = ctypes.util.find_library("umockdev-preload")


def unescape(field):
    return re.sub(r"\\(.)", lambda match: {"n": "\n", "t": "\t"}.get(match[1], match[1]), field)


def read(path):
    return [[unescape(field) for field in line.split("\t")]
            for line in pathlib.Path(path).read_text().splitlines() if line and line[0] != "#"]


def mount_id(path):
    descriptor = os.open(path, os.O_PATH)
    try:
        return re.search(r"mnt_id:\s*(\d+)",
                         pathlib.Path(f"/proc/self/fdinfo/{descriptor}").read_text())[1]
    finally:
        os.close(descriptor)


def build(entries, root, other_mounts=0):
    """Lays the entries out under `root`. Returns the environment in which `root` is that mount."""
    for kind, name, *content in entries:
        path = root / name.lstrip("/")
        (path if kind == "D" else path.parent).mkdir(parents=True, exist_ok=True)
        if kind == "F":
            path.write_bytes(os.fsencode(content[0] + "\n"))
        elif kind == "L" and not path.is_symlink():
            path.symlink_to(content[0])
    # Empty nodes hide this machine's own.
    (root / "dev").mkdir(exist_ok=True)
    for device in root.glob("sys/class/block/*"):
        (root / "dev" / device.name).touch()
    mount = (root / "mountinfo").read_bytes().split(b" ", 1)[1]
    others = "".join(f"{10**6 + i} 1 0:{i} / /m/{i} rw - tmpfs tmpfs rw\n"
                     for i in range(other_mounts))
    (root / "mountinfo").write_bytes(f"{mount_id(root)} ".encode() + mount + others.encode())
    return {"LD_PRELOAD": f"{program.BUILD}/tests/libreplay.so {UMOCKDEV}",
            "UMOCKDEV_DIR": str(root), "REPLAY_MOUNTINFO": str(root / "mountinfo"),
            "REPLAY_BLOCK_BYTES": (root / "block_bytes").read_text().strip(),
            "LIBMOUNT_FSTAB": "/dev/null", "ASAN_OPTIONS": "verify_asan_link_order=0"}


def mount(kind="xfs", number="259:0", source="/dev/x", options="rw", block_bytes=4096):
    return [["F", "/mountinfo", f"1 1 {number} / /mnt/data rw - {kind} {source} {options}"],
            ["F", "/block_bytes", str(block_bytes)]]


def disk(name, number, attributes=(), parent="/sys/devices/virtual/block", members=()):
    """The entries of a hand-made device."""
    path = f"{parent}/{name}"
    major, minor = number.split(":")
    files = {"uevent": f"MAJOR={major}\nMINOR={minor}\nDEVNAME={name}", "dev": number,
             **dict(attributes)}
    up = "../" * (path.count("/") - 1)
    return ([["F", f"{path}/{file}", str(text)] for file, text in files.items()]
            + [["L", f"{path}/subsystem", f"{up}class/block"]]
            + [["L", link, "../../" + path[len("/sys/"):]]
               for link in (f"/sys/class/block/{name}", f"/sys/dev/block/{number}")]
            + [["L", f"{path}/slaves/{each}", f"../{up}class/block/{each}"] for each in members])


def array(members):
    names = [f"sd{i}" for i in range(members)]
    md = {"md/level": "raid0", "md/chunk_size": 262144, "md/raid_disks": members}
    return (mount(number="9:0") + disk("md0", "9:0", md, members=names)
            + [entry for i, name in enumerate(names)
               for entry in disk(name, f"8:{i}", {"queue/logical_block_size": 512})])
