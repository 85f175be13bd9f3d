"""Repeated runs on a modelled disk and on one a quarter slower: --compare, and the settings."""
import argparse
import collections

from support import disks, postgres, program

BASE = "channels=24 read_us=1400 write_us=1400 flush_us=500 mibps=80 page=4096"
SLOWER = "channels=24 read_us=1750 write_us=1750 flush_us=625 mibps=64 page=4096"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    arguments = parser.parse_args()
    with postgres.user_folder() as folder:
        with disks.mounted(*BASE.split()) as mount:
            program.run(f"--save={folder}/base.json", mount.path)
        for name, disk in (("the same disk", BASE), ("25% slower", SLOWER)):
            with disks.mounted(*disk.split()) as mount:
                runs = [program.record(f"--compare={folder}/base.json", mount.path, status=None)
                        for _ in range(arguments.runs)]
            settings = collections.Counter(str(program.settings(found)) for found in runs)
            print(f"{name}: flagged in {sum(found['comparison']['slower'] for found in runs)}"
                  f" of {len(runs)} runs; {max(settings.values())} gave the same settings;"
                  f" {sum(bool(program.warnings(found)) for found in runs)} warned", flush=True)


if __name__ == "__main__":
    main()
