"""The whole program on real block devices whose right answers are known."""
import contextlib
import os
import pathlib
import shutil
import signal
import subprocess
import sys
import time

import pytest

from support import postgres, program

pytestmark = pytest.mark.measures
LARGE = ("--workload=oltp", "--data-size=1TB", "--pg-version=18")


@pytest.mark.parametrize("profile, peak, blcksz, engines", [
    ("flash-4k", 10240, 4096, ("io_uring", "aio")), ("cloud-gp", 3000, 8192, ("io_uring", "aio")),
    ("hdd", 142, 8192, ("io_uring",))])
def test_profiles(modelled, profile, peak, blcksz, engines):
    disk = modelled(profile)
    runs = [program.record(*LARGE, f"--engine={engine}", disk.path) for engine in engines]
    for found in runs:
        assert program.values(found)["read_iops_peak"] == pytest.approx(peak, rel=0.1)
        assert found["advice"]["blcksz"] == blcksz or "noisy" in program.warnings(found)
        assert found["advice"]["xlog_blcksz"] == 8192
        assert ("slow-flush" in program.warnings(found)) == (profile == "hdd")
    assert program.settings(runs[0]) == program.settings(runs[-1])


def test_a_token_bucket(modelled):
    found = program.record(*LARGE, modelled("cloud-bucket").path)
    assert program.values(found)["read_iops_peak"] == pytest.approx(3000, rel=0.1)
    assert "burst" in program.warnings(found) and found["advice"]["blcksz"] == 8192


def test_the_wal_is_measured_where_it_will_be(modelled):
    data, wal = modelled("cloud-gp"), modelled("flash-16k flush_us=1200")
    found = program.record("-X", wal.path, data.path)
    assert program.values(found)["commit_us"] > 3200 and "slow-flush" in program.warnings(found)
    assert found["advice"]["xlog_blcksz"] == 16384 or "noisy" in program.warnings(found)
    assert any("device of its own" in note["message"] for note in found["advice"]["notes"])


def test_other_io_withholds_the_advice(modelled, needs):
    needs("fio")
    disk = modelled("flash-4k")
    with subprocess.Popen(["fio", "--name=other", f"--filename={disk.path}/other", "--size=8M",
                           "--rw=randwrite", "--bs=8k", "--direct=1", "--time_based",
                           "--runtime=60", "--thread"], stdout=subprocess.DEVNULL) as other:
        while not (disk.path / "other").exists():
            time.sleep(0.05)
        found = program.record(*LARGE, "--time=3", disk.path)
        other.terminate()
    assert "background-io" in program.warnings(found) and program.settings(found) == {}


def test_beside_cpu_hogs_it_is_right_or_warns(modelled):
    disk = modelled("flash-4k")
    hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"])
            for _ in os.sched_getaffinity(0)]
    try:
        found = program.record(*LARGE, disk.path)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    values = program.values(found)
    assert program.warnings(found) & {"noisy", "cpu-bound"} or (
        values["read_iops_peak"] == pytest.approx(10240, rel=0.1)
        and values["read_ratio_4k"] == pytest.approx(1.67, abs=0.15))


@pytest.mark.parametrize("requests", [30, 1500])
def test_a_failing_disk(modelled, requests):
    done = program.run("--smoke", modelled(f"flash-4k fail_after={requests}").path, status=1)
    assert "Input/output error" in done.stderr and done.stdout == ""


def test_a_disk_that_stops_answering(modelled):
    done = program.run(modelled("channels=64 write_us=13000000").path, status=1)
    assert "has not answered" in done.stderr and done.stdout == ""


def test_interrupted_on_a_slow_disk(modelled):
    disk = modelled("hdd")
    with subprocess.Popen([program.PROGRAM, disk.path], stdout=subprocess.PIPE) as run:
        time.sleep(1.5)
        run.terminate()
        assert run.stdout.read() == b""
    assert run.returncode == -signal.SIGTERM and os.listdir(disk.path) == ["lost+found"]


def test_a_busy_server_on_the_same_disk(modelled, bindir):
    disk = modelled("flash-4k")
    with disk.at_full_speed():
        cluster = postgres.Cluster(bindir, disk.path / "live").initdb()
    with cluster.running():
        with disk.at_full_speed():
            cluster.pgbench("-i")
        program.run("--smoke", disk.path)
        with subprocess.Popen([bindir / "pgbench", "-n", "-h", cluster.socket, "-U", "postgres",
                               "-T", "60", "-P", "1", "postgres"], stderr=subprocess.PIPE) as load:
            assert b"progress" in load.stderr.readline()
            assert "is busy" in program.run(disk.path, status=1).stderr
            program.run("--smoke", "--allow-busy", disk.path)
            load.terminate()


@contextlib.contextmanager
def started(*command, **options):
    """A command that has printed its first line, and is ended with the block."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True,
                          **options) as process:
        try:
            process.stdout.readline()
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def test_a_busy_server_in_a_container(modelled, folder):
    """Its pid and its path mean nothing outside. A shell under its name stands in for it."""
    disk = modelled("flash-4k")
    data = disk.path / "live"
    data.mkdir()
    (data / "postmaster.pid").write_text("1\n")
    (folder / "inside").mkdir()
    shutil.copy("/bin/sh", folder / "postgres")
    work = "echo; while :; do dd if=/dev/zero of=load bs=8k count=99 oflag=direct status=none; done"
    program.run("--smoke", data)
    with started("sh", "-c", work, cwd=data):
        assert "is busy" in program.run(data, status=1).stderr
    with started("unshare", "--mount", "sh", "-c",
                 'mount --bind "$1" inside && cd inside && exec "$2" -c "$3"', "sh", data,
                 folder / "postgres", work, cwd=folder):
        assert "is busy" in program.run(disk.path, status=1).stderr


def test_counters_that_are_off_do_not_pass_for_idle(modelled):
    disk = modelled("flash-4k")
    (disk.path / "postmaster.pid").write_text("1\n")
    switch = pathlib.Path("/sys/block", os.path.basename(disk.device), "queue/iostats")
    switch.write_text("0")
    try:
        assert "may be busy" in program.run(disk.path, status=1).stderr
    finally:
        switch.write_text("1")


def test_this_machines_own_disk(folder, as_user, bindir):
    """From no options to a server that runs with the fragment."""
    (folder / "data").mkdir()
    postgres.give_to_user(folder)
    os.sync()
    fragment = program.run(folder / "data", **as_user).stdout
    assert os.listdir(folder / "data") == []
    cluster = postgres.Cluster(bindir, folder / "data").initdb()
    (folder / "data/calibrate.conf").write_text(fragment)
    with open(folder / "data/postgresql.conf", "a") as conf:
        conf.write("include 'calibrate.conf'\n")
    cluster.socket = folder
    cluster.program("pg_ctl", "start", "-D", cluster.data, "-l", folder / "log",
                    "-o", f"-k {folder} -h ''")
    try:
        assert cluster.from_file("calibrate.conf") == postgres.settings_in(fragment)
    finally:
        cluster.program("pg_ctl", "stop", "-D", cluster.data)
