import html.parser
import json
import os
import re

import pytest
import yaml

from support import program, records

LOAD = (f"--load={records.SAVED}", "--pg-version=18", "--workload=oltp")
ODD = "x'\"\\\n\rfsync = off\n\033[31m<img src=x onerror=alert(1)>&@body@%s\u2028"


def test_the_fragment_explains_itself():
    fragment = program.run(*LOAD, "--data-size=1TB").stdout
    lines = records.active_lines(fragment)
    assert [line.split("  #")[0] for line in lines] == [
        "effective_io_concurrency = 32", "io_workers = 16"]
    assert all(re.search(r"# .*\d", line) for line in lines)
    for text in ("PostgreSQL 18", "BLCKSZ = 4 kB", "--with-blocksize=4 --with-wal-blocksize=8",
                 "-Dblocksize=4", "pg_upgrade"):
        assert text in fragment


def test_without_a_data_size_both_answers_are_given(tmp_path):
    record = records.saved()
    record["intent"]["data_bytes"] = None
    fragment = program.run(records.write(tmp_path / "r.json", record)).stdout
    assert "BLCKSZ = 8 kB" in fragment and "--with-blocksize=4" in fragment
    assert fragment.count("\n#random_page_cost = ") == 2


def test_with_no_server_only_what_suits_all_is_set(tmp_path):
    record = records.saved()
    record["server"] = {"chosen": True}
    record["findings"]["read_iops_single"] = records.estimate(400)
    assert set(program.settings(program.record(records.write(tmp_path / "r.json", record)))) == {
        "effective_io_concurrency", "maintenance_io_concurrency"}


def test_yaml_and_sql_hold_the_same_settings(memory):
    load = (*LOAD, "--data-size=1GB")
    settings = program.settings(program.record(*load))
    assert len(settings) > 1 and yaml.safe_load(program.run(*load, "-f", "yaml").stdout) == settings
    script = program.run(*load, "-f", "sql").stdout
    assert dict(re.findall(r"^ALTER SYSTEM SET (\w+) = '(.*?)';", script, re.M)) == settings
    assert "restart" in script
    assert yaml.safe_load(program.run("--topology", "-f", "yaml", memory).stdout) == {}


@pytest.mark.parametrize("columns", [50, 80, 140])
def test_text_fits_the_width(tmp_path, columns):
    for load in (LOAD, (*LOAD, f"--compare={records.SAVED}"),
                 (records.write(tmp_path / "sweep.json", records.sweep(60)),)):
        text = program.run(*load, "-f", "text", env={"COLUMNS": str(columns), "LC_ALL": "C"}).stdout
        assert text.isascii() and "`-loop" in text
        assert max(len(line) for line in text.splitlines()) <= columns


def test_a_sweep_is_a_pivot_table(tmp_path):
    record = records.sweep(24)
    record["points"].append({**record["points"][0], "raw": True, "iops": records.estimate(
        1.25 * record["points"][0]["iops"]["value"])})
    text = program.run(records.write(tmp_path / "r.json", record), "-f", "text",
                       env={"COLUMNS": "120"}).stdout
    assert re.search(r"DEPTH +1 kB +2 kB +4 kB +8 kB +16 kB +32 kB\n +1 ", text)
    assert re.search(r"raw device.*\n.*\n +1 +[\d,]+ -20%", text)


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes = [], set()
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)


def test_the_page_stands_alone():
    text = program.run(*LOAD, "-f", "html").stdout
    page = Page(text)
    assert page.tags.count("svg") == 4 and "knee: " in text and "nan" not in text.split("nance")[0]
    assert "script" not in page.tags and not {"src", "href"} & page.attributes


def with_odd_text(value):
    if isinstance(value, dict):
        return {key: each if key in ("mode", "pattern", "write_hint", "workload")
                else with_odd_text(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(with_odd_text, value))
    return ODD if isinstance(value, str) else value


def check_stays_text(run, settings):
    outputs = {name: run("-f", name) for name in ("conf", "sql", "yaml", "text", "html", "csv")}
    for done in outputs.values():
        assert not re.search("[\x00-\x08\x0b-\x1f\u2028]", done.stdout + done.stderr)
    assert len(records.active_lines(outputs["conf"].stdout)) == len(settings)
    assert yaml.safe_load(outputs["yaml"].stdout) == settings
    assert all(re.match("--|ALTER SYSTEM|SELECT pg_reload|$", line)
               for line in outputs["sql"].stdout.split("\n"))
    assert "img" not in Page(outputs["html"].stdout).tags
    assert "onerror=alert(1)&gt;&amp;@body@%s" in outputs["html"].stdout


def test_odd_text_in_a_record_stays_text(tmp_path):
    record = records.saved()
    record["topology"]["device"].update(chunk_bytes=4096, missing_disks=1, label="x")
    record["current_settings"] = [{"name": "x", "value": "x"}]
    record = with_odd_text(record)
    record["current_settings"][0]["name"] = "maintenance_io_concurrency"
    load = records.write(tmp_path / "r.json", record)
    settings = program.settings(program.record(load))
    assert settings
    check_stays_text(lambda *more: program.run(load, *more), settings)


def test_an_odd_path_stays_text(memory):
    path = os.fsencode(f"{memory}/{ODD}") + b"\xff"
    os.mkdir(path)
    check_stays_text(lambda *more: program.run("--topology", path, *more), {})
    found = json.loads(program.run("--smoke", "-f", "json", path).stdout)
    assert found["topology"]["directory"] == f"{memory}/{ODD}\\xff"
    assert "\033" not in program.run(b"--x\033", status=2).stderr
