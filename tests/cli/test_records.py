import json
import shutil
import subprocess

import jsonschema
import pytest

from support import program, records

FORMATS = ("conf", "text", "json", "sql", "yaml", "html", "csv")
SCHEMA = program.ROOT / "docs/record.schema.json"


def test_the_published_schema_is_current():
    assert subprocess.check_output([program.BUILD / "tests/schema"]) == SCHEMA.read_bytes()


@pytest.mark.parametrize("arguments", [
    "--smoke /dev/shm", "--topology /var/tmp -X /dev/shm", "--sweep --depth=2 -t 0.01 /dev/shm",
    f"--load={records.SAVED} --compare={records.SAVED}"])
def test_records_follow_the_schema(arguments):
    found = program.record(*arguments.split())
    jsonschema.validate(found, json.loads(SCHEMA.read_text()))
    found["points"] = [{"pattern": "sideways"}]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(found, json.loads(SCHEMA.read_text()))


@pytest.mark.parametrize("name", FORMATS)
def test_a_loaded_record_gives_the_same_bytes(folder, name):
    first = program.run("--time=0.4", "--size=64MB", "--allow-busy", "--data-size=1TB", "-f", name,
                        "--workload=oltp", f"--save={folder}/r.json", folder / "data")
    assert program.run(f"--load={folder}/r.json", "-f", name).stdout == first.stdout


def contains(whole, part):
    if isinstance(part, dict):
        return all(contains(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == part


@pytest.mark.parametrize("path", sorted(records.SAVED.parent.glob("*.json")), ids=lambda p: p.name)
def test_released_records_load_whole(path):
    stored = json.loads(path.read_text())
    del stored["advice"]
    assert contains(program.record(f"--load={path}"), stored)


def test_advice_for_another_version_and_workload():
    found = program.record(f"--load={records.SAVED}", "--pg-version=19")
    assert program.settings(found)["io_max_workers"] == "16"
    found = program.record(f"--load={records.SAVED}", "--pg-version=19", "--data-size=1GB")
    assert program.settings(found)["random_page_cost"] == "1.5"
    assert "io_workers" not in program.settings(found) and found["advice"]["blcksz"] == 8192


def test_a_program_that_a_record_names_is_never_run(tmp_path):
    (tmp_path / "postgres").write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    (tmp_path / "postgres").chmod(0o755)
    for chosen in (True, False):
        record = records.saved()
        record["server"].update(bindir=str(tmp_path), chosen=chosen)
        program.run(records.write(tmp_path / "r.json", record))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("resave", [
    lambda record: "\ufeff" + json.dumps(record, indent=4).replace("\n", "\r\n"),
    lambda record: json.dumps({**record, "ticket": [1, {"x": None}]}, sort_keys=True),
    lambda record: json.dumps(json.loads(json.dumps(record), parse_int=float)),
])
def test_a_record_saved_again_loads_alike(resave):
    again = program.run("--load=-", input=resave(records.saved()))
    assert again.stdout == program.run(f"--load={records.SAVED}").stdout


def nested(depth):
    return {"name": f"d{depth}", "members": [nested(depth - 1)] if depth else []}


@pytest.mark.parametrize("content, cause", [
    (lambda: "", "line 1"),
    (lambda: records.SAVED.read_text()[:900], "line "),
    (lambda: "[]", "not a record"),
    (lambda: {"format_version": 2}, "format version 2"),
    (lambda: {"findings": {"commit_us": 5}}, '"findings.commit_us" must be'),
    (lambda: {"findings": {"commit_us": {"value": -1}}}, "in range"),
    (lambda: {"points": [{"pattern": "x"}]}, "randread"),
    (lambda: {"topology": {"device": nested(40)}}, "nested"),
    (lambda: {"points": [{}] * 50001}, "more than 50000"),
    (lambda: "[" * 100000, "depth"),
    (lambda: " " * (17 << 20), "larger than 16 MB"),
])
def test_bad_records(tmp_path, content, cause):
    made = content()
    (tmp_path / "r.json").write_text(
        made if isinstance(made, str) else json.dumps({**records.saved(), **made}))
    done = program.run(f"--load={tmp_path}/r.json", status=1)
    assert cause in done.stderr and "r.json" in done.stderr and done.stdout == ""


@pytest.mark.parametrize("name", FORMATS)
def test_compare(tmp_path, name):
    slower = records.saved()
    slower["findings"]["commit_us"] = records.estimate(
        1.25 * slower["findings"]["commit_us"]["value"])
    load = records.write(tmp_path / "slower.json", slower)
    done = program.run(load, f"--compare={records.SAVED}", "-f", name, status=3)
    assert "slower" in done.stdout and "error" not in done.stderr
    program.run(f"--load={records.SAVED}", f"--compare={tmp_path}/slower.json", "-f", name)


def test_a_baseline_without_findings_is_refused_before_measuring(tmp_path, memory):
    program.run("--topology", f"--save={tmp_path}/r.json", memory)
    done = program.run("--time=1h", f"--compare={tmp_path}/r.json", memory, status=1)
    assert "cannot be compared" in done.stderr


def on_a_large_volume():
    record = records.saved()
    record["topology"]["filesystem"].update(size_bytes=1e15, free_bytes=1e15)
    return record


def test_an_existing_clusters_values_are_respected(tmp_path):
    record = on_a_large_volume()
    record["current_settings"] = [{"name": "max_wal_size", "value": "65536"},
                                  {"name": "effective_io_concurrency", "value": "200"},
                                  {"name": "maintenance_io_concurrency", "value": "16"},
                                  {"name": "random_page_cost", "value": "1.1"}]
    load = records.write(tmp_path / "r.json", record)
    assert program.settings(program.record(load)) == {
        "effective_io_concurrency": "32", "io_workers": "16", "random_page_cost": "4",
        "max_wal_size": "64GB"}
    assert "65536MB" in program.run(load).stdout


@pytest.mark.parametrize("volume_bytes, megabytes", [(1e15, 8192), (1.5e9, 128)])
def test_a_fragment_that_replaces_its_forerunner_keeps_the_wal_size(tmp_path, volume_bytes,
                                                                    megabytes):
    record = records.saved()
    record["topology"]["filesystem"].update(size_bytes=volume_bytes, free_bytes=volume_bytes)
    first = program.settings(program.record(records.write(tmp_path / "r.json", record)))
    record["current_settings"] = [{"name": "max_wal_size", "value": str(megabytes)}]
    second = program.settings(program.record(records.write(tmp_path / "r.json", record)))
    assert second["max_wal_size"] == first["max_wal_size"]


def test_the_wal_is_sized_for_a_clusters_linked_directory(tmp_path, memory):
    (tmp_path / "PG_VERSION").write_text("18\n")
    (tmp_path / "pg_wal").symlink_to(memory)
    found = program.record(records.write(tmp_path / "r.json", on_a_large_volume()), tmp_path)
    assert found["topology"]["filesystem"]["size_bytes"] == shutil.disk_usage(memory).total


def test_the_server_on_the_path_comes_before_a_package(tmp_path):
    (tmp_path / "postgres").write_text(
        '#!/bin/sh\n[ "$2" = server_version_num ] && echo 150001 || echo 4096\n')
    (tmp_path / "postgres").chmod(0o755)
    found = program.record(f"--load={records.SAVED}", "--pg-version=15",
                           env={"PATH": str(tmp_path)})
    assert found["server"]["block_bytes"] == 4096


def test_the_wal_is_sized_for_the_volume_that_it_will_be_on(tmp_path, memory):
    found = program.record(records.write(tmp_path / "r.json", on_a_large_volume()), memory)
    assert found["topology"]["filesystem"]["size_bytes"] == shutil.disk_usage(memory).total


def test_cached_reads_on_zfs_leave_what_rests_on_no_measurement(tmp_path):
    record = on_a_large_volume()
    record["topology"]["filesystem"]["type"] = "zfs"
    record["findings"]["read_iops_single"] = records.estimate(100000)
    assert program.settings(program.record(records.write(tmp_path / "r.json", record))) == {
        "wal_init_zero": "off", "wal_recycle": "off", "max_wal_size": "8GB"}
