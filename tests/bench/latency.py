"""How long each command that measures nothing takes, on small and large inputs."""
import pathlib
import statistics
import tempfile
import time

from support import program, records, replay

FORMATS = ("conf", "text", "json", "sql", "yaml", "html", "csv")


def milliseconds(*arguments, **options):
    times = []
    for _ in range(7):
        start = time.perf_counter()
        program.run(*arguments, **options)
        times.append(1000 * (time.perf_counter() - start))
    return round(statistics.median(times))


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        print("--topology here:", milliseconds("--topology", "/var/tmp"), "ms")
        for members, mounts in ((4, 0), (64, 0), (256, 0), (4, 2500), (4, 10000)):
            root = folder / f"{members}-{mounts}"
            environment = replay.build(replay.array(members), root, mounts)
            print(f"--topology replayed, {members} members, {mounts} mounts:",
                  milliseconds("--topology", root, env=environment), "ms")
        record = records.saved()
        record["server"]["chosen"] = False
        inputs = {"a search, advised for the installed server": record,
                  "the same, for its saved server": records.saved(),
                  **{f"{n} points": records.sweep(n) for n in (100, 1000, 10000)}}
        for title, record in inputs.items():
            load = records.write(folder / "record.json", record)
            print(f"--load, {title}:", {each: milliseconds(load, "-f", each) for each in FORMATS})
        print("--compare:", milliseconds(f"--load={records.SAVED}", f"--compare={records.SAVED}"))
        print("--smoke on tmpfs:", milliseconds("--smoke", "/dev/shm"))


if __name__ == "__main__":
    main()
