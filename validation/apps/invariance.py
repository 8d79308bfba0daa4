"""A stack of linear layers must give a row the same bits whatever else is in its batch."""

import itertools
import sys

import torch
from harness import Result, finish, has_tgblas

WIDTHS = (1024, 4096, 1000, 2048, 768)
ROWS = 4096
BATCHES = (1, 2, 3, 7, 8, 16, 17, 33, 64, 100, 128, 255, 512, 1000, 2048)


def main() -> int:
    torch.manual_seed(0)
    result = Result()
    differing = []
    cases = list(itertools.product((torch.float16, torch.bfloat16, torch.float32), (False, True)))
    for dtype, bias in cases:
        layers = [torch.nn.Linear(*sides, bias, "cuda", dtype) for sides in itertools.pairwise(WIDTHS)]
        stack = torch.nn.Sequential(*(part for layer in layers for part in (layer, torch.nn.ReLU())))
        inputs = torch.randn(ROWS, WIDTHS[0], device="cuda", dtype=dtype)
        whole = stack(inputs)
        if not whole.any():
            result.faults.append(f"every output is zero in {dtype}")
        for batch in BATCHES:
            rows = slice(ROWS - batch - 5, ROWS - 5)
            if not torch.equal(stack(inputs[rows].clone()), whole[rows]):
                differing.append(f"{batch} rows in {dtype}{' with a bias' if bias else ''}")
    result.note = f"{len(differing)} of {len(cases) * len(BATCHES)} batches differ"
    if has_tgblas():  # cuBLAS makes no such promise
        result.faults += [f"other bits for {what}" for what in differing]
    return finish(result)


if __name__ == "__main__":
    with torch.no_grad():
        sys.exit(main())
