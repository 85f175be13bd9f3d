"""fio as the reference: single cells, and the long runs that give a disk's truth."""
import json
import math
import os
import subprocess
import tempfile

DIRECT = {"ioengine": "io_uring", "direct": 1}
STREAM = {**DIRECT, "rw": "read", "bs": 1 << 20, "iodepth": 8}
# In passes that reuse their memory: a guest's first touch of a page can cost a sixth of the rate.
BUFFERED = {"ioengine": "psync", "rw": "read", "bs": 8192, "size": "32M", "invalidate": 1,
            "fadvise_hint": 0}
COMMIT = {"ioengine": "psync", "rw": "write", "bs": 8192, "size": 8192, "fdatasync": 1,
          "invalidate": 0}
MAX_DEPTH = 128  # A loop device queues no more.


def run(path, seconds, ramp=0, **options):
    """fio's report on one job."""
    command = ["fio", "--name=cell", f"--filename={path}", "--output-format=json", "--time_based",
               f"--runtime={round(seconds * 1000)}ms", f"--ramp_time={round(ramp * 1000)}ms"]
    command += [f"--{name}={value}" for name, value in options.items()]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["jobs"][0]


def iops(path, seconds, ramp=0, **options):
    # After a ramp, fio's own IOPS leaves out the I/Os that were in flight; its bytes do not.
    job = run(path, seconds, ramp, **options)
    return (job["read"]["bw_bytes"] + job["write"]["bw_bytes"]) / options["bs"]


def random_job(pattern, size, depth):
    """fio 3.33 rounds the depth of an io_uring job up to a power of two, so others use libaio."""
    engine = {"ioengine": "libaio"} if depth & (depth - 1) else {}
    return {**DIRECT, **engine, "rw": pattern, "bs": size, "iodepth": depth}


def make_file(path, mebibytes=512):
    """A new ext4 starts its first file at an odd block, so another file takes that place."""
    with tempfile.NamedTemporaryFile(dir=path.parent) as placeholder:
        for _ in range(128):
            placeholder.write(bytes(1 << 20))
        os.fsync(placeholder.fileno())
        subprocess.run(["dd", "if=/dev/urandom", f"of={path}", "bs=1M", f"count={mebibytes}",
                        "oflag=direct", "conv=fsync", "status=none"], check=True)


def knee_of(curve, peak):
    """The depth at which the curve, {depth: IOPS}, reaches 90% of the peak."""
    below = None
    for depth, rate in sorted(curve.items()):
        if rate >= 0.9 * peak:
            if below is None:
                return depth
            return below[0] + (depth - below[0]) * (0.9 * peak - below[1]) / (rate - below[1])
        below = depth, rate
    return max(curve)


def other_findings(rate):
    return {"stream_mib_per_s": rate(STREAM), "buffered_mib_per_s": rate(BUFFERED) / 128,
            "commit_us": 1e6 / rate(COMMIT)}


def truth(disk, measure, seconds=2.5, deepest=MAX_DEPTH):
    """The findings, from runs long enough to outlast the disk's bucket or average its drift.

    `measure(seconds, ramp, **job)` gives the IOPS of one cell.
    """
    if "drift" in disk:
        return {"read_iops_peak": measure(10 * seconds, 0, **random_job("randread", 8192, deepest))}
    ramp = 1.6 * seconds * disk.get("bucket_ms", 0) / 1000

    def rate(job):
        return measure(seconds, ramp, **job)

    def peak(pattern, size):
        return rate(random_job(pattern, size, deepest))

    curve = {deepest: peak("randread", 8192), 1: rate(random_job("randread", 8192, 1))}
    low, high = 1, deepest
    # Where the curve is gradual, a small error in a rate is a large one in the knee.
    step = 1.6 * seconds if "scatter" in disk else seconds / 2
    while curve[1] < 0.9 * curve[deepest] and high > max(low + 1, low * 1.25):
        depth = max(low + 1, round(math.sqrt(low * high)))
        curve[depth] = measure(step, 0, **random_job("randread", 8192, depth))
        low, high = (low, depth) if curve[depth] >= 0.9 * curve[deepest] else (depth, high)
    return {
        "read_iops_single": curve[1],
        "read_iops_peak": curve[deepest],
        "knee_depth": math.ceil(knee_of(curve, curve[deepest])),
        "read_ratio_4k": peak("randread", 4096) / curve[deepest],
        "write_ratio_4k": peak("randwrite", 4096) / peak("randwrite", 8192),
        **other_findings(rate),
    }


GRID_SIZES = (4096, 8192, 16384, 32768)
GRID_DEPTHS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
GRID_CELLS = 2 * len(GRID_SIZES) * len(GRID_DEPTHS) + 3


def grid(measure, seconds, ramp):
    """The findings that a grid gives. Its peak is that of its two deepest cells."""
    def rate(job):
        return measure(seconds, ramp, **job)

    curves = {(pattern, size): {depth: rate(random_job(pattern, size, depth))
                                for depth in GRID_DEPTHS}
              for pattern in ("randread", "randwrite") for size in GRID_SIZES}
    peaks = {key: (curve[128] + curve[256]) / 2 for key, curve in curves.items()}
    peak = peaks["randread", 8192]
    return {
        "read_iops_single": min(curves["randread", 8192][1], peak),
        "read_iops_peak": peak,
        "knee_depth": knee_of(curves["randread", 8192], peak),
        "read_ratio_4k": peaks["randread", 4096] / peak,
        "write_ratio_4k": peaks["randwrite", 4096] / peaks["randwrite", 8192],
        **other_findings(rate),
    }


def on_file(path):
    return lambda seconds, ramp, **job: iops(path, seconds, ramp, **job)


def on_simulator(simulator, *words, gap=0.25):
    """Replays cells on a simulated disk, which rests for `gap` seconds while fio starts."""
    def measure(seconds, ramp, **job):
        pattern = "commit" if job == COMMIT else "buffered" if job == BUFFERED else job["rw"]
        cell = ("cell", pattern, job["bs"], job.get("iodepth", 1))
        simulator.ask("cell", "idle", 0, 0, gap)
        if ramp:
            simulator.ask(*cell, ramp)
        return simulator.ask(*cell, seconds)

    simulator.ask("disk", *words)
    simulator.ask("fill")
    return measure
