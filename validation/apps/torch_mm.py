"""Checks that a preloaded tgblas serves torch.mm, with right values.

Usage: LD_PRELOAD=build/shim/libtgblas.so python3 validation/apps/torch_mm.py
"""

import itertools
import sys

import torch
from harness import Result, counts, finish, has_tgblas, last_kernel

SHAPES = ((64, 64, 64), (1, 4096, 1024), (333, 271, 205), (1024, 50257, 768), (4096, 4096, 4096))
OPS = ("NN", "NT", "TN", "TT")

# The terms of the error bound in docs/validation.md, for f16 and bf16 with 32-bit sums.
BOUND_FACTOR = 4
SUM_ROUNDOFF = 2.0**-24
FEWEST_OUTPUTS_FOR_RMS = 4096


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


def find_fault(dtype: torch.dtype, ops: str, m: int, n: int, k: int) -> str | None:
    a = operand(m, k, ops[0], dtype)
    b = operand(k, n, ops[1], dtype)
    product = torch.full((m, n), float("nan"), dtype=dtype, device="cuda")
    before = counts()
    torch.mm(a, b, out=product)
    after = counts()
    if after.forwarded != before.forwarded:
        return "tgblas forwarded the call to cuBLAS"
    if after.served == before.served:
        return "the call did not reach tgblas"
    return find_wrong_values(a, b, product)


def main() -> int:
    if not has_tgblas():
        print("tgblas is not in this process: set LD_PRELOAD to libtgblas.so", file=sys.stderr)
        return 2
    if not torch.cuda.is_available():
        print("PyTorch finds no GPU", file=sys.stderr)
        return 2

    torch.manual_seed(0)
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    cases = list(itertools.product((torch.float16, torch.bfloat16), SHAPES, OPS))
    result = Result(note=f"{len(cases)} cases")
    for dtype, (m, n, k), ops in cases:
        fault = find_fault(dtype, ops, m, n, k)
        case = f"{dtype} {ops} {m}x{n}x{k}: "
        print(case + (f"FAILED: {fault}" if fault else last_kernel()))
        result.faults += [case + fault] if fault else []
    status = finish(result)
    failed = len(result.faults)
    print(f"{'FAIL' if failed else 'PASS'}: {len(cases) - failed} passed, {failed} failed")
    return status


if __name__ == "__main__":
    sys.exit(main())
