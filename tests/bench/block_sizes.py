"""Servers built at other block sizes, against the gains that the advice predicts."""
import argparse
import contextlib
import pathlib
import subprocess
import threading
import time

import workloads
from support import postgres, program

SECONDS = 2
SERVER = {**workloads.SERVER, "shared_buffers": "32MB"}


def built(folder, page_kb, wal_page_kb):
    prefix = folder / f"build-{page_kb}-{wal_page_kb}"
    if not (prefix / "bin/postgres").exists():
        subprocess.run([program.ROOT / "tests/bench/build-server", prefix,
                        f"--with-blocksize={page_kb}", f"--with-wal-blocksize={wal_page_kb}"],
                       check=True)
    return prefix / "bin"


def loaded(bindir, data, quickly, scale):
    cluster = postgres.Cluster(bindir, data)
    with quickly(), cluster.initdb().running({"fsync": "off"}):
        cluster.pgbench("-i", "-s", scale)
        cluster.sql("CREATE TABLE log (n int)")
    with quickly():
        cluster.program("initdb", "--sync-only", data)
    return cluster


@contextlib.contextmanager
def uncached(cluster):
    """Stands in for data far larger than memory, by dropping the heap from the page cache."""
    heap = cluster.data / cluster.sql("SELECT pg_relation_filepath('pgbench_accounts')")[0][0]
    stop = threading.Event()

    def evict():
        while postgres.evict(heap) or not stop.wait(0.1):
            pass

    evictor = threading.Thread(target=evict)
    evictor.start()
    try:
        yield
    finally:
        stop.set()
        evictor.join()


def page_rates(cluster):
    def rate(*options):
        return cluster.pgbench("-n", "-M", "prepared", "-T", SECONDS, *options)

    with cluster.running(SERVER), uncached(cluster):
        rates = {"light reads": rate("-S", "-c", 2), "saturated reads": rate("-S", "-c", 64)}
        writes = rate("-N", "-c", 64)
        start = time.perf_counter()
        cluster.sql("CHECKPOINT")
        rates["saturated writes"] = writes * SECONDS / (SECONDS + time.perf_counter() - start)
    return rates


def commit_rates(cluster):
    with cluster.running(SERVER):
        script = cluster.socket / "insert.sql"
        script.write_text("INSERT INTO log VALUES (1);\n")
        return {"commits": cluster.pgbench("-n", "-T", SECONDS, "-f", script)}


def compare(disk, sizes, measure, scale, arguments):
    """Builds `sizes`, but with a smaller WAL page if that is what the advice says."""
    with workloads.place(disk) as (folder, quickly):
        found = program.record("--workload=oltp", "--data-size=1TB", folder)
        if measure is commit_rates and found["advice"]["xlog_blcksz"] == 4096:
            sizes = 8, 4
        bindirs = {size: built(arguments.builds, *size) for size in ((8, 8), sizes)}
        clusters = {size: loaded(bindir, folder / "{}-{}".format(*size), quickly, scale)
                    for size, bindir in bindirs.items()}
        rates = workloads.interleaved(clusters, measure, arguments.rounds)
    advice = found["advice"]
    print(f"{disk}: advised {advice['blcksz']} and {advice['xlog_blcksz']}; predicted",
          {name: tuple(advice[name].values()) for name in advice if name.startswith("gain")})
    print(f"  built with {sizes}:",
          {name: round(rates[sizes][name] / rates[8, 8][name], 2) for name in rates[sizes]})
    if "commits" in rates[sizes]:
        print(f"  commit ceiling {1e6 / program.values(found)['commit_us']:.0f} a second;"
              f" pgbench reached {rates[8, 8]['commits']:.0f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", type=pathlib.Path, help="a folder that keeps the built servers")
    parser.add_argument("--page-disks", nargs="*", default=[
        "flash-4k", "cloud-gp", "channels=40 read_us=2500 write_us=2000 mibps=45 page=4096"])
    parser.add_argument("--wal-disks", nargs="*", default=[
        "flash-16k", "consumer flush_us=1700", "flash-4k read_us=500 write_us=500 mibps=4"])
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    for disk in arguments.page_disks:
        compare(disk, (4, 8), page_rates, 20, arguments)
    for disk in arguments.wal_disks:
        compare(disk, (8, 16), commit_rates, 1, arguments)


if __name__ == "__main__":
    main()
