"""What is written, and what is left. tests/bench/faults.py runs the full campaigns."""
import os
import random
import re
import stat
import subprocess

import pytest

from support import faults, postgres, program, records

LOAD = f"--load={records.SAVED}"


def opened_for_writing(log):
    return [line for line in log.read_text().splitlines()
            if re.search(r"O_WRONLY|O_RDWR|O_CREAT|\b(creat|mkdir|mknod|truncate)(at)?\(", line)]


def traced(log):
    return {"prefix": faults.strace("-f", "-e", "trace=%file", log=log), "env": faults.TRACED}


@pytest.mark.plain_build
def test_only_scratch_files_and_outputs_are_opened_for_writing(folder, tmp_path, needs):
    needs("strace")
    (folder / "wal").mkdir()
    done = program.run("--time=0.5", "--allow-busy", "-f", "html", "-o", tmp_path / "r.html",
                       "--save", tmp_path / "r.json", f"--compare={records.SAVED}",
                       "-X", folder / "wal", folder, status=None, **traced(tmp_path / "log"))
    assert done.returncode in (0, 3), done.stderr
    opened = opened_for_writing(tmp_path / "log")
    assert (tmp_path / "r.html").exists() and all("O_TMPFILE" in line for line in opened)
    assert [line.split('"')[1] for line in opened] == list(
        map(str, (tmp_path, tmp_path, folder / "wal", folder / "wal", folder)))
    assert all("O_EXCL" in line and "0600" in line for line in opened[2:])


@pytest.mark.plain_build
def test_topology_writes_nothing(tmp_path, needs):
    needs("strace")
    program.run("--topology", "/var/tmp", **traced(tmp_path / "log"))
    assert "mountinfo" in (tmp_path / "log").read_text()
    assert opened_for_writing(tmp_path / "log") == []


@pytest.mark.parametrize("seed", range(12))
def test_killed_at_any_moment(memory, seed):
    faults.kill_one(memory, random.Random(seed))


@pytest.mark.plain_build
def test_a_sample_of_failing_system_calls(memory, needs):
    needs("strace")
    rng = random.Random(1)
    statuses = set()
    for i, point in enumerate(rng.sample(faults.injection_points(memory, most=8), 30)):
        (memory / str(i)).mkdir()
        statuses.add(faults.inject_one(memory / str(i), *point, rng.choice(("EIO", "ENOSPC"))))
    assert {0, 1} <= statuses


@pytest.mark.plain_build
def test_a_filesystem_without_nameless_files(memory, needs):
    """As on NFS. strace's -P matches the directory's own opening, not that of files in it."""
    needs("strace")
    refuse = faults.strace("-P", memory, "-P", memory / "data", "-e", "trace=openat",
                           "-e", "inject=openat:error=EOPNOTSUPP", log="/dev/stderr")
    done = program.run("--pg-version=19", *faults.prepare(memory), prefix=refuse)
    assert len(re.findall("O_TMPFILE.*INJECTED", done.stderr)) == 4
    faults.check_aftermath(memory, succeeded=True)


def test_an_output_keeps_its_owner_and_mode(tmp_path):
    output = tmp_path / "out.conf"
    output.write_text("old")
    postgres.give_to_user(output)
    output.chmod(0o604)
    program.run(LOAD, "-o", output)
    assert output.read_text() == program.run(LOAD).stdout
    assert (output.stat().st_uid, stat.S_IMODE(output.stat().st_mode)) == (
        postgres.USER.pw_uid, 0o604)


def test_our_own_symbolic_link_is_followed(tmp_path):
    (tmp_path / "link").symlink_to("real.conf")
    program.run(LOAD, "-o", "link", cwd=tmp_path)
    assert (tmp_path / "link").is_symlink() and "BLCKSZ" in (tmp_path / "real.conf").read_text()


@pytest.mark.parametrize("target, output", [("victim/file", "link"), ("victim", "link/file")])
def test_a_planted_symbolic_link_is_refused(tmp_path, needs, target, output):
    needs("root")
    (tmp_path / "victim").mkdir()
    (tmp_path / "victim/file").write_text("precious")
    (tmp_path / "link").symlink_to(target)
    os.lchown(tmp_path / "link", postgres.USER.pw_uid, -1)
    assert "another user" in program.run(LOAD, "--save", tmp_path / output, status=1).stderr
    assert (tmp_path / "victim/file").read_text() == "precious"


@pytest.mark.parametrize("output, cause", [
    ("/dev/zero", "device"), ("/tmp", "Is a directory"), ("/no/such/place", "No such file")])
def test_an_impossible_output_is_refused_before_measuring(memory, output, cause):
    assert cause in program.run("--time=1h", "-o", output, memory, status=1).stderr


def test_streams_as_outputs(tmp_path):
    fragment = program.run(LOAD).stdout
    assert program.run(LOAD, "-o", "/dev/stdout", "--save=/dev/null").stdout == fragment
    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen([program.PROGRAM, "-q", LOAD, "-o", tmp_path / "pipe"]):
        assert (tmp_path / "pipe").read_text() == fragment
    assert "share one stream" in program.run(LOAD, "--save=-", status=1).stderr


def test_the_output_never_replaces_a_record(tmp_path):
    load = records.write(tmp_path / "r.json", records.saved())
    for other in (load, f"--compare={tmp_path}/r.json", f"--save={tmp_path}/./r.json"):
        done = program.run(LOAD, other, "-o", tmp_path / "r.json", status=1)
        assert "would overwrite" in done.stderr
    done = program.run(LOAD, f"--compare={tmp_path}/r.json", f"--save={tmp_path}/r.json", status=1)
    assert "would overwrite" in done.stderr


def test_a_full_or_closed_stdout():
    def cause(stdout):
        done = subprocess.run([program.PROGRAM, "-q", LOAD], stdout=stdout, stderr=subprocess.PIPE)
        assert done.returncode == 1
        return done.stderr

    with open("/dev/full", "w") as full:
        assert b"No space left" in cause(full)
    reader, writer = os.pipe()
    os.close(reader)
    assert b"Broken pipe" in cause(writer)
    os.close(writer)


@pytest.mark.plain_build
def test_half_a_fragment_is_taken_back(tmp_path):
    with open(tmp_path / "out", "w") as out:
        done = subprocess.run(["prlimit", "--fsize=500", program.PROGRAM, "-q", "--pg-version=19",
                               LOAD], stdout=out, stderr=subprocess.PIPE)
    assert done.returncode == 1 and (tmp_path / "out").read_text() == ""
