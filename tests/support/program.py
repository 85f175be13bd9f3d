"""The programs under test, from the build folder that $PG_CALIBRATE_BUILD names."""
import json
import os
import pathlib
import subprocess

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("PG_CALIBRATE_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "pg-calibrate"


def run(*arguments, status=0, program=PROGRAM, prefix=(), env=None, **options):
    """Runs pg-calibrate, and checks its exit status unless that is None."""
    done = subprocess.run([*map(str, prefix), program, *map(os.fsdecode, map(as_word, arguments))],
                          capture_output=True, encoding="utf-8", timeout=options.pop("timeout", 90),
                          env={**os.environ, **(env or {})}, **options)
    assert status is None or done.returncode == status, f"{done.returncode}: {done.stderr}"
    return done


def as_word(argument):
    return argument if isinstance(argument, bytes) else str(argument)


def record(*arguments, **options):
    return json.loads(run("--format=json", *arguments, **options).stdout)


def values(found):
    """A record's findings, without their intervals."""
    return {name: finding and finding["value"] for name, finding in found["findings"].items()}


def settings(found):
    return {setting["name"]: setting["value"] for setting in found["advice"]["settings"]}


def warnings(found):
    return {warning["id"] for warning in found["advice"]["warnings"]}


class Simulator:
    """The co-process of tests/sim/simulate.c."""

    def __init__(self):
        self.process = subprocess.Popen([BUILD / "tests/simulate"], text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.communicate()

    def ask(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def search(self, *words, seconds=""):
        self.ask("disk", *words)
        return self.ask("search", seconds)
