"""The io_uring engine beside fio, on one filesystem: IOPS, and I/Os per CPU-second."""
import argparse
import pathlib
import statistics
import tempfile

from support import fio, program

TUNED = {"fixedbufs": 1, "registerfiles": 1, "gtod_reduce": 1, "norandommap": 1}


def ours(folder, size, depth, seconds):
    point, = program.record("--sweep", "--pattern=randread", f"--block-size={size}",
                            f"--depth={depth}", f"--time={seconds}", "--engine=io_uring",
                            folder)["points"]
    return point["iops"]["value"], point["ios"] / point["cpu_seconds"]


def theirs(path, size, depth, seconds, **options):
    """As for ours, the CPU time is that of the job's thread while it measures."""
    job = fio.run(path, seconds, **fio.random_job("randread", size, depth), **options)
    cpu_seconds = (job["usr_cpu"] + job["sys_cpu"]) / 100 * job["job_runtime"] / 1000
    return job["read"]["iops"], job["read"]["total_ios"] / cpu_seconds


def compare(folder, path, size, depth, arguments):
    cell = size, depth, arguments.seconds
    batch = {"iodepth_batch_submit": max(depth // 4, 1), "iodepth_batch_complete_max": depth,
             "iodepth_batch_complete_min": max(depth // 4, 1)}
    rounds = [(ours(folder, *cell), theirs(path, *cell), theirs(path, *cell, **TUNED, **batch))
              for _ in range(arguments.rounds)]

    def ratio(peer, figure):
        return statistics.median(each[0][figure] / each[peer][figure] for each in rounds)

    print(f"{size} bytes, depth {depth}: {statistics.median(r[0][0] for r in rounds):.0f} IOPS."
          f" Against plain fio: IOPS {ratio(1, 0):.2f}, per CPU-second {ratio(1, 1):.2f}."
          f" Against tuned fio: IOPS {ratio(2, 0):.2f}, per CPU-second {ratio(2, 1):.2f}.",
          flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory")
    parser.add_argument("--sizes", default="4096,8192")
    parser.add_argument("--depths", default="32,128")
    parser.add_argument("--seconds", type=float, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--mebibytes", type=int, default=512, help="of fio's file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.directory) as folder:
        path = pathlib.Path(folder) / "fio"
        fio.make_file(path, arguments.mebibytes)
        for size in map(int, arguments.sizes.split(",")):
            for depth in map(int, arguments.depths.split(",")):
                compare(folder, path, size, depth, arguments)


if __name__ == "__main__":
    main()
