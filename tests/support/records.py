"""Records to load: a saved one, and seeded variations of it."""
import json
import math

from support import program

SAVED = program.ROOT / "tests/fixtures/records/flash-4k.v1.json"


def saved():
    return json.loads(SAVED.read_text())


def write(path, record):
    path.write_text(json.dumps(record))
    return f"--load={path}"


def estimate(value, margin=1.03):
    return {"value": value, "low": value / margin, "high": value * margin}


def random_record(rng):
    def between(low, high):
        return math.exp(rng.uniform(math.log(low), math.log(high)))

    record = saved()
    for name, finding in record["findings"].items():
        spread = 2 if "ratio" in name else 30
        record["findings"][name] = None if rng.random() < 0.03 else estimate(
            finding["value"] * between(1 / spread, spread), between(1.01, 1.5))
    size = between(1e8, 1e14)
    record["topology"]["filesystem"].update(
        type=rng.choice(("ext4", "xfs", "btrfs", "zfs")), size_bytes=size, free_bytes=size * 0.9)
    record["intent"].update(workload=rng.choice(("oltp", "mixed", "analytics")),
                            data_bytes=rng.choice((None, between(1e9, 1e14))))
    return record


def sweep(points):
    record = saved()
    record["run"]["mode"] = "sweep"
    record["findings"] = dict.fromkeys(record["findings"])
    record["points"] = [{**record["points"][0], "pattern": ("randread", "randwrite")[i % 2],
                         "block_bytes": 1024 << i // 2 % 6, "depth": 1 + i // 12 % 128,
                         "jobs": 1 + i // 1536} for i in range(points)]
    return record


def active_lines(fragment):
    return [line for line in fragment.splitlines() if line and not line.startswith("#")]
