"""Random modelled disks, and what counts as a right answer on one."""
import contextlib
import math
import pathlib
import random
import subprocess

from support.program import ROOT

WITH_DISK = ROOT / "tests/lab/modeldisk/with-disk"
MAX_IOPS = 20000  # What modeldisk can serve.
RATES = ("read_iops_single", "stream_mib_per_s", "buffered_mib_per_s", "commit_us")
RATIOS = ("read_ratio_4k", "write_ratio_4k")


def draw(seed):
    """The parameters of one disk."""
    rng = random.Random(seed)

    def between(low, high):
        return math.exp(rng.uniform(math.log(low), math.log(high)))

    while True:
        disk = {name: round(between(low, high)) for name, low, high in (
            ("channels", 1, 64), ("read_us", 500, 4000), ("write_us", 500, 4000),
            ("flush_us", 100, 8000), ("mibps", 40, 600))}
        disk["page"] = rng.choice((4096, 16384))
        if rng.random() < 1 / 2:
            disk["iops"] = round(between(500, 16000))
        if rng.random() < 1 / 3:
            disk["scatter"] = 1
        if rng.random() < 1 / 5:
            disk["bucket_ms"] = round(between(100, 1000))
        if rng.random() < 1 / 5:
            disk["drift"] = round(between(0.5, 2), 2)
            disk["drift_s"] = round(between(0.5, 2), 2)
        if rng.random() < 1 / 10:
            disk["seek_us"] = round(between(2000, 8000))
        if fastest_iops(disk) <= MAX_IOPS:
            return disk


def fastest_iops(disk):
    service_us = min(disk["read_us"], disk["write_us"]) + disk.get("seek_us", 0)
    return min(disk["channels"] * 1e6 / service_us, disk.get("iops", math.inf),
               disk["mibps"] * 2**20 / disk["page"])


def words(disk):
    return [f"{name}={value}" for name, value in disk.items()]


def is_steady(disk):
    return "drift" not in disk and "bucket_ms" not in disk


def mistakes(disk, truth, found, warnings=("noisy",)):
    """The names of the findings that are wrong."""
    def within(name, factor):
        return found.get(name) is not None and 1 / factor <= found[name] / truth[name] <= factor

    def near(name, distance):
        return found.get(name) is not None and abs(found[name] - truth[name]) <= distance

    if "drift" in disk:
        checks = {"noisy": "noisy" in warnings, "read_iops_peak": within("read_iops_peak", 1.5)}
    else:
        checks = {"read_iops_peak": near("read_iops_peak", 0.1 * truth["read_iops_peak"]),
                  "knee_depth": within("knee_depth", 1.5) or near("knee_depth", 1)}
        checks.update({name: near(name, 0.15) for name in RATIOS})
        checks.update({name: near(name, 0.15 * truth[name]) for name in RATES})
    return [name for name, right in checks.items() if not right]


class Mounted:
    """A modelled disk while it is mounted."""

    def __init__(self, path, device, armed):
        self.path, self.device, self.armed = pathlib.Path(path), device, pathlib.Path(armed)

    @contextlib.contextmanager
    def at_full_speed(self):
        self.armed.unlink()
        try:
            yield
        finally:
            subprocess.run(["sync", "-f", self.path], check=True)
            self.armed.touch()


@contextlib.contextmanager
def mounted(*description):
    """Mounts the disk that a profile name and NAME=VALUE words describe."""
    wait = 'echo "$DISK $DISK_DEVICE $DISK_ARMED"; read -r _ || true'
    with subprocess.Popen([WITH_DISK, *description, "--", "sh", "-c", wait], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        yield Mounted(*holder.stdout.readline().split())
