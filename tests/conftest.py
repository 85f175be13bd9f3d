import os
import pathlib
import shutil
import tempfile

import pytest

from support import postgres, program


@pytest.fixture
def memory():
    """An empty directory on tmpfs."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield pathlib.Path(folder)


@pytest.fixture
def folder():
    """An empty directory on this machine's disk, owned by an ordinary user."""
    with postgres.user_folder("/var/tmp") as path:
        yield path


@pytest.fixture(scope="session")
def as_user():
    """Options for program.run: an ordinary user, who may not be able to reach the build."""
    with postgres.user_folder("/var/tmp") as path:
        yield {"program": shutil.copy(program.PROGRAM, path), **postgres.AS_USER}


@pytest.fixture(scope="session")
def needs():
    """Skips, visibly, where a program or root is missing."""
    def check(*names):
        for name in names:
            if os.geteuid() != 0 if name == "root" else not shutil.which(name):
                pytest.skip(f"needs {name}")
    return check
