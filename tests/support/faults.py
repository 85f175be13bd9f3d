"""Runs that are killed, or whose system calls fail, and what must hold afterwards."""
import collections
import json
import os
import pathlib
import re
import signal
import subprocess
import time

from support import program

OLD = "# the old fragment\n"
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL)

# These cannot fail, or the C library takes it that they cannot. A close that reports an error has
# still freed the descriptor, which an injected one would not.
INFALLIBLE = {"close",
              "arch_prctl", "brk", "execve", "exit", "exit_group", "futex", "getegid", "geteuid",
              "getgid", "getpid", "getppid", "gettid", "getuid", "munmap", "rseq", "rt_sigreturn",
              "rt_sigprocmask", "set_robust_list", "set_tid_address", "umask"}

# LeakSanitizer does not work under a tracer.
TRACED = {"ASAN_OPTIONS": "detect_leaks=0"}


def prepare(folder):
    """A directory to measure, and an old output file. Returns the arguments of a short run."""
    (folder / "data").mkdir()
    (folder / "out.conf").write_text(OLD)
    (folder / "out.conf").chmod(0o640)
    return ["--allow-busy", "--smoke", f"--output={folder}/out.conf", f"--save={folder}/out.json",
            str(folder / "data")]


def processes_mentioning(folder):
    """Children inherit the environment, which names the run's folder."""
    found = []
    for path in pathlib.Path("/proc").glob("[0-9]*/environ"):
        try:
            if f"RUN_IN={folder}\0".encode() in path.read_bytes():
                found.append(path.parent.name)
        except OSError:
            pass
    return found


def check_aftermath(folder, succeeded):
    assert not list((folder / "data").iterdir())
    assert {path.name for path in folder.iterdir()} <= {"data", "out.conf", "out.json"}
    fragment = (folder / "out.conf").read_text()
    assert (folder / "out.conf").stat().st_mode & 0o777 == 0o640
    assert "Left alone:" in fragment and fragment.endswith("\n") or (
        fragment == OLD and not succeeded)
    if succeeded or (folder / "out.json").exists():
        assert json.loads((folder / "out.json").read_text())["advice"]


def kill_one(folder, rng):
    """Returns how long the run took to die."""
    number = rng.choice(SIGNALS)
    with subprocess.Popen([program.PROGRAM, *prepare(folder)], stderr=subprocess.DEVNULL,
                          env={**os.environ, "RUN_IN": str(folder)}) as run:
        time.sleep(rng.uniform(0, 0.75))
        run.send_signal(number)
        start = time.monotonic()
    seconds = time.monotonic() - start
    assert run.returncode in (0, -number)
    check_aftermath(folder, run.returncode == 0)
    while processes_mentioning(folder):
        assert number == signal.SIGKILL and time.monotonic() < start + 5
    return seconds


def strace(*options, log="/dev/null"):
    return ["strace", "-qq", "-o", log, *options]


def injection_points(folder, most=60):
    """(call, n) for each call that a run makes; of those that it repeats, the first `most`."""
    program.run(*prepare(folder), prefix=strace(log=folder / "log"), env=TRACED)
    calls = re.findall(r"^(\w+)\(", (folder / "log").read_text(), re.MULTILINE)
    # The dynamic loader ends with prlimit64; its calls come before the program's first instruction.
    loader = collections.Counter(calls[:calls.index("prlimit64")])
    loops = ("io_uring_enter", "pread64", "pwrite64", "fdatasync", "fadvise64", "clock_gettime",
             "sync_file_range")
    return [(call, n) for call, count in collections.Counter(calls).items()
            if call not in INFALLIBLE
            for n in range(1 + loader[call], 1 + (min(count, most) if call in loops else count))]


def inject_one(folder, call, n, error):
    done = program.run(*prepare(folder), status=None, env=TRACED, prefix=strace(
        "-e", f"trace={call}", "-e", f"inject={call}:error={error}:when={n}"))
    context = f"{call} {n} {error}: {done.returncode} {done.stderr}"
    assert done.returncode in (0, 1), context
    assert done.returncode != 1 or done.stderr.count("pg-calibrate: error: ") == 1, context
    check_aftermath(folder, done.returncode == 0)
    assert done.returncode == 0 or (folder / "out.conf").read_text() == OLD, context
    return done.returncode
