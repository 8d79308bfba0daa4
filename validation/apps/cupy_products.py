"""CuPy's matmul and tensordot, against NumPy."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import cupy
import numpy
from harness import Result, counts, finish

MOST_ERROR = {"float16": 1e-3, "float32": 1e-5, "float64": 1e-13, "complex64": 1e-5}

# Each takes the array library, and then operands of the two shapes.
PRODUCTS: dict[str, tuple[Callable[[ModuleType, Any, Any], Any], tuple[int, ...], tuple[int, ...]]] = {
    "matmul": (lambda library, a, b: library.matmul(a, b), (301, 257), (257, 190)),
    "batched matmul": (lambda library, a, b: library.matmul(a, b), (6, 64, 48), (6, 48, 80)),
    "tensordot": (lambda library, a, b: library.tensordot(a, b, axes=2), (70, 12, 16), (12, 16, 90)),
}


def main() -> int:
    draw = numpy.random.default_rng(0).standard_normal
    result = Result()
    for dtype, most in MOST_ERROR.items():
        for name, (product, *shapes) in PRODUCTS.items():
            a, b = ((draw(s) + (1j * draw(s) if dtype == "complex64" else 0)).astype(dtype) for s in shapes)
            before = counts()
            found = product(cupy, cupy.asarray(a), cupy.asarray(b)).get()
            result.expect_served(f"{name} in {dtype}", before)
            exact = product(numpy, a.astype("complex128"), b.astype("complex128"))
            error = float(numpy.linalg.norm(found - exact) / numpy.linalg.norm(exact))
            result.expect_close(f"{name} in {dtype}", error, most)
    return finish(result)


if __name__ == "__main__":
    sys.exit(main())
