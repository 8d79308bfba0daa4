"""JAX's dot, against NumPy. JAX finds cuBLAS with dlopen, so a plain preload misses it."""

import os
import sys

import jax
import numpy
from harness import Result, counts, finish

MOST_ERROR = {"float16": 1e-3, "bfloat16": 4e-3, "float32": 1e-5}


def main() -> int:
    os.environ["XLA_FLAGS"] = os.environ.get("XLA_FLAGS", "") + " --xla_gpu_enable_triton_gemm=false"
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    gpu = jax.devices("gpu")[0]
    draw = numpy.random.default_rng(0).standard_normal
    result = Result()
    for dtype, most in MOST_ERROR.items():
        a, b = (draw(shape).astype(jax.numpy.dtype(dtype)) for shape in ((512, 768), (768, 384)))
        operands = jax.device_put((a, b), gpu)
        dot = jax.jit(lambda x, y: jax.numpy.dot(x, y, precision="highest")).lower(*operands).compile()
        before = counts()  # after the autotuner's calls
        found = numpy.asarray(dot(*operands)).astype("float64")
        result.expect_served(f"dot in {dtype}", before)
        exact = a.astype("float64") @ b.astype("float64")
        error = float(numpy.linalg.norm(found - exact) / numpy.linalg.norm(exact))
        result.expect_close(f"dot in {dtype}", error, most)
    return finish(result)


if __name__ == "__main__":
    sys.exit(main())
