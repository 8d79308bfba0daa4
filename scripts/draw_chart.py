#!/usr/bin/env python3
"""Draws the README's chart, as SVG on standard output, from what `tgblas bench --csv` wrote.

Each suite gets a bar to the geometric mean of its speeds, and a dot for each case.
"""

import argparse
import csv
import math
import statistics
import sys
from html import escape
from pathlib import Path

WIDTH = 760
PLOT_LEFT = 110
PLOT_RIGHT = WIDTH - 70
PLOT_TOP = 58
ROW_HEIGHT = 24

FASTER = "#2f7ebc"
SLOWER = "#d9772b"
INK = "#24292f"
FAINT = "#d8dee4"


class BadResultsError(Exception):
    """Holds the file, the line and the cause."""


def read_speeds(path: Path, speeds: dict[str, list[float]]) -> None:
    """Adds the speed of each timed case to the list of its suite."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = csv.DictReader(file, restval="")
        for column in ("suite", "status", "speed"):
            if column not in (rows.fieldnames or ()):
                raise BadResultsError(f"{path}:1: the header has no column '{column}'")
        for row in rows:
            if row["status"] != "timed":
                continue
            try:
                speed = float(row["speed"])
            except ValueError:
                speed = math.nan
            if not 0 < speed < math.inf:
                cause = f"speed is '{row['speed']}', but must be a positive number"
                raise BadResultsError(f"{path}:{rows.line_num}: {cause}")
            speeds.setdefault(row["suite"].removeprefix("'"), []).append(speed)


class Axis:
    """Logarithmic, so that half as fast is as far from 1 as twice as fast."""

    def __init__(self, speeds: list[float]) -> None:
        self.lowest = min(-1, math.floor(math.log2(min(speeds))))
        self.highest = max(1, math.ceil(math.log2(max(speeds))))

    def ticks(self) -> list[float]:
        return [2.0**power for power in range(self.lowest, self.highest + 1)]

    def x(self, speed: float) -> float:
        share = (math.log2(speed) - self.lowest) / (self.highest - self.lowest)
        return round(PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT), 1)


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    style = f'text-anchor="{anchor}" font-weight="{weight}"'
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


def draw_suite(axis: Axis, middle: float, suite: str, speeds: list[float]) -> list[str]:
    mean = statistics.geometric_mean(speeds)
    left, right = sorted((axis.x(1), axis.x(mean)))
    place = f'x="{left}" y="{middle - 8}" width="{right - left:.1f}" height="16"'
    return [
        text(PLOT_LEFT - 10, middle + 4, suite, "end"),
        f'<rect {place} fill="{FASTER if mean >= 1 else SLOWER}"/>',
        *(f'<circle cx="{axis.x(speed)}" cy="{middle}" r="2" opacity="0.45"/>' for speed in speeds),
        text(WIDTH - 16, middle + 4, f"{mean:.2f}", "end", "bold"),
    ]


def draw(speeds: dict[str, list[float]], title: str) -> str:
    axis = Axis([speed for suite in speeds.values() for speed in suite])
    bottom = PLOT_TOP + ROW_HEIGHT * len(speeds)
    size = f'width="{WIDTH}" height="{bottom + 30}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {bottom + 30}"',
        f'     font-family="sans-serif" font-size="13" fill="{INK}" role="img">',
        f"<title>{escape(title)}</title>",
        f'<rect {size} fill="white"/>',
        text(16, 24, title, weight="bold"),
        text(16, 43, "A bar is the geometric mean of a suite, and a dot is one case. Above 1 is faster."),
    ]
    for tick in axis.ticks():
        colour = INK if tick == 1 else FAINT
        parts.append(f'<path d="M{axis.x(tick)} {PLOT_TOP}V{bottom}" stroke="{colour}"/>')
        parts.append(text(axis.x(tick), bottom + 18, f"{tick:g}", "middle"))
    for row, (suite, values) in enumerate(speeds.items()):
        parts += draw_suite(axis, PLOT_TOP + ROW_HEIGHT * (row + 0.5), suite, values)
    return "\n".join([*parts, "</svg>"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="CSV files from tgblas bench --csv")
    parser.add_argument("--title", default="cuBLAS's time over tgblas's")
    arguments = parser.parse_args()
    speeds: dict[str, list[float]] = {}
    try:
        for path in arguments.results:
            read_speeds(path, speeds)
        if not speeds:
            raise BadResultsError("no case was timed")
    except (BadResultsError, OSError, csv.Error) as error:
        print(f"draw_chart.py: {error}", file=sys.stderr)
        return 2
    print(draw(speeds, arguments.title))
    return 0


if __name__ == "__main__":
    sys.exit(main())
