"""A program's side of run.py. Each program also runs by itself, with or without `tgblas run`."""

import ctypes
import json
import os
import sys
from dataclasses import asdict, dataclass, field

TURNS_VARIABLE = "APPS_TAKE_TURNS"
WAITING = "@waiting"
RESULT = "@result "


@dataclass(frozen=True)
class Counts:
    served: int = 0
    forwarded: int = 0


@dataclass
class Result:
    faults: list[str] = field(default_factory=list)
    note: str = ""
    seconds: float = 0  # of one step or request
    values: list[float] = field(default_factory=list)  # that must agree with and without tgblas
    served: int = 0
    forwarded: int = 0

    def expect_close(self, what: str, error: float, most: float) -> None:
        if not error <= most:
            self.faults.append(f"{what} is off by {error:.1e}, and may be by {most:.0e}")

    def expect_served(self, what: str, before: Counts, calls: int = 1) -> None:
        """Finds the calls that went round tgblas, which it cannot count as forwarded."""
        served = counts().served - before.served
        if has_tgblas() and served < calls:
            self.faults.append(f"{what}: tgblas served {served} of {calls} GEMMs")


def has_tgblas() -> bool:
    return hasattr(ctypes.CDLL(None), "tgblas_calls_served")


def counts() -> Counts:
    if not has_tgblas():
        return Counts()
    process = ctypes.CDLL(None)
    process.tgblas_calls_served.restype = ctypes.c_uint64
    process.tgblas_calls_forwarded.restype = ctypes.c_uint64
    return Counts(process.tgblas_calls_served(), process.tgblas_calls_forwarded())


def last_kernel() -> str:
    function = ctypes.CDLL(None).tgblas_last_kernel
    function.restype = ctypes.c_char_p
    return str(function().decode())


def wait_for_turn() -> None:
    """Returns when this process has the GPU to itself. It keeps it until it asks again, or finishes."""
    if TURNS_VARIABLE in os.environ:
        print(WAITING, flush=True)
        if not sys.stdin.readline():
            sys.exit("run.py has gone")


def finish(result: Result) -> int:
    """Returns the exit status."""
    result.served, result.forwarded = counts().served, counts().forwarded
    sys.stdout.write(f"{RESULT}{json.dumps(asdict(result))}\n")
    sys.stdout.flush()
    return 1 if result.faults else 0
