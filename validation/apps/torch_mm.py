"""Checks that a preloaded tgblas serves torch.mm, with right values.

Usage: LD_PRELOAD=build/shim/libtgblas.so python3 validation/apps/torch_mm.py
"""

import ctypes
import itertools
import sys
from dataclasses import dataclass

import torch

SHAPES = ((64, 64, 64), (1, 4096, 1024), (333, 271, 205), (1024, 50257, 768), (4096, 4096, 4096))
OPS = ("NN", "NT", "TN", "TT")

# The terms of the error bound in docs/validation.md, for f16 and bf16 with 32-bit sums.
BOUND_FACTOR = 4
SUM_ROUNDOFF = 2.0**-24
FEWEST_OUTPUTS_FOR_RMS = 4096


@dataclass(frozen=True)
class Counts:
    served: int
    forwarded: int


class Tgblas:
    """The preloaded library. Raises AttributeError if there is none."""

    def __init__(self) -> None:
        self._process = ctypes.CDLL(None)
        self._process.tgblas_calls_served.restype = ctypes.c_uint64
        self._process.tgblas_calls_forwarded.restype = ctypes.c_uint64
        self._process.tgblas_last_kernel.restype = ctypes.c_char_p

    def counts(self) -> Counts:
        return Counts(self._process.tgblas_calls_served(), self._process.tgblas_calls_forwarded())

    def last_kernel(self) -> str:
        return str(self._process.tgblas_last_kernel().decode())


def operand(rows: int, columns: int, op: str, dtype: torch.dtype) -> torch.Tensor:
    if op == "T":
        return torch.randn(columns, rows, dtype=dtype, device="cuda").t()
    return torch.randn(rows, columns, dtype=dtype, device="cuda")


def float64_product(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    """On the CPU, because tgblas would serve a float64 product on the GPU too."""
    return a.cpu().double() @ b.cpu().double()


def find_wrong_values(a: torch.Tensor, b: torch.Tensor, product: torch.Tensor) -> str | None:
    if not product.isfinite().all():
        return "a value is not finite"

    # A sample of whole rows, the last included, keeps the reference to a fraction of a second.
    # The step is odd, so that the rows fall on every position within a tile.
    m, k = a.shape
    rows = list(range(m - 1, -1, -(m // 64 | 1)))
    reference = float64_product(a[rows], b)
    magnitude = float64_product(a[rows].abs(), b.abs())
    error = (product[rows].cpu().double() - reference).abs()

    limits = torch.finfo(product.dtype)
    bound = limits.eps / 2 * reference.abs() + BOUND_FACTOR * (k + 2) * SUM_ROUNDOFF * magnitude
    wrong = int((error > bound + limits.tiny * limits.eps).sum())
    if wrong:
        return f"{wrong} values are outside the bound"
    unavoidable = reference.to(product.dtype).double() - reference
    if reference.numel() >= FEWEST_OUTPUTS_FOR_RMS and error.norm() > 2 * unavoidable.norm():
        return f"the relative RMS error is {float(error.norm() / reference.norm()):.1e}"
    return None


def find_fault(tgblas: Tgblas, dtype: torch.dtype, ops: str, m: int, n: int, k: int) -> str | None:
    a = operand(m, k, ops[0], dtype)
    b = operand(k, n, ops[1], dtype)
    product = torch.full((m, n), float("nan"), dtype=dtype, device="cuda")
    before = tgblas.counts()
    torch.mm(a, b, out=product)
    after = tgblas.counts()
    if after.forwarded != before.forwarded:
        return "tgblas forwarded the call to cuBLAS"
    if after.served == before.served:
        return "the call did not reach tgblas"
    return find_wrong_values(a, b, product)


def main() -> int:
    try:
        tgblas = Tgblas()
    except AttributeError:
        print("tgblas is not in this process: set LD_PRELOAD to libtgblas.so", file=sys.stderr)
        return 2
    if not torch.cuda.is_available():
        print("PyTorch finds no GPU", file=sys.stderr)
        return 2

    torch.manual_seed(0)
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    cases = list(itertools.product((torch.float16, torch.bfloat16), SHAPES, OPS))
    failed = 0
    for dtype, (m, n, k), ops in cases:
        fault = find_fault(tgblas, dtype, ops, m, n, k)
        failed += fault is not None
        print(f"{dtype} {ops} {m}x{n}x{k}: " + (f"FAILED: {fault}" if fault else tgblas.last_kernel()))
    print(f"{'FAIL' if failed else 'PASS'}: {len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
