import contextlib
import subprocess

import pytest

from support import disks, postgres


@pytest.fixture
def modelled(needs):
    """Mounts a modelled disk for the rest of the test."""
    needs("root", "losetup", "mkfs.ext4")
    if subprocess.run(["sh", "-c", "test -c /dev/fuse && losetup -f"],
                      capture_output=True).returncode:
        pytest.skip("needs FUSE and a free loop device")
    with contextlib.ExitStack() as stack:
        yield lambda description: stack.enter_context(disks.mounted(*description.split()))


@pytest.fixture
def mount(needs, folder):
    """Runs mount with these arguments, on a new directory, until the test ends."""
    needs("root")
    with contextlib.ExitStack() as stack:
        def mounted(*arguments):
            target = stack.enter_context(postgres.user_folder(folder))
            subprocess.run(["mount", *arguments, target], check=True)
            stack.callback(subprocess.run, ["umount", target], check=True)
            return target
        yield mounted


@pytest.fixture
def loop(needs, mount, folder):
    """Mounts a new filesystem on a loop device of the test's own."""
    needs("root", "losetup")
    with contextlib.ExitStack() as stack:
        def make(kind, sector=512, direct="on", options="defaults"):
            needs(f"mkfs.{kind}")
            image = folder / "image"
            subprocess.run(["truncate", "-s", "512M", image], check=True)
            device = subprocess.check_output(
                ["losetup", "--find", "--show", f"--sector-size={sector}", f"--direct-io={direct}",
                 image], text=True).strip()
            stack.callback(subprocess.run, ["losetup", "-d", device], check=True)
            subprocess.run([f"mkfs.{kind}", "-q", device], check=True, capture_output=True)
            return mount("-o", options, device)
        yield make


@pytest.fixture
def bindir(request):
    """The programs of the version that the test is parametrized with, or Debian's."""
    major = getattr(request, "param", 15)
    return postgres.find_bindir(major) or pytest.skip(f"needs PostgreSQL {major}")
