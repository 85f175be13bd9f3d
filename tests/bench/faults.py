"""The full fault campaigns, of which the tests run a sample."""
import argparse
import collections
import concurrent.futures
import pathlib
import random
import tempfile

from support import faults


def in_new_folder(parent, action, *arguments):
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        try:
            return action(pathlib.Path(folder), *arguments)
        except AssertionError as problem:
            print("FAILED", arguments, repr(problem), flush=True)
            return "failed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory")
    parser.add_argument("--kills", type=int, default=500)
    arguments = parser.parse_args()
    parent = arguments.directory
    with concurrent.futures.ProcessPoolExecutor(4) as pool:
        def campaign(action, cases):
            return [future.result() for future in
                    [pool.submit(in_new_folder, parent, action, *case) for case in cases]]

        kills = campaign(faults.kill_one, [(random.Random(i),) for i in range(arguments.kills)])
        print(f"{len(kills)} kills: {kills.count('failed')} failed; the slowest death took",
              f"{max((each for each in kills if each != 'failed'), default=0):.2f} s", flush=True)
        points = in_new_folder(parent, faults.injection_points, 20)
        statuses = campaign(faults.inject_one, [
            (*point, ("EIO", "ENOSPC", "ENOMEM")[i % 3]) for i, point in enumerate(points)])
        print(f"{len(points)} injected faults, by exit status:", collections.Counter(statuses))
    return "failed" in kills + statuses


if __name__ == "__main__":
    raise SystemExit(main())
