"""CI's totals, from logs as Meson writes them."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/count_tests.py"


def totals(*tests: tuple[str, str]) -> str:
    with tempfile.NamedTemporaryFile("w") as log:
        log.writelines(json.dumps({"result": result, "stdout": output}) + "\n" for result, output in tests)
        log.flush()
        return subprocess.check_output([sys.executable, SCRIPT, log.name], text=True).strip()


class CountTests(unittest.TestCase):
    def test_counts_catch2_cases_and_plain_programs(self) -> None:
        catch2 = ("OK", "====\nAll tests passed (90 assertions in 12 test cases)\n")
        self.assertEqual(totals(catch2, ("OK", ""), ("SKIP", "")), "13 0")

    def test_counts_failed_cases(self) -> None:
        self.assertEqual(totals(("FAIL", "test cases: 12 | 10 passed | 2 failed\n")), "10 2")

    def test_a_program_that_dies_has_failed_whatever_it_printed(self) -> None:
        leaked = ("FAIL", "All tests passed (9 assertions in 3 test cases)\n")
        self.assertEqual(totals(leaked, ("TIMEOUT", "")), "0 2")
