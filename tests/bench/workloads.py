"""The tables and workloads of the server benchmark. Every workload returns seconds."""
import concurrent.futures
import contextlib
import statistics
import time

from support import postgres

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


def join(rows, inner):
    return (f"SELECT sum(length(b.pad)) FROM large a JOIN {inner} b ON b.id = a.id %"
            f" {ROWS[inner]} WHERE a.k < {rows}")


def timed(cursor, statement):
    start = time.perf_counter()
    cursor.execute(statement)
    return time.perf_counter() - start


def one(statement, *preparation):
    def workload(cluster, repeats=1):
        with contextlib.closing(cluster.connect()) as connection:
            cursor = connection.cursor()
            for step in preparation:
                cursor.execute(step)
            if statement.startswith("SELECT"):
                cursor.execute(f"EXPLAIN {statement}")  # Loads the catalogs.
            return min(timed(cursor, statement) for _ in range(repeats))
    return workload


def together(sessions, rows):
    def workload(cluster, repeats=1):
        cursors = [cluster.connect().cursor() for _ in range(sessions)]
        scans = [scan("large", rows, 1000 + i * rows) for i in range(sessions)]
        for cursor, statement in zip(cursors, scans):
            cursor.execute(f"EXPLAIN {statement}")
        times = []
        with concurrent.futures.ThreadPoolExecutor(sessions) as pool:
            for _ in range(repeats):
                start = time.perf_counter()
                list(pool.map(timed, cursors, scans))
                times.append(time.perf_counter() - start)
        return min(times)
    return workload


def point_beside(sessions):
    """The 99th percentile of a one-row lookup while other sessions run range scans."""
    def workload(cluster):
        end = time.perf_counter() + 0.8

        def repeat(statement):
            cursor, times = cluster.connect().cursor(), []
            while time.perf_counter() < end or len(times) < 2:
                times.append(timed(cursor, statement(len(times))))
            return times[1:]

        with concurrent.futures.ThreadPoolExecutor(sessions) as pool:
            for session in range(sessions):
                pool.submit(repeat, lambda i, first=session * 50_000:
                            scan("large", 200, 1000 + first + 200 * i))
            times = repeat(lambda i: f"SELECT pad FROM large WHERE id = {1 + i * 7919 % 999_983}")
        return statistics.quantiles(times * 2, n=100, method="inclusive")[-1]
    return workload


def pgbench(clients):
    return lambda cluster: 1 / cluster.pgbench("-n", "-N", "-T", 1, "-c", clients, "-M", "prepared")


# The five whose geometric mean is the headline.
QUERIES = {
    "sparse range": one(scan("large", 200)),
    "middle range": one(scan("small", 400)),
    "dense range": one(scan("small", 8000)),
    "join": one(join(100, "large")),
    "sequential": one("SELECT sum(length(pad)) FROM small"),
}
READS = {
    **QUERIES,
    "wide join": one(join(250, "small")),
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

    def warm(self):
        for heap in self.heaps:
            heap.read_bytes()

    def cached(self, settings):
        with self.cluster.running({**SERVER, **settings}):
            times = {f"cached {name}": workload(self.cluster, 7)
                     for name, workload in READS.items()}
            times.update({name: workload(self.cluster) for name, workload in WRITES.items()})
        return times
