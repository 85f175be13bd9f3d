"""Real servers with the defaults, PGTune's settings, ours, and the best that a sweep finds."""
import argparse
import contextlib
import itertools
import statistics

import workloads
from support import disks, postgres, program

HARM = 1.25
BESIDE = ("point beside 1", "point beside 8")
SCANS = ("half range", "densest range")


def pgtune(found, major):
    """PGTune (commit 7caef27) for a mixed workload, with the disk type that a user would pick."""
    spinning = found["topology"]["device"]["rotational"]
    settings = {"effective_io_concurrency": 2 if spinning else 200,
                "random_page_cost": 4 if spinning else 1.1,
                "min_wal_size": "1GB", "max_wal_size": "4GB"}
    if found["server"]["has_lz4"]:
        settings["wal_compression"] = "lz4"
    if major >= 18:
        settings["io_method"] = "io_uring"
    return settings


def speedup(times, base):
    return statistics.geometric_mean(base[name] / times[name] for name in workloads.QUERIES)


def chosen(*names):
    return {name: workloads.COLD[name] for name in (*workloads.QUERIES, *names)}


def sweep(bench, major):
    """The fastest settings, in one run each, of those that do no harm: depths, then page costs."""
    tests = chosen(*SCANS, BESIDE[0])
    default = bench.cold({}, tests)

    def gain(settings):
        times = bench.cold(settings, tests)
        harmless = all(times[name] < (2.5 if name in BESIDE else HARM) * default[name]
                       for name in tests)
        return speedup(times, default) if harmless else 0

    def best_of(so_far, candidates):
        return max([so_far, *((gain(each), each) for each in candidates)], key=lambda pair: pair[0])

    best = best_of((1, {}), (
        {"effective_io_concurrency": max(depth, 16), "io_workers": min(depth, 32)} if major == 18
        else {"effective_io_concurrency": depth} for depth in (2, 8, 16, 32, 64)))
    return best_of(best, [{**best[1], "random_page_cost": cost} for cost in (2, 8)])[1]


def advised(record, bindir, *options):
    return program.settings(program.record(f"--load={record}", f"--pg-bindir={bindir}", *options))


def report_harm(title, times, default):
    ratios = {name: times[name] / default[name] for name in times}
    print(f"  {title}, over the default's time, worst first:", ", ".join(
        f"{name} {ratios[name]:.2f}" for name in sorted(ratios, key=ratios.get, reverse=True)))


def measure_cold(bench, configurations, rounds):
    """Only the defaults and ours need every workload."""
    everything = [configurations[name] for name in ("default", "ours", "ours, 1 TB")]
    tests = {name: test for name, test in workloads.COLD.items() if name not in BESIDE}
    cold = workloads.interleaved(
        {name: each for name, each in configurations.items() if name != "ours, 1 GB"},
        lambda settings: bench.cold(settings, tests if settings in everything else chosen()),
        rounds)
    ours = cold["ours, 1 TB"]
    print("  cold queries, speed-up of ours over:", ", ".join(
        f"{name} {speedup(ours, cold[name]):.2f}" for name in ("default", "PGTune", "best")))
    for name in ("ours", "ours, 1 TB"):
        report_harm(f"cold, {name}", cold[name], cold["default"])


def measure_point(bench, configurations, rounds):
    """Apart from the other workloads: what they leave to be written would set the p99."""
    tests = {name: workloads.COLD[name] for name in BESIDE if name in workloads.COLD}
    found = workloads.interleaved(
        {name: configurations[name] for name in ("default", "PGTune", "ours, 1 TB")},
        lambda settings: bench.cold(settings, tests), rounds)
    for name, p99 in found["ours, 1 TB"].items():
        print(f"  {name}: p99 {1000 * p99:.1f} ms, {p99 / found['default'][name]:.2f} times the"
              f" default's, {p99 / found['PGTune'][name]:.2f} times PGTune's")


def measure_writes(bench, configurations, rounds):
    found = workloads.interleaved({name: configurations[name] for name in ("default", "ours")},
                                  bench.writes, rounds)
    report_harm("writes, ours", found["ours"], found["default"])


def measure_cached(bench, configurations, rounds):
    """A shared CPU changes speed by half from second to second, so the turns are short.

    The control differs from the default in nothing that matters, and so shows the noise.
    """
    compared = {name: configurations[name] for name in ("default", "ours", "ours, 1 GB")}
    compared["control"] = {"log_rotation_age": 1}
    found = {name: {} for name in compared}
    with bench.warmed():
        for query in workloads.CACHED.items():
            for name, times in workloads.interleaved(
                    compared, lambda settings: bench.cached(settings, dict([query])), rounds,
                    tries=4).items():
                found[name].update(times)
    for name in ("ours", "ours, 1 GB", "control"):
        report_harm(f"cached, {name}", found[name], found["default"])


PARTS = {"point": measure_point, "cold": measure_cold, "writes": measure_writes,
         "cached": measure_cached}


def compare(disk, bindir, arguments):
    with workloads.place(disk) as (folder, quickly), postgres.user_folder() as elsewhere:
        record = elsewhere / "record.json"
        found = program.record(f"--pg-bindir={bindir}", f"--save={record}", folder)
        major, findings = found["server"]["major"], program.values(found)
        cluster = postgres.Cluster(bindir, folder / "data")
        with quickly():
            workloads.load(cluster.initdb())
            bench = workloads.Bench(cluster)
        configurations = {
            "default": {}, "PGTune": pgtune(found, major), "ours": advised(record, bindir),
            "ours, 1 TB": advised(record, bindir, "--data-size=1TB"),
            "ours, 1 GB": advised(record, bindir, "--data-size=1GB"),
            "best": {} if arguments.no_sweep else sweep(bench, major)}
        print(f"{disk}, PostgreSQL {major}:"
              f" K = {findings['read_iops_peak'] / findings['read_iops_single']:.1f}")
        print("  ours, 1 TB:", configurations["ours, 1 TB"], "best:", configurations["best"])
        for part in arguments.parts.split(","):
            with quickly() if part == "cached" else contextlib.nullcontext():
                PARTS[part](bench, configurations, arguments.rounds)


def parallel_disks(first_seed):
    """Steady random disks that serve at least 15 reads at once."""
    for seed in itertools.count(first_seed):
        disk = disks.draw(seed)
        latency = (disk["read_us"] + disk.get("seek_us", 0)) / 1e6
        cap = min(disk.get("iops", 1e9), disk["mibps"] * 2**20 / max(disk["page"], 8192))
        if disks.is_steady(disk) and min(disk["channels"], cap * latency) >= 15:
            yield " ".join(disks.words(disk))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("disks", nargs="*", help="modeldisk descriptions, or directories")
    parser.add_argument("--draw", nargs=2, type=int, default=(0, 0), metavar=("SEED", "COUNT"))
    parser.add_argument("--versions", default="15,18")
    parser.add_argument("--pg-bindir")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--no-sweep", action="store_true")
    parser.add_argument("--parts", default=",".join(PARTS), help="some of %(default)s")
    parser.add_argument("--skip", default="", help="cold workloads to leave out, with commas")
    arguments = parser.parse_args()
    for name in filter(None, arguments.skip.split(",")):
        del workloads.COLD[name]
    bindirs = ([arguments.pg_bindir] if arguments.pg_bindir
               else [postgres.find_bindir(major) for major in arguments.versions.split(",")])
    drawn = itertools.islice(parallel_disks(arguments.draw[0]), arguments.draw[1])
    for disk in (*arguments.disks, *drawn):
        for bindir in bindirs:
            compare(disk, bindir, arguments)


if __name__ == "__main__":
    main()
