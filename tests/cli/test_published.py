"""The search on other people's measurements of real drives, which are not in this repository.

$PG_CALIBRATE_PUBLISHED names a folder whose surfaces/ holds pattern,block_bytes,depth,iops tables.
"""
import csv
import os
import pathlib

import pytest

from support import fio, program

FOLDER = pathlib.Path(os.environ.get("PG_CALIBRATE_PUBLISHED", "/nonexistent")) / "surfaces"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="needs $PG_CALIBRATE_PUBLISHED")


def search(name):
    with program.Simulator() as simulator:
        return simulator.search(f"surface={FOLDER}/{name}.csv", "max_depth=1024", "seed=1")


@pytest.mark.parametrize("name, size", [
    ("nvme-samsung-980pro", 8192), ("nvme-intel-p4510", 8192), ("sata-intel-s4610", 4096),
    ("sata-samsung-860pro", 4096), ("sata-samsung-pm883", 4096), ("raid0-4xssd-p420i", 4096)])
def test_peak_and_knee(name, size):
    with open(FOLDER / f"{name}.csv") as table:
        curve = {int(row["depth"]): float(row["iops"]) for row in csv.DictReader(table)
                 if row["pattern"] == "randread" and int(row["block_bytes"]) == size}
    found, peak = program.values(search(name)), max(curve.values())
    assert found["read_iops_peak"] == pytest.approx(peak, rel=0.1)
    assert 1 / 1.5 <= found["knee_depth"] / fio.knee_of(curve, peak) <= 1.5


def test_page_size_ratios():
    found = program.values(search("nvme-aws-i3-xlarge"))
    assert found["read_ratio_4k"] == pytest.approx(1.42, abs=0.15)
    assert found["write_ratio_4k"] == pytest.approx(1.42, abs=0.15)


@pytest.mark.parametrize("name", ["ebs-gp3-4000iops", "ebs-gp3-16000iops"])
def test_an_iops_cap_keeps_the_page_size(name):
    assert search(name)["advice"]["blcksz"] == 8192
