"""The manual's examples, run as they are written, on a directory of the test's."""
import json
import os
import re
import subprocess

import pytest

from support import postgres, program


def example(heading):
    manual = (program.ROOT / "man/pg-calibrate.1").read_text()
    text = re.search(rf"\.SS {heading}\n.*?\.EX\n(.*?)\.EE", manual, re.DOTALL)[1]
    return text.replace("\\-", "-").replace("\\e", "\\")


@pytest.fixture
def shell(folder, as_user, bindir):
    """pg-calibrate is on the path, with a short time and leave to share this busy machine."""
    (folder / "bin").mkdir()
    (folder / "bin/pg-calibrate").write_text(
        '#!/bin/sh\ncase "$*" in *--load* | *--smoke*) ;; *) set -- --time=1 "$@" ;; esac\n'
        f'exec {as_user["program"]} --allow-busy "$@"\n')
    (folder / "bin/pg-calibrate").chmod(0o755)
    environment = {"PATH": f"{folder}/bin:/usr/sbin:/usr/bin", "HOME": str(folder),
                   "LC_ALL": "C.UTF-8"}

    def run(script, **options):
        done = subprocess.run(["sh", "-e"], input=script.replace("/mnt/nvme", str(folder)),
                              env=environment, text=True, capture_output=True,
                              **{**options, "cwd": folder})
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
    return run


def test_before_initdb(shell, folder):
    fragment = shell(example("Before initdb"), **postgres.AS_USER)
    assert (folder / "data/calibrate.conf").read_text() == fragment


def test_with_pg_createcluster(shell, folder, needs):
    needs("root", "pg_createcluster")
    script = example("With pg_createcluster").replace("/etc/postgresql", "$PG_CLUSTER_CONF_ROOT")
    name = f"test{os.getpid()}"
    shown = shell(f"""export PG_CLUSTER_CONF_ROOT={folder}/etc; mkdir $PG_CLUSTER_CONF_ROOT
        trap 'pg_dropcluster 15 {name}' EXIT
        {script.replace('tuned', name)}
        cat {folder}/etc/15/{name}/conf.d/calibrate.conf
        /usr/lib/postgresql/15/bin/postgres -C block_size -D {folder}/etc/15/{name}""")
    assert "PostgreSQL 15" in shown and "\n8192\n" in shown


def test_a_smoke_check(shell, needs):
    needs("root", "mkfs.ext4")
    assert shell(example("A smoke check in CI")).count("BLCKSZ = 8 kB") == 4


def test_with_ansible(shell, folder, needs):
    needs("ansible-playbook")
    (folder / "tasks.yaml").write_text(example("With Ansible"))
    (folder / "play.yaml").write_text(json.dumps([{
        "hosts": "localhost", "connection": "local", "gather_facts": False,
        "vars": {"record": f"{folder}/r.json", "pgdata": f"{folder}/data", "confdir": str(folder)},
        "tasks": [{"import_tasks": "tasks.yaml"}]}]))
    assert re.findall(r"changed=(\d)", shell("ansible-playbook play.yaml </dev/null\n" * 2)) == [
        "2", "0"]
    assert "oltp" in (folder / "calibrate.conf").read_text()
