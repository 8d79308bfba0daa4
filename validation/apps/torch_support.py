"""What the PyTorch programs share."""

import time
from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode


def relative_error(found: torch.Tensor, reference: torch.Tensor) -> float:
    """On the CPU, as every reference is: tgblas would serve a float64 product on the GPU too."""
    exact = reference.detach().cpu().double()
    return float((found.detach().cpu().double() - exact).norm() / exact.norm())


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    work(*arguments)
    torch.cuda.synchronize()
    return time.perf_counter() - start


class GemmCounter(TorchDispatchMode):  # type: ignore[misc]
    """Counts the GEMMs that PyTorch asks for. It leaves out outer products, which need no cuBLAS."""

    def __init__(self) -> None:
        super().__init__()
        self.calls = 0

    def __torch_dispatch__(
        self,
        function: torch._ops.OpOverload,
        types: object,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> object:
        if function.overloadpacket.__name__ in ("mm", "addmm", "bmm", "baddbmm") and args[-1].shape[-2] > 1:
            self.calls += 1
        return function(*args, **(kwargs or {}))
