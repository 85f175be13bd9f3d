"""One setting at a time: what it gains, on the disk and workload that should favour it."""
import argparse
import contextlib
import threading
import time

import workloads
from support import postgres

WORKERS = {"io_workers": 32, "effective_io_concurrency": 32}
SMALL_WAL = {"max_wal_size": "32MB", "min_wal_size": "32MB"}


def cold(*names):
    tests = {name: workloads.COLD[name] for name in names}
    return lambda bench, settings: bench.cold(settings, tests)


def cached(*names):
    def measure(bench, settings):
        with bench.warmed():
            return bench.cached(settings, {name: workloads.CACHED[name] for name in names})
    return measure


def pgbench(clients, seconds=2):
    """With the checkpoint at the end, so that pages left unwritten are no gain."""
    def measure(bench, settings):
        with bench.cluster.running({**workloads.SERVER, **settings}) as cluster:
            rate = cluster.pgbench("-n", "-N", "-M", "prepared", "-c", clients, "-T", seconds)
            start = time.perf_counter()
            cluster.sql("CHECKPOINT")
            return {"pgbench": 1 / rate,
                    "with checkpoint": (seconds + time.perf_counter() - start) / (rate * seconds)}
    return measure


def bulk_load(bench, settings):
    """Enough WAL for several new segments."""
    with bench.cluster.running({**workloads.SERVER, **settings}) as cluster:
        start = time.perf_counter()
        cluster.sql("CREATE TABLE copy AS SELECT * FROM large LIMIT 400000", "DROP TABLE copy")
        return {"bulk load": time.perf_counter() - start}


def throttled_vacuum(bench, settings):
    """VACUUM under autovacuum's budget, beside pgbench."""
    times = {}
    with bench.cluster.running({**workloads.SERVER, "vacuum_cost_delay": "2ms", **settings}) as pg:
        pg.sql("DROP TABLE IF EXISTS dead", "CREATE TABLE dead AS SELECT * FROM small",
               "DELETE FROM dead WHERE id % 10 = 0", "CHECKPOINT")
        vacuum = threading.Thread(target=lambda: times.update(
            vacuum=workloads.one("VACUUM dead")(pg)))
        vacuum.start()
        times["pgbench beside it"] = workloads.pgbench(8)(pg)
        vacuum.join()
    return times


SCANS = cold("sparse range", "dense range", "sequential")

# (disk, version): [(workload, settings in common, [changes])]
TRIALS = {
    ("cloud-fast", 18): [
        (SCANS, WORKERS, [{"io_method": "sync"}, {"io_method": "io_uring"},
                          {"io_combine_limit": "1MB", "io_max_combine_limit": "1MB"}]),
        (cold("sparse range"), {}, [WORKERS]),
        (cached("large range"), {}, [{"io_workers": count} for count in (4, 8, 32)])],
    ("cloud-fast", 15): [
        (cold("sparse range", "dense range", "sparse analyze"), {},
         [{"effective_io_concurrency": 32, "maintenance_io_concurrency": 32}])],
    ("cloud-gp", 15): [
        (cold("sparse range", "dense range"), {}, [{"effective_io_concurrency": 4}])],
    ("consumer", 15): [
        (pgbench(16), {}, [{"commit_delay": 2500}]),
        (pgbench(16), {"shared_buffers": "16MB"}, [{"bgwriter_lru_maxpages": 1000}]),
        (throttled_vacuum, {}, [{"vacuum_cost_limit": 2000}]),
        (cached("700 lookups", "3000 lookups"), {}, [{"random_page_cost": 1.5}])],
    ("flash-4k mibps=20", 15): [
        (pgbench(32), {}, [{"wal_compression": "lz4"}])],
    ("flash-4k mibps=40", 15): [
        (pgbench(32), {}, [{"wal_compression": "lz4"}]),
        (pgbench(32, 4), SMALL_WAL, [{"max_wal_size": "256MB"}])],
    ("flash-4k fs=btrfs", 15): [
        (bulk_load, SMALL_WAL, [{"wal_init_zero": "off", "wal_recycle": "off"}]),
        (pgbench(1), {}, [{"wal_init_zero": "off", "wal_recycle": "off"}])],
    ("hdd", 15): [
        (cold("700 lookups"), {}, [{"random_page_cost": 8}, {"random_page_cost": 16}])],
}


def run_trials(bench, trials, rounds):
    for measure, common, changes in trials:
        times = workloads.interleaved(dict(enumerate([{}, *changes])),
                                      lambda change: measure(bench, {**common, **change}), rounds)
        for i, change in enumerate(changes, 1):
            gains = {name: round(times[0][name] / times[i][name], 2) for name in times[0]}
            print(f"  {change} against {common or 'the default'}: {gains}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--disk", help="only this one's trials")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    for (disk, major), trials in TRIALS.items():
        if arguments.disk not in (None, disk):
            continue
        print(f"{disk}, PostgreSQL {major}: speed-ups")
        with contextlib.ExitStack() as stack:
            folder, quickly = stack.enter_context(workloads.place(disk))
            cluster = postgres.Cluster(postgres.find_bindir(major), folder / "data")
            with quickly():
                workloads.load(cluster.initdb())
                bench = workloads.Bench(cluster)
            run_trials(bench, trials, arguments.rounds)


if __name__ == "__main__":
    main()
