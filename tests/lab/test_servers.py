"""Real PostgreSQL servers."""
import concurrent.futures
import os
import random
import shutil
import subprocess

import pytest

from support import postgres, program, records

EVERY_VERSION = pytest.mark.parametrize("bindir", [14, 15, 16, 17, 18], indirect=True)


@pytest.fixture
def load(folder):
    """A record that an ordinary user can read, and that gives several settings."""
    record = records.saved()
    record["findings"]["read_iops_single"] = records.estimate(400)
    record["topology"]["filesystem"].update(size_bytes=1e12, free_bytes=1e12)
    return records.write(folder / "record.json", record)


@pytest.fixture(scope="module")
def comma_locale(needs, tmp_path_factory):
    needs("localedef")
    locales = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", locales / "de_DE.UTF-8"], check=True)
    environment = {"LOCPATH": str(locales), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=environment) == b"1,0"
    return environment


@EVERY_VERSION
def test_fragments_of_random_records_are_accepted(bindir, tmp_path, comma_locale):
    def accepted(seed):
        record = records.random_record(random.Random(seed))
        record["server"] = server
        conf = tmp_path / f"{seed}.conf"
        program.run(records.write(tmp_path / f"{seed}.json", record), "-o", conf, env=comma_locale)
        subprocess.run([bindir / "postgres", "-C", "block_size", "-D", tmp_path,
                        f"--config_file={conf}"], check=True, capture_output=True)
        return postgres.settings_in(conf.read_text())

    server = program.record(f"--load={records.SAVED}", f"--pg-bindir={bindir}")["server"]
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        fragments = list(pool.map(accepted, range(200)))
    assert len({name for fragment in fragments for name in fragment}) >= 4
    assert "1.5" in {fragment.get("random_page_cost") for fragment in fragments}


@EVERY_VERSION
def test_initdb(bindir, folder, as_user, load):
    done = program.run(load, f"--pg-bindir={bindir}", "-X", folder / "wal", "--initdb",
                       f"{folder}/data/", "--", "--data-checksums", "-N", "-U", "postgres",
                       **as_user)
    assert "--with-blocksize=4" in done.stderr
    assert (folder / "data/pg_wal").resolve() == folder / "wal"
    assert (folder / "data/calibrate.conf").stat().st_mode & 0o777 == 0o600
    with postgres.Cluster(bindir, folder / "data").running() as cluster:
        assert cluster.from_file("calibrate.conf") == postgres.settings_in(done.stdout) != {}
        assert cluster.sql("SELECT current_setting(name) FROM unnest("
                           "'{data_checksums,max_connections,shared_buffers}'::text[]) name") == [
            ("on",), ("100",), ("128MB",)]


@pytest.mark.parametrize("bindir", [18], indirect=True)
def test_the_users_initdb_options_win(bindir, folder, as_user, load):
    done = program.run(load, f"--pg-bindir={bindir}", "--initdb", folder / "data", "--", "-N",
                       "-c", "io_workers=5", "--wal-segsize=64", **as_user)
    assert set(postgres.settings_in(done.stdout)) == {
        "effective_io_concurrency", "maintenance_io_concurrency"}


def test_a_loaded_record_does_not_hide_the_new_clusters_faults(bindir, memory, as_user, load):
    postgres.give_to_user(memory)
    program.run(load, f"--pg-bindir={bindir}", "--fail-on=memory-backed", "--initdb",
                memory / "data", status=4, **as_user)
    assert os.listdir(memory) == []


def test_a_record_with_the_wal_apart_needs_a_waldir(bindir, folder, as_user):
    program.run("--topology", "-X", "/dev/shm", f"--save={folder}/r.json", folder, **as_user)
    assert "--waldir" in program.run(f"--load={folder}/r.json", f"--pg-bindir={bindir}", "--initdb",
                                     folder / "data", status=1, **as_user).stderr


def test_initdb_keeps_the_version_that_the_record_names(bindir, folder, as_user, load):
    """The record is for 18, and only 15 is to be found."""
    done = program.run(load, "--initdb", folder / "data", env={"PATH": str(bindir)}, status=1,
                       **as_user)
    assert "could not find initdb" in done.stderr


def test_a_pg_wal_that_is_a_mount_is_followed(folder, mount):
    (folder / "PG_VERSION").write_text("15\n")
    (folder / "pg_wal").mkdir()
    subprocess.run(["mount", "--bind", mount("-t", "tmpfs", "wal"), folder / "pg_wal"], check=True)
    try:
        assert "memory-backed" in program.warnings(program.record("--topology", folder))
    finally:
        subprocess.run(["umount", folder / "pg_wal"], check=True)


@pytest.mark.parametrize("option", ["config_file", "config-file"])
def test_a_configuration_outside_the_cluster(bindir, folder, as_user, load, option):
    cluster = postgres.Cluster(bindir, folder / "data").initdb()
    (folder / "elsewhere.conf").write_text(
        f"effective_io_concurrency = 7\nhba_file = '{cluster.data}/pg_hba.conf'\n")
    with cluster.running({option: folder / "elsewhere.conf"}):
        found = program.record(load, cluster.data, **as_user)
    assert {"name": "effective_io_concurrency", "value": "7"} in found["current_settings"]


def test_what_initdb_would_refuse_is_refused_at_once(bindir, folder, as_user):
    def refusal(*arguments, **options):
        return program.run("--time=1h", f"--pg-bindir={bindir}", "--initdb", *arguments, status=1,
                           **(options or as_user)).stderr

    (folder / "full/lost+found").mkdir(parents=True)
    (folder / "empty").mkdir()
    postgres.give_to_user(folder)
    assert "lost+found" in refusal(folder / "full")
    assert "lost+found" in refusal(folder / "data", "-X", folder / "full")
    assert "mount point" in refusal("/dev/shm")
    assert "Permission denied" in refusal("/usr/data")
    assert "inside the new cluster" in refusal(folder / "empty", "-o", folder / "empty/out.conf")
    assert "must be apart" in refusal(folder / "data", "-X", folder / "data/wal")
    assert "--data-cheksums" in refusal(folder / "data", "--", "--data-cheksums")
    assert "not allowed" in refusal(folder / "data", "--", "-D", "/tmp/elsewhere")
    assert "not allowed" in refusal(folder / "data", "--", "-kD", "/tmp/elsewhere")
    assert os.geteuid() != 0 or "root" in refusal(folder / "data", cwd="/")
    assert sorted(os.listdir(folder)) == ["empty", "full"]


def test_a_failed_initdb_leaves_nothing(bindir, folder, as_user, load):
    done = program.run(load, f"--pg-bindir={bindir}", "-o", folder / "out", "--initdb",
                       folder / "data", "--", "--encoding=klingon", status=1, **as_user)
    assert "initdb failed" in done.stderr and os.listdir(folder) == ["record.json"]


def test_stopped_during_initdb(bindir, folder, as_user, load):
    with subprocess.Popen([as_user["program"], load, f"--pg-bindir={bindir}", "--initdb",
                           folder / "data"], stderr=subprocess.PIPE, **postgres.AS_USER) as run:
        while not (folder / "data/postgresql.conf").exists():
            assert run.poll() is None
        run.terminate()
        run.wait()
        assert os.listdir(folder) == ["record.json"]


def snapshot(directory):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size)
            for path in (directory, *directory.rglob("*"))}


def test_an_existing_cluster(bindir, folder, as_user, load):
    cluster = postgres.Cluster(bindir, folder / "data").initdb()
    with open(cluster.data / "postgresql.auto.conf", "a") as conf:
        conf.write("effective_io_concurrency = 7\n")
    before = snapshot(cluster.data)
    assert "It is now 7." in " ".join(
        program.run(load, cluster.data, **as_user).stdout.replace("#", "").split())
    found = program.record("--smoke", "--allow-busy", cluster.data, **as_user)
    assert {"name": "random_page_cost", "value": "4"} in found["current_settings"]
    assert "already holds" in program.run("--initdb", cluster.data, status=1, **as_user).stderr
    assert snapshot(cluster.data) == before

    with cluster.running():
        for inside in (cluster.data, cluster.data / "base"):
            assert "is running" in program.run(inside, status=1).stderr
        program.run("--smoke", "--allow-busy", cluster.data)
        shutil.copy(cluster.data / "postmaster.pid", folder)
    shutil.move(folder / "postmaster.pid", cluster.data)
    assert "is running" not in program.run("--smoke", cluster.data, status=None).stderr


@pytest.mark.parametrize("bindir", [15, 18], indirect=True)
def test_the_sql_script_runs(bindir, folder, load):
    advise = (load, f"--pg-bindir={bindir}", "--data-size=1GB")
    program.run(*advise, "-f", "sql", "-o", folder / "calibrate.sql")
    cluster = postgres.Cluster(bindir, folder / "data").initdb()
    with cluster.running():
        cluster.program("psql", "-X", "-h", cluster.socket, "-U", "postgres", "-v",
                        "ON_ERROR_STOP=1", "-f", folder / "calibrate.sql")
    with cluster.running():
        assert cluster.from_file("auto.conf") == program.settings(program.record(*advise))
