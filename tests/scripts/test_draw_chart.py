"""scripts/draw_chart.py, as a user runs it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "draw_chart.py"
HEADER = "suite,name,status,speed\n"


def draw(results: str) -> "subprocess.CompletedProcess[str]":
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "times.csv").write_text(results)
        command = [sys.executable, str(SCRIPT), "times.csv"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


class DrawChart(unittest.TestCase):
    def test_a_bar_reaches_the_geometric_mean_of_the_timed_cases(self) -> None:
        run = draw(HEADER + "a<b,x,timed,1\na<b,y,timed,4\na<b,z,skipped,\nslow,x,timed,0.5\n")
        chart = ElementTree.fromstring(run.stdout)
        labels = {label.text: label for label in chart.findall("{*}text")}
        self.assertLessEqual({"a<b", "2.00", "slow", "0.50"}, labels.keys())
        self.assertEqual(len(chart.findall("{*}circle")), 3)
        for bar, ticks in zip(chart.findall("{*}rect")[1:], [("1", "2"), ("0.5", "1")], strict=True):
            left, right = (float(labels[tick].attrib["x"]) for tick in ticks)
            self.assertAlmostEqual(float(bar.attrib["x"]), left)
            self.assertAlmostEqual(float(bar.attrib["width"]), right - left)

    def test_bad_results_get_a_message_and_no_chart(self) -> None:
        for results, message in [
            ("types,ops,m,n,k\n", "times.csv:1: the header has no column 'suite'"),
            (HEADER + "a,x,timed,fast\n", "times.csv:2: speed is 'fast'"),
            (HEADER + "a,x,skipped,\n", "no case was timed"),
        ]:
            run = draw(results)
            self.assertEqual((run.returncode, run.stdout), (2, ""))
            self.assertIn(message, run.stderr)
