import csv
import json
import os
import pty
import re
import subprocess

import pytest

from support import faults, program, records


@pytest.mark.parametrize("engine", ["io_uring", "aio"])
def test_smoke_exercises_every_stage(folder, engine):
    done = program.run("--smoke", "--allow-busy", f"--engine={engine}", f"--save={folder}/r.json",
                       f"{folder}/new/", "-X", "/dev/shm", status=None)
    if "could not set up io_uring" in done.stderr:
        pytest.skip("io_uring is refused here")
    found = json.loads((folder / "r.json").read_text())
    assert done.returncode == 0 and found["run"]["engine"] == engine
    assert records.active_lines(done.stdout) == []
    assert all(value is not None for name, value in program.values(found).items()
               if name != "prefetch_mib_per_s")
    assert {point["pattern"] for point in found["points"]} == {"randread", "randwrite", "read"}
    assert all(point["ios"] > 0 for point in found["points"])
    assert found["wal_topology"]["filesystem"]["type"] == "tmpfs"
    assert os.listdir(folder) == ["r.json"]


def test_memory_gets_a_warning_and_no_setting(memory):
    before = memory.stat().st_mtime_ns
    found = program.record("--time=1", "--data-size=1TB", "--workload=oltp", memory)
    assert "memory-backed" in program.warnings(found)
    assert found["advice"]["settings"] == [] and found["advice"]["blcksz"] == 8192
    assert memory.stat().st_mtime_ns == before and not os.listdir(memory)


def test_fail_on(memory):
    for ids in ("memory-backed", "noisy, any"):
        done = program.run("--topology", "-f", "conf", f"--fail-on={ids}", memory, status=4)
        assert done.stdout == "" and "memory-backed" in done.stderr
    program.run("--topology", "--fail-on=misaligned", memory)


def test_size_bounds_the_scratch_files(folder):
    found = program.record("--allow-busy", "--time=0.5", "--size=6mb", folder)
    assert found["run"]["written_bytes"] <= found["run"]["span_bytes"] <= 4 << 20
    assert "small-sample" in program.warnings(found)


def test_a_sweep_has_every_cell(memory):
    done = program.run("--sweep", "--pattern=read,write,randread,randwrite,randrw",
                       "--block-size=4,32k", "--depth=1,3", "--jobs=1,3", "--time=10ms",
                       "--write-hint=none,short,extreme", "-f", "csv", memory)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert len({tuple(row.values())[:5] for row in rows}) == len(rows) == (2 + 3 * 3) * 8
    assert all(0 < float(row["iops_low"]) <= float(row["iops"]) <= float(row["iops_high"])
               for row in rows)


def test_raw_needs_a_device(memory):
    assert "ext4 or XFS" in program.run("--sweep", "--raw", memory, status=1).stderr


def on_terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    with subprocess.Popen([program.PROGRAM, *arguments], stdout=theirs, stderr=theirs,
                          env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}):
        os.close(theirs)
        text = b""
        try:
            while chunk := os.read(ours, 65536):
                text += chunk
        except OSError:  # The other end has closed.
            os.close(ours)
    return text.decode()


def test_progress_and_colour_are_for_terminals_only(memory):
    assert re.search(r"\r\[#+ *\] 0 s: randread", on_terminal("--smoke", memory))
    done = program.run("--smoke", memory)
    assert "\r" not in done.stderr and "\033" not in done.stderr
    assert len(done.stderr.splitlines()) <= 14
    text = (f"--load={records.SAVED}", "--format=text")
    assert "\033[" in on_terminal(*text) and "\033" not in on_terminal(*text, NO_COLOR="1")


def injected(*rules):
    calls = ",".join(rule.split(":")[0] for rule in rules)
    return {"env": faults.TRACED, "prefix": faults.strace(
        "-e", f"trace={calls}", *(word for rule in rules for word in ("-e", f"inject={rule}")))}


@pytest.mark.parametrize("rule", [
    "io_uring_setup:error=EPERM", "io_uring_setup:error=ENOSYS", "io_uring_setup:error=ENOMEM",
    "io_uring_enter:error=EPERM", "io_uring_register:error=EPERM"])
def test_aio_takes_over_where_io_uring_is_refused(memory, needs, rule):
    needs("strace")
    found = program.record("--smoke", memory, **injected(rule))
    assert found["run"]["engine"] == "aio"
    assert "engine" in [note["id"] for note in found["advice"]["notes"]]
    done = program.run("--smoke", "--engine=io_uring", memory, status=1, **injected(rule))
    assert "--engine=aio" in done.stderr


@pytest.mark.parametrize("rule, cause", [
    ("pread64:retval=100:when=6+", "short read"),
    ("pread64:retval=32768:when=6+", "differs from what was written"),
    ("fdatasync:error=EIO", "Input/output error"),
    ("fdatasync:error=EROFS:when=5+", "Read-only file system"),
    ("pwrite64:error=ENOSPC:when=9", "No space left"),
    ("pwrite64:error=EDQUOT", "quota"),
    ("fallocate:error=EDQUOT", "quota"),
])
def test_failing_storage_ends_the_run_with_its_cause(folder, needs, rule, cause):
    needs("strace")
    done = program.run("--smoke", "--allow-busy", folder, status=1, **injected(rule))
    assert cause in done.stderr and done.stdout == "" and not os.listdir(folder)


def test_a_mount_that_maps_the_owner_keeps_direct_io(folder, needs):
    """There the kernel refuses O_NOATIME. Other calls of fcntl must go through."""
    needs("strace")
    arguments = ("--smoke", "--allow-busy", "--pg-version=19", folder)
    program.run(*arguments, env=faults.TRACED,
                prefix=faults.strace("-e", "trace=fcntl", log=folder / "log"))
    calls = (folder / "log").read_text().splitlines()
    first = 1 + next(i for i, call in enumerate(calls) if "O_NOATIME" in call)
    found = program.record(*arguments, **injected(f"fcntl:error=EPERM:when={first}"))
    assert found["run"]["direct"]


def test_a_quota_shrinks_the_scratch_file(folder, needs):
    needs("strace")
    found = program.record("--time=0.3", "--size=130MB", "--allow-busy", folder,
                           **injected("fallocate:error=EDQUOT:when=1"))
    assert found["run"]["span_bytes"] == 16 << 20


@pytest.mark.plain_build
@pytest.mark.parametrize("limit", [
    "prlimit --nofile=12", "prlimit --memlock=0", "prlimit --as=48000000",
    "prlimit --fsize=3000000", "taskset --cpu-list " + str(min(os.sched_getaffinity(0)))])
def test_tight_limits(folder, as_user, limit):
    found = program.record("--smoke", "--allow-busy", "--pg-version=19", folder,
                           prefix=limit.split(), **as_user)
    assert program.values(found)["read_iops_peak"] > 0


@pytest.mark.plain_build
def test_few_descriptors_mean_one_job(memory):
    """On tmpfs a job is limited by its CPU, so the search wants more."""
    found = program.record("--smoke", "--pg-version=19", memory, prefix=["prlimit", "--nofile=12"])
    assert {point["jobs"] for point in found["points"]} == {1}


@pytest.mark.plain_build
@pytest.mark.parametrize("limit, cause", [("--nofile=4", "Too many open files"),
                                          ("--fsize=100000", "file size limit")])
def test_limits_that_are_too_tight(memory, limit, cause):
    done = program.run("--smoke", "--pg-version=19", memory, prefix=["prlimit", limit], status=1)
    assert cause in done.stderr and done.stdout == ""


def test_two_runs_take_turns(memory):
    command = [program.PROGRAM, "--time=1", "--format=json", memory]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
            for _ in range(2)]
    outputs = [run.communicate() for run in runs]
    assert sum("waiting for another run" in stderr for _, stderr in outputs) == 1
    assert all(json.loads(stdout)["run"]["overlapped"] is False for stdout, _ in outputs)
