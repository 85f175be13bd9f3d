"""The tables and workloads of the server benchmark. Every workload returns seconds."""
import concurrent.futures
import contextlib
import os
import statistics
import threading
import time

import psycopg2.errors

from support import disks, postgres

# `k` is uncorrelated with the heap. Sparse reads go to the large table, so that a scan cannot
# warm it; dense ones go to the small table, so that a bad plan ends in seconds.
ROWS = {"large": 1_000_000, "small": 130_000}
SERVER = {"autovacuum": "off", "jit": "off"}


def load(cluster):
    with cluster.running({"fsync": "off"}):
        for table, rows in ROWS.items():
            cluster.sql(
                f"CREATE TABLE {table} (id int, k int, pad text)",
                "SELECT setseed(0.5)",
                f"INSERT INTO {table} SELECT id, random() * {rows}, repeat(md5(id::text), 6)"
                f" FROM generate_series(1, {rows}) id",
                f"CREATE INDEX ON {table} (k)", f"CREATE UNIQUE INDEX ON {table} (id)",
                f"VACUUM (FREEZE, ANALYZE) {table}")
        cluster.pgbench("-i", "-s", 4)
    cluster.program("initdb", "--sync-only", cluster.data)


def scan(table, rows, start=1000):
    return f"SELECT sum(length(pad)) FROM {table} WHERE k >= {start} AND k < {start + rows}"


def lookups(count):
    """A join that the planner makes a nested loop or a hash, as random_page_cost says."""
    return (f"SELECT sum(length(pad)) FROM generate_series(1, {count}) g"
            f" JOIN small ON id = g * 7919 % {ROWS['small']}")


def join(rows):
    return ("SELECT sum(length(b.pad)) FROM large a JOIN large b ON b.id = a.id + 0"
            f" WHERE a.k < {rows}")


def timed(cursor, statement):
    start = time.perf_counter()
    cursor.execute(statement)
    return time.perf_counter() - start


def fastest(run, statement, cached):
    """A cached query is so quick that it is timed in batches, and the best of a few counts."""
    once = run(statement)
    if not cached:
        return once
    batch = max(1, round(0.01 / run(statement)))
    return min(run(f"{statement};" * batch) / batch for _ in range(3))


def one(statement, *preparation):
    def workload(cluster, cached=False):
        with contextlib.closing(cluster.connect()) as connection:
            cursor = connection.cursor()
            for step in preparation:
                cursor.execute(step)
            if statement.startswith("SELECT"):
                cursor.execute(f"EXPLAIN {statement}")  # Loads the catalogs.
            return fastest(lambda text: timed(cursor, text), statement, cached)
    return workload


def together(sessions, rows):
    statement = (f"SELECT sum(length(pad)) FROM large WHERE k >= {rows} * SESSION"
                 f" AND k < {rows} * (SESSION + 1)")

    def workload(cluster, cached=False):
        cursors = [cluster.connect().cursor() for _ in range(sessions)]

        def run(text):
            start = time.perf_counter()
            list(pool.map(timed, cursors,
                          (text.replace("SESSION", str(i + 50)) for i in range(sessions))))
            return time.perf_counter() - start

        with concurrent.futures.ThreadPoolExecutor(sessions) as pool:
            run(f"EXPLAIN {statement}")
            return fastest(run, statement, cached)
    return workload


def point_beside(sessions):
    """The 99th percentile of a one-row lookup while other sessions run bitmap scans."""
    def keep_scanning(connection, start, done):
        with contextlib.suppress(psycopg2.errors.QueryCanceled):
            while not done.is_set():
                connection.cursor().execute(
                    f"SET enable_indexscan = off; {scan('large', 200, start)}")
                start += 200

    def workload(cluster):
        cursor, times, done = cluster.connect().cursor(), [], threading.Event()
        others = [cluster.connect() for _ in range(sessions)]
        with concurrent.futures.ThreadPoolExecutor(sessions) as pool:
            scans = [pool.submit(keep_scanning, other, 1000 + 50_000 * i, done)
                     for i, other in enumerate(others)]
            try:
                # With fewer than a hundred, the p99 would be the one unluckiest.
                while len(times) < 150 or sum(times) < 0.8:
                    times.append(timed(cursor, "SELECT pad FROM large"
                                       f" WHERE id = {1 + len(times) * 7919 % 999_983}"))
            finally:
                done.set()
                for other in others:
                    other.cancel()
        for each in scans:
            each.result()
        return statistics.quantiles(times[1:], n=100, method="inclusive")[-1]
    return workload


def pgbench(clients):
    return lambda cluster: 1 / cluster.pgbench("-n", "-N", "-T", 1, "-c", clients, "-M", "prepared")


# The five whose geometric mean is the headline.
QUERIES = {
    "sparse range": one(scan("large", 200)),
    "middle range": one(scan("small", 400)),
    "dense range": one(scan("small", 8000)),
    "join": one(join(100)),
    "sequential": one("SELECT sum(length(pad)) FROM small"),
}
READS = {
    **QUERIES,
    "half range": one(scan("small", 3000)),
    "densest range": one(scan("small", 14000)),
    "200 lookups": one(lookups(200)),
    "700 lookups": one(lookups(700)),
    "limit": one("SELECT pad FROM large WHERE k BETWEEN 5000 AND 6000 OR k < 500 LIMIT 10"),
    "8 scans": together(8, 40),
    "32 scans": together(32, 20),
}
COLD = {
    **READS,
    "sparse analyze": one("ANALYZE large (pad)", "BEGIN", "SET default_statistics_target = 1"),
    "dense analyze": one("ANALYZE small (k)", "BEGIN", "SET default_statistics_target = 7"),
    "vacuum": one("VACUUM (DISABLE_PAGE_SKIPPING) small"),
    "point beside 1": point_beside(1),
    "point beside 8": point_beside(8),
}
# Larger than shared_buffers, so that even cached it goes through the I/O workers.
CACHED = {**READS, "large range": one(scan("large", 25000)),
          "3000 lookups": one(lookups(3000))}
WRITES = {"pgbench 1": pgbench(1), "pgbench 16": pgbench(16)}


class Bench:
    """Runs the workloads on one loaded cluster."""

    def __init__(self, cluster):
        self.cluster = cluster
        with cluster.running():
            self.heaps = [cluster.data / path for path, in cluster.sql(
                "SELECT pg_relation_filepath(t) FROM unnest('{large,small}'::regclass[]) t")]

    def cold(self, settings, workloads):
        times = {}
        for name, workload in workloads.items():
            with self.cluster.running({**SERVER, **settings}):
                for heap in self.heaps:
                    postgres.evict(heap)
                times[name] = workload(self.cluster)
        return times

    @contextlib.contextmanager
    def warmed(self):
        """One server for many calls of `cached`, with the heaps in the kernel's cache."""
        for heap in self.heaps:
            heap.read_bytes()
        with self.cluster.running(SERVER):
            try:
                yield
            finally:
                self.cluster.reload({})

    def cached(self, settings, workloads):
        self.cluster.reload(settings)
        return {f"cached {name}": workload(self.cluster, True)
                for name, workload in workloads.items()}

    def writes(self, settings):
        with self.cluster.running({**SERVER, **settings}):
            return {name: workload(self.cluster) for name, workload in WRITES.items()}


def interleaved(configurations, measure, rounds, tries=1):
    """{configuration: {workload: median}}. Configurations that are alike share their runs.

    Each round counts the least of its `tries`, which lie far apart in time.
    """
    distinct = [each for i, each in enumerate(configurations.values())
                if each not in list(configurations.values())[:i]]
    runs = [[] for _ in distinct]
    for turn in range(rounds * tries):
        for i in range(len(distinct))[::1 if turn % 2 else -1]:
            runs[i].append(measure(distinct[i]))

    def medians(own):
        return {workload: statistics.median(min(run[workload] for run in own[first::rounds])
                                            for first in range(rounds)) for workload in own[0]}
    return {name: medians(runs[distinct.index(each)]) for name, each in configurations.items()}


@contextlib.contextmanager
def place(disk):
    """A folder on a modelled disk, or in a real directory, and a way to load data quickly."""
    if os.path.isdir(disk):
        with postgres.user_folder(disk) as folder:
            yield folder, contextlib.nullcontext
    else:
        with disks.mounted(*disk.split()) as mount:
            yield mount.path, mount.at_full_speed
