"""Prints how many tests passed and how many failed. Usage: count_tests.py TESTLOG_JSON

A Catch2 program counts once for each of its test cases, and any other program once.
"""

import json
import re
import sys
from pathlib import Path


def cases_in(output: str, verdict: str) -> int:
    found = re.search(rf"^test cases:.*?(\d+) {verdict}", output, re.MULTILINE)
    return int(found[1]) if found else 0


def count(result: str, output: str) -> tuple[int, int]:
    if result == "SKIP":
        return 0, 0
    if result not in ("OK", "EXPECTEDFAIL"):
        return cases_in(output, "passed"), max(1, cases_in(output, "failed"))
    all_passed = re.search(r"^All tests passed \(\d+ assertions? in (\d+) test case", output, re.MULTILINE)
    return int(all_passed[1]) if all_passed else max(1, cases_in(output, "passed")), 0


def main() -> None:
    tests = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    counts = [count(test["result"], test.get("stdout") or "") for test in tests]
    print(sum(passed for passed, _ in counts), sum(failed for _, failed in counts))


if __name__ == "__main__":
    main()
