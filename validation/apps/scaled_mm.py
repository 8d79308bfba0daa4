"""An FP8 product, which tgblas must forward whole, against float64 on the CPU."""

import sys

import torch
from harness import Result, counts, finish, has_tgblas
from torch_support import relative_error


def main() -> int:
    torch.manual_seed(0)
    a, b = torch.randn(2, 256, 512).to(torch.float8_e4m3fn)
    bias = torch.randn(256).bfloat16()
    scale_a, scale_b = torch.tensor(0.5, device="cuda"), torch.tensor(0.25, device="cuda")
    product = torch._scaled_mm(
        a.cuda(), b.cuda().t(), scale_a, scale_b, bias=bias.cuda(), out_dtype=torch.bfloat16
    )
    result = Result()
    error = relative_error(product, a.double() @ b.double().t() / 8 + bias.double())
    result.expect_close("the product", error, 4e-3)
    if has_tgblas() and counts().forwarded == 0:
        result.faults.append("tgblas did not count the call as forwarded")
    result.note = f"error {error:.1e}"
    return finish(result)


if __name__ == "__main__":
    sys.exit(main())
