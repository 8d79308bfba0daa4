"""The programs, and what each must show."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from processes import Process


@dataclass(frozen=True)
class Run:
    """A program that has ended under tgblas."""

    tgblas: str  # the command
    process: Process
    trace: Path


@dataclass(frozen=True)
class Finding:
    note: str
    faults: tuple[str, ...] = ()


@dataclass(frozen=True)
class Program:
    name: str
    arguments: str  # of Python
    options: str = ""  # of `tgblas run`
    least_speed: float = 0  # the time without tgblas over the time with it. If above 0, it is timed
    tolerance: float = 0  # of its values, relative to the largest
    forwards: bool = False  # may forward calls, and need serve none
    has_control: bool = True  # also runs without tgblas
    afterwards: Callable[[Run], Finding] | None = None

    def needs_the_gpu_alone(self) -> bool:
        return self.least_speed > 0 or self.afterwards is replays


def one_report_a_rank(run: Run) -> Finding:
    ranks = sorted(re.findall(r"tgblas: report for .*?(?:rank (\d+))?\)\n", run.process.output()))
    return Finding(f"{len(ranks)} reports", () if ranks == ["0", "1"] else ("not one report a rank",))


def replays(run: Run) -> Finding:
    faults: list[str] = []
    for name, options in (("validate", []), ("bench", ["--quick"])):
        replay = Process([run.tgblas, name, *options, str(run.trace)], run.trace.with_suffix(f".{name}.log"))
        faults += [f"tgblas {name}: {fault}" for fault in replay.faults()]
    return Finding(replay.output().strip().rpartition("\n")[2], tuple(faults))


def has_no_mismatch(run: Run) -> Finding:
    summary = re.search(r"verified ([1-9]\d*) calls? .*: (\d+) mismatch.*", run.process.output())
    if not summary:
        return Finding("", ("nothing was verified",))
    return Finding(summary[0], () if summary[2] == "0" else ("tgblas and cuBLAS disagree",))


TWO_STEPS = "training.py gpt2 --steps 2"
TORCHRUN = "-m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2"

PROGRAMS = (
    Program("gpt2", "training.py gpt2", least_speed=1.15, tolerance=1e-2),
    Program("llama", "training.py llama --steps 13", least_speed=0.98, tolerance=1e-2),
    Program("bert", "bert.py", least_speed=1.1, tolerance=1e-2),
    Program("gpt2-f32", "training.py gpt2-f32 --steps 9", "--fast-f32", least_speed=1.3, tolerance=1e-4),
    Program("mm", "torch_mm.py", has_control=False),
    Program("decode", "decode.py"),
    Program("compile", "compiled.py"),
    Program("torchrun", f"{TORCHRUN} ranks.py", afterwards=one_report_a_rank),
    Program("cupy", "cupy_products.py"),
    Program("jax", "jax_dot.py"),
    Program("cusolver", "solvers.py", forwards=True),
    Program("scaled-mm", "scaled_mm.py", forwards=True),
    Program("trace", TWO_STEPS, "--trace", has_control=False, afterwards=replays),
    Program("verify", TWO_STEPS, "--verify", has_control=False, afterwards=has_no_mismatch),
    Program("invariance", "invariance.py", "--batch-invariant"),
)
