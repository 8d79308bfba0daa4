"""cuSOLVER, which calls GEMMs and private routines on cuBLAS handles of its own, through torch.linalg."""

import sys

import torch
from harness import Result, finish

SIDE = 600


def main() -> int:
    torch.manual_seed(0)
    torch.backends.cuda.preferred_linalg_library("cusolver")
    result = Result()
    for dtype, most in ((torch.float32, 1e-3), (torch.float64, 1e-11), (torch.complex64, 1e-3)):
        noise, b = torch.randn(2, SIDE, SIDE, dtype=dtype)
        a = noise @ noise.mH / SIDE + torch.eye(SIDE)
        x = torch.linalg.solve(a.cuda(), b.cuda()).cpu()
        lower = torch.linalg.cholesky(a.cuda()).cpu()
        u, singular, vh = (part.cpu() for part in torch.linalg.svd(b[:, :200].cuda(), full_matrices=False))
        for name, found, wanted in (
            ("solve", a @ x, b),
            ("cholesky", lower @ lower.mH, a),
            ("svd", u * singular @ vh, b[:, :200]),
        ):
            result.expect_close(f"{name} in {dtype}", float((found - wanted).norm() / wanted.norm()), most)
    return finish(result)


if __name__ == "__main__":
    sys.exit(main())
