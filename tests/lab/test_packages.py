"""Each way to install, from a clone of what is committed, and then with that clone gone."""
import re
import shutil
import subprocess

import pytest

from support import program


def shell(script, folder):
    done = subprocess.run(["sh", "-ec", script], cwd=folder, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def clone(needs, tmp_path):
    needs("git")
    if not (program.ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    shell(f"git clone -q {program.ROOT.as_uri()} source", tmp_path)
    return tmp_path / "source"


def check_installed(prefix, clone, memory):
    shutil.rmtree(clone)
    fragment = program.run("--time=0.5", memory, program=prefix / "bin/pg-calibrate").stdout
    assert "BLCKSZ = 8 kB" in fragment
    for pattern in ("man/man1/pg-calibrate.1*", "bash-completion/completions/pg-calibrate",
                    "pg-calibrate/capture", "pg-calibrate/record.schema.json"):
        assert list((prefix / "share").glob(pattern))


def test_meson_install_and_the_rpm_of_meson_dist(clone, tmp_path, memory, needs):
    needs("rpmbuild", "rpm2cpio", "cpio")
    shell(f"""meson setup build --prefix={tmp_path}/local -Dtests=disabled -Dbuildtype=plain
        meson install -C build
        meson dist -C build --no-tests
        rpmbuild -tb --nodeps --define '_topdir {tmp_path}/rpm' --define 'optflags -O1' \\
            --dbpath {tmp_path}/db build/meson-dist/*.tar.xz""", clone)
    check_installed(tmp_path / "local", clone, memory)
    shell("rpm2cpio rpm/RPMS/*/pg-calibrate-[0-9]*.rpm | cpio -id", tmp_path)
    check_installed(tmp_path / "usr", tmp_path / "rpm", memory)


def test_the_debian_package(clone, tmp_path, memory, needs):
    needs("dpkg-buildpackage", "dh", "lintian")
    shell("DEB_BUILD_OPTIONS=nocheck dpkg-buildpackage -b -uc -us", clone)
    shell("lintian --fail-on error,warning pg-calibrate_*.deb; dpkg-deb -x pg-calibrate_*.deb .",
          tmp_path)
    check_installed(tmp_path / "usr", clone, memory)


@pytest.mark.parametrize("name", ["debian/changelog", "packaging/pg-calibrate.spec",
                                  "man/pg-calibrate.1", "CHANGELOG.md"])
def test_versions_agree(name):
    first = re.search(r"\d+\.\d+\.\d+", (program.ROOT / name).read_text())[0]
    assert program.run("--version").stdout.split()[1] == first
