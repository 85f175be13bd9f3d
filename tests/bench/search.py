"""Time to a right answer: the search, and a fio grid, on random modelled disks."""
import argparse
import collections
import json
import pathlib
import statistics
import time

from support import disks, fio, program

DOUBTS = {"noisy", "burst", "cpu-bound"}
GRIDS = sorted(((cell, ramp) for cell in (0.1, 0.3, 1, 3, 10) for ramp in (0, 0.1, 0.3, 1, 3)),
               key=sum)


def share(flags):
    flags = list(flags)
    return f"{100 * sum(flags) / max(len(flags), 1):.1f}% of {len(flags)}"


def remembered(path, compute):
    """Truth takes far longer than the runs, so a file can keep it: {seed: findings}."""
    known = json.loads(path.read_text()) if path and path.exists() else {}

    def truth(seed, *arguments):
        if str(seed) not in known:
            known[str(seed)] = compute(seed, *arguments)
            if path:
                path.write_text(json.dumps(known))
        return known[str(seed)]
    return truth


class Run:
    def __init__(self, seed, disk, truth, found, seconds):
        self.seed, self.disk, self.truth, self.found = seed, disk, truth, found
        self.seconds, self.warnings = seconds, program.warnings(found)
        self.mistakes = disks.mistakes(disk, truth, program.values(found), self.warnings)

    def __str__(self):
        found = program.values(self.found)
        wrong = [f"{name} {found[name]} for {self.truth[name]:.4g}" if name in found else name
                 for name in self.mistakes]
        return (f"{self.seed}: {self.seconds:.1f} s {sorted(self.warnings & DOUBTS)}"
                f" {'WRONG: ' + ', '.join(wrong) if wrong else 'right'}"
                f" ({' '.join(disks.words(self.disk))})")


def summarize(runs):
    steady = [run for run in runs if disks.is_steady(run.disk)]
    peaks = [run.found["findings"]["read_iops_peak"] for run in steady]
    print("right:", share(not run.mistakes for run in runs),
          dict(collections.Counter(name for run in runs for name in run.mistakes)))
    for name, group in (("all", runs), ("steady", steady)):
        times = [run.seconds for run in group]
        print(f"seconds, {name}: median {statistics.median(times):.1f},"
              f" mean {statistics.mean(times):.1f}, most {max(times):.1f}")
    print("steady, yet doubted:", share(bool(run.warnings & DOUBTS) for run in steady))
    print("steady, median margin of the peak:"
          f" {100 * statistics.median(p['high'] / p['value'] - 1 for p in peaks):.1f}%")
    for name in runs[0].found["findings"]:
        covered = [found["low"] <= run.truth[name] <= found["high"] for run in runs
                   if name in run.truth and (found := run.found["findings"][name])]
        if covered:
            print(f"interval holds {name}:", share(covered))

    def ratios(run):
        return [run.truth[name] for name in disks.RATIOS]

    fixed = [run for run in runs if "drift" not in run.disk]
    print("no page-size effect, yet another BLCKSZ:",
          share(run.found["advice"]["blcksz"] != 8192 for run in fixed if max(ratios(run)) < 1.05))
    print("4 kB internal page, yet another XLOG_BLCKSZ:",
          share(run.found["advice"]["xlog_blcksz"] != 8192 for run in runs
                if run.disk["page"] == 4096))
    print("steady with both ratios above 1.5, and 4 kB:",
          share(run.found["advice"]["blcksz"] == 4096 for run in steady if min(ratios(run)) > 1.5))


def simulated_truth(seed, simulator):
    disk = disks.draw(seed)
    return fio.truth(disk, fio.on_simulator(simulator, *disks.words(disk)), seconds=10)


def simulated(arguments, simulator):
    truth = remembered(arguments.truth, simulated_truth)
    runs, agreement = [], []
    for seed in arguments.seeds:
        disk = disks.draw(seed)
        found = simulator.search(*disks.words(disk), f"seed={seed}")
        runs.append(Run(seed, disk, truth(seed, simulator), found, found["run"]["seconds"]))
        if arguments.verbose and (runs[-1].mistakes or runs[-1].seconds > 25):
            print(runs[-1])
        if disks.is_steady(disk):
            again = simulator.search(*disks.words(disk), f"seed={seed + 1}")
            agreement.append(program.settings(again) == program.settings(found))
    summarize(runs)
    print("steady, two runs give the same settings:", share(agreement))


def replayed_grid(arguments, simulator):
    truth = remembered(arguments.truth, simulated_truth)
    drawn = {seed: disk for seed in arguments.seeds if "drift" not in (disk := disks.draw(seed))}
    for cell, ramp in GRIDS:
        right = {seed: not disks.mistakes(disk, truth(seed, simulator), fio.grid(
            fio.on_simulator(simulator, *disks.words(disk), f"seed={seed}"), cell, ramp))
            for seed, disk in drawn.items()}
        print(f"cells of {cell} s after a ramp of {ramp} s, {fio.GRID_CELLS * (cell + ramp):.1f} s:"
              f" right on {share(right.values())}; steady",
              share(right[seed] for seed in drawn if disks.is_steady(drawn[seed])), flush=True)
        if sum(right.values()) >= 0.95 * len(right):
            return


def fio_file(mount):
    if not (mount.path / "fio").exists():
        with mount.at_full_speed():
            fio.make_file(mount.path / "fio")
    return fio.on_file(mount.path / "fio")


def real_truth(seed):
    disk = disks.draw(seed)
    with disks.mounted(*disks.words(disk)) as mount:
        return fio.truth(disk, fio_file(mount))


def real(arguments, simulator):
    truth = remembered(arguments.truth, real_truth)
    runs = []
    for seed in arguments.seeds:
        disk = disks.draw(seed)
        with disks.mounted(*disks.words(disk)) as mount:
            start = time.monotonic()
            found = program.record(f"--engine={arguments.engine}", "--workload=oltp",
                                   "--data-size=1TB", mount.path)
            seconds = time.monotonic() - start
        runs.append(Run(seed, disk, truth(seed), found, seconds))
        print(runs[-1], flush=True)
        if arguments.verbose:
            print({name: round(program.values(found)[name] / value, 2)
                   for name, value in truth(seed).items()})
    summarize(runs)


def real_grid(arguments, simulator):
    """Checks the replay against fio itself."""
    truth = remembered(arguments.truth, real_truth)
    for seed in arguments.seeds:
        disk = disks.draw(seed)
        cell = arguments.cell, arguments.ramp
        with disks.mounted(*disks.words(disk)) as mount:
            found = fio.grid(fio_file(mount), *cell)
        replay = fio.grid(fio.on_simulator(simulator, *disks.words(disk)), *cell)
        print(seed, "fio is wrong in", disks.mistakes(disk, truth(seed), found),
              "and its replay in", disks.mistakes(disk, truth(seed), replay),
              {name: round(found[name] / replay[name], 2) for name in found}, flush=True)


def main():
    modes = {"simulated": simulated, "real": real, "grid": replayed_grid, "real-grid": real_grid}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--truth", type=pathlib.Path, help="a file that keeps the truth")
    parser.add_argument("--engine", default="io_uring")
    parser.add_argument("--cell", type=float, default=0.3, help="seconds, for real-grid")
    parser.add_argument("--ramp", type=float, default=0, help="seconds, for real-grid")
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    arguments.seeds = range(arguments.first, arguments.first + arguments.count)
    with program.Simulator() as simulator:
        modes[arguments.mode](arguments, simulator)


if __name__ == "__main__":
    main()
