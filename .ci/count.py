"""Adds up a CI run: each test of a pytest step, and every other step as one."""
import pathlib
import sys
import xml.etree.ElementTree


def count(result: pathlib.Path) -> tuple[int, int, int]:
    """Passed, failed and skipped. A step that failed counts so even if none of its tests did."""
    step_failed = int(result.read_text().strip() != "passed")
    report = result.with_suffix(".xml")
    if not report.exists():
        return 1 - step_failed, step_failed, 0
    suite = xml.etree.ElementTree.parse(report).getroot()[0].attrib
    failed, skipped = int(suite["failures"]) + int(suite["errors"]), int(suite["skipped"])
    return int(suite["tests"]) - failed - skipped, max(failed, step_failed), skipped


def main() -> int:
    counts = map(count, pathlib.Path(sys.argv[1]).glob("*.result"))
    passed, failed, skipped = map(sum, zip(*counts))
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
