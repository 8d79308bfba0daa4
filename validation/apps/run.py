"""Runs unmodified programs on the GPU, with and without tgblas, and judges results and speed.

All start at once. Those that are timed then wait for the others to end, and take turns alone on the GPU.
"""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from processes import Process
from programs import PROGRAMS, Finding, Program, Run

HERE = Path(__file__).resolve().parent
BUILT_COMMAND = HERE.parents[1] / "build-gpu/validation/tgblas"


class Trial:
    """One program's two processes."""

    def __init__(self, program: Program, tgblas: str, logs: Path, with_control: bool) -> None:
        self.program = program
        words = [str(HERE / word) if word.endswith(".py") else word for word in program.arguments.split()]
        command = [sys.executable, *words]
        trace = logs / f"{program.name}.csv"
        options = program.options.split() + ([str(trace)] if program.options == "--trace" else [])
        timed = program.least_speed > 0
        self.ours = Process(
            [tgblas, "run", "--report", *options, "--", *command], logs / f"{program.name}.log", timed
        )
        self.run = Run(tgblas, self.ours, trace)
        self.control = None
        if timed or (program.has_control and with_control):
            self.control = Process(command, logs / f"{program.name}.control.log", timed)
        self.processes = [self.ours, self.control] if self.control else [self.ours]

    def take_turns(self) -> None:
        """In the order A B B A, because the chip's clock follows its recent load."""
        order = self.processes
        while sum(process.take_turn() for process in order):
            order = order[::-1]

    def judge_service(self) -> Finding:
        served = sum(result.served for result in self.ours.results)
        forwarded = sum(result.forwarded for result in self.ours.results)
        is_well = self.program.forwards or (served > 0 and forwarded == 0)
        return Finding(f"{served} served, {forwarded} forwarded", () if is_well else ("not all was served",))

    def compare(self, control: Process) -> list[Finding]:
        ours, theirs = self.ours.results[0], control.results[0]
        findings = [Finding(f"without tgblas: {theirs.note}")] if theirs.note != ours.note else []
        if self.program.least_speed > 0:
            speed, least = theirs.seconds / ours.seconds, self.program.least_speed
            note = f"speed {speed:.3f} ({theirs.seconds * 1e3:.2f} ms to {ours.seconds * 1e3:.2f} ms)"
            findings.append(Finding(note, () if speed >= least else (f"the speed must reach {least}",)))
        if theirs.values:
            largest = max(map(abs, theirs.values))
            gaps = [abs(a - b) / largest for a, b in zip(ours.values, theirs.values, strict=True)]
            agree = all(gap <= self.program.tolerance for gap in gaps)
            findings.append(Finding(f"values within {max(gaps):.1e}", () if agree else ("values differ",)))
        return findings

    def judge(self) -> bool:
        faults = self.ours.faults()
        if self.control:
            faults += [f"without tgblas: {fault}" for fault in self.control.faults()]
        findings = []
        if all(process.results for process in self.processes):
            findings += [self.judge_service(), Finding(self.ours.results[0].note)]
            findings += self.compare(self.control) if self.control else []
            findings += [self.program.afterwards(self.run)] if self.program.afterwards else []
        elif not faults:
            faults.append("it gave no result")
        faults += [fault for finding in findings for fault in finding.faults]
        notes = "; ".join(finding.note for finding in findings if finding.note)
        verdict = f"{'FAIL' if faults else 'PASS'} {self.program.name:<10} {notes}"
        sys.stdout.write(verdict + "".join(f"\n     {fault}" for fault in faults[:5]) + "\n")
        sys.stdout.flush()
        return not faults


def run_all(trials: list[Trial]) -> int:
    """Returns how many passed."""
    timed = [trial for trial in trials if trial.program.needs_the_gpu_alone()]
    # No `with`, which would wait for the programs after an interrupt.
    pool = ThreadPoolExecutor(len(trials))
    passed = sum(pool.map(Trial.judge, [trial for trial in trials if trial not in timed]))
    for trial in timed:
        for process in trial.processes:
            process.wait_until_idle()
    for trial in timed:
        trial.take_turns()
        passed += trial.judge()
    return passed


def main() -> int:
    names = [program.name for program in PROGRAMS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}; by default all")
    parser.add_argument("--tgblas", default=BUILT_COMMAND, help="the command")
    parser.add_argument("--logs", type=Path, help="the folder for each program's output and report")
    parser.add_argument("--quick", action="store_true", help="run without tgblas only what is timed")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"there is no program {min(unknown)}: choose from {', '.join(names)}")
    if not os.access(arguments.tgblas, os.X_OK):
        parser.error(f"there is no {arguments.tgblas}: run scripts/validate first, or give --tgblas")
    logs = arguments.logs or Path(tempfile.mkdtemp(prefix="tgblas-apps-"))
    logs.mkdir(parents=True, exist_ok=True)
    print(f"Each program's output is in {logs}", flush=True)

    chosen = [program for program in PROGRAMS if program.name in (arguments.names or names)]
    tgblas = os.path.abspath(arguments.tgblas)
    trials = [Trial(program, tgblas, logs, not arguments.quick) for program in chosen]
    try:
        passed = run_all(trials)
    finally:
        for trial in trials:
            for process in trial.processes:
                process.stop()
    print(f"{'PASS' if passed == len(trials) else 'FAIL'}: {passed} passed, {len(trials) - passed} failed")
    return 0 if passed == len(trials) else 1


if __name__ == "__main__":
    sys.exit(main())
