"""The cmocka programs, so that one command runs and counts everything."""
import subprocess

import pytest

from support import program


@pytest.mark.parametrize("name", sorted(
    path.stem for path in (program.ROOT / "tests/unit").glob("test_*.c")))
def test_unit(name):
    done = subprocess.run([program.BUILD / "tests" / name], text=True, capture_output=True)
    assert done.returncode == 0 and "[  PASSED  ]" in done.stderr, done.stdout + done.stderr
