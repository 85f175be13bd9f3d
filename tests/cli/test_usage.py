import os
import re
import subprocess

import pytest

from support import program, records


def fails(*arguments, status, cause, **options):
    done = program.run(*arguments, status=status, **options)
    assert done.stdout == ""
    assert done.stderr.startswith("pg-calibrate: error: ") and done.stderr.count("error:") == 1
    assert cause in done.stderr


@pytest.mark.parametrize("option", ["--help", "-?"])
def test_help(option):
    text = program.run(option).stdout
    assert text.startswith("pg-calibrate measures") and max(map(len, text.splitlines())) <= 82


def test_version():
    assert re.fullmatch(r"pg-calibrate \d+\.\d+\.\d+\n", program.run("-V").stdout)


def test_every_option_is_in_the_help_the_manual_and_the_completion():
    names = re.findall(r'^\t\{ "([a-z-]+)", ', (program.ROOT / "calibrate/options.c").read_text(),
                       re.MULTILINE)
    manual = (program.ROOT / "man/pg-calibrate.1").read_text().replace("\\-", "-")
    offered = complete("--")
    assert len(names) > 25
    for name in names:
        assert f"--{name}" in program.run("--help").stdout and f"--{name}" in manual
        assert f"--{name}" in offered or f"--{name}=" in offered


def complete(*words):
    script = (f". {program.ROOT}/scripts/completion.bash; COMP_WORDS=({program.PROGRAM} \"$@\");"
              " COMP_CWORD=$#; _pg_calibrate; echo \"${COMPREPLY[@]}\"")
    return subprocess.run(["bash", "-c", script, "-", *words], text=True,
                          capture_output=True).stdout.split()


def test_completion_offers_values():
    assert complete("--workload", "=", "o") == ["oltp"]
    assert "html" in complete("-f", "")


def test_every_warning_is_in_the_manual():
    hint = program.run("--fail-on=x", "/", status=2).stderr
    manual = (program.ROOT / "man/pg-calibrate.1").read_text().replace("\\-", "-")
    ids = set(hint.split("Choose from any, ")[1].strip(".\n").split(", "))
    source = "".join(path.read_text() for path in (program.ROOT / "lib/advice").glob("warn-*.c"))
    assert ids == set(re.findall(r'add_warning\(\s*\S+,\s+"([a-z-]+)",', source))
    assert all(f".B {name}\n" in manual for name in ids)


@pytest.mark.parametrize("arguments, cause", [
    ("", "no directory"),
    ("/a /b", "too many"),
    ("--frobnicate /", "--frobnicate"),
    ("-z /", '"-z"'),
    ("/ --time", "needs a value"),
    ("--smoke=yes /", "takes no value"),
    ("--size=10XB /", '"10XB" for option --size'),
    ("--size=1kB /", "at least 4 MB"),
    ("--data-size=500 /", "with a unit"),
    ("--data-size=1,5TB /", "--data-size"),
    ("--max-throughput=1000Mbps /", "divide by 8"),
    ("--max-iops=-3 /", "--max-iops"),
    ("--time=0 /", "--time"),
    ("--workload=fast /", "oltp"),
    ("--format=xml /", "html"),
    ("--engine=sync /", "io_uring"),
    ("--pg-version=9.6 /", "14 to 19"),
    ("--fail-on=nosy /", "noisy"),
    ("--depth=4 /", "needs --sweep"),
    ("--sweep --depth=2000 /", "1 to 1024"),
    ("--sweep --block-size=3k /", "32k"),
    ("--sweep --jobs=, /", "list"),
    ("--smoke --sweep /", "cannot be used together"),
    ("--load=x --time=3", "cannot be used together"),
    ("--load=x --initdb", "no directory"),
    ("--initdb -- --data-checksums", "no directory"),
    ("--output= /", "path"),
    (f"--sweep --jobs=1,2,3,4 --depth={','.join(map(str, range(1, 999)))} /", "20000 cells"),
], ids=lambda value: value[:30])
def test_usage_errors(arguments, cause):
    fails(*arguments.split(), status=2, cause=cause)


def test_input_as_people_type_it():
    clean = program.run(f"--load={records.SAVED}", "--data-size=10GB", "--workload=oltp",
                        "--max-iops=3000", "--max-throughput=125MB", "--pg-version=17").stdout
    typed = program.run("--load", records.SAVED, "--data-size", "10 gb\r", "--workload=OLTP",
                        "--max-iops=3,000", "--max-throughput=125MiB/s", "--pg-version=17.2").stdout
    assert typed == clean


def test_a_file_or_device_in_place_of_a_directory(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "link").symlink_to("/mnt/absent/volume")
    fails(tmp_path / "file", status=1, cause="not a directory")
    fails(tmp_path / "file/below", status=1, cause="not a directory")
    fails("/dev/null", status=1, cause="is a device")
    fails("/dev/nvme77n1", status=1, cause="would be a device")
    fails(tmp_path / "link", status=1, cause="broken symbolic link")


def test_an_unwritable_directory(folder, as_user):
    folder.chmod(0o555)
    fails("--allow-busy", folder, status=1, cause="Permission denied", **as_user)
    fails("--allow-busy", "/dev/shm", "-X", folder, status=1, cause=str(folder), **as_user)


@pytest.mark.parametrize("spelling", ["{}", "{}/"])
def test_a_volume_that_failed_to_mount(tmp_path, spelling):
    (tmp_path / "fstab").write_text(
        f"/dev/sdz none swap sw 0 0\nLABEL=pg {spelling.format(tmp_path / 'pg')} xfs nofail 0 0\n")
    fstab = {"LIBMOUNT_FSTAB": str(tmp_path / "fstab")}
    fails(tmp_path / "pg/data", status=1, cause="not mounted", env=fstab)
    (tmp_path / "pg").mkdir()
    fails(tmp_path / "pg", status=1, cause="not mounted", env=fstab)
    program.run("--topology", tmp_path / "pg2", env=fstab)


def test_a_missing_directory_on_the_root_filesystem():
    found = program.record("--topology", "/no-such-volume/./data/")
    assert found["topology"]["directory"] == "/no-such-volume/data"
    assert "root-filesystem" in program.warnings(found)
    assert not os.path.exists("/no-such-volume")


def fake_server(folder, script):
    (folder / "postgres").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "postgres").chmod(0o755)
    return f"--pg-bindir={folder}"


ANSWER = 'case $2 in server_version_num) echo 170002 ;; *) echo 8192 ;; esac'


def test_a_server_that_rejects_the_fragment(tmp_path, memory):
    server = fake_server(tmp_path, f'case $* in */proc/*) echo FATAL: no; exit 1 ;; esac; {ANSWER}')
    fails("--smoke", server, memory, status=1, cause="rejected the fragment")


def test_a_server_that_is_missing_broken_or_another_version(tmp_path):
    load = f"--load={records.SAVED}"
    fails(load, f"--pg-bindir={tmp_path}", status=1, cause='"postgres"')
    fails(load, fake_server(tmp_path, "echo no libicu; exit 127"), status=1, cause="no libicu")
    fails(load, fake_server(tmp_path, ANSWER), "--pg-version=18", status=1, cause="17, not 18")


def test_the_server_on_the_path_is_the_default(tmp_path, memory):
    fake_server(tmp_path, ANSWER)
    done = program.run("--smoke", memory, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert f"PostgreSQL 17.2 in {tmp_path}" in " ".join(done.stderr.split())
