"""libtgblas.so where it cannot run, and as it is installed."""

import os
import re
import shlex
import tempfile
import unittest
from pathlib import Path

from clients import BUILD, client, counts, documented_exports, dynamic_section, exports, preloading, run

LIBRARY = BUILD / "shim/libtgblas.so"
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}

C_PROGRAM = """
#include <stdio.h>
#include <tgblas/tgblas.h>
int main(void) { return puts(tgblas_version()) < 0 || tgblas_kernel(0) == NULL; }
"""


class WithoutAGpu(unittest.TestCase):
    def test_preloaded_it_forwards_everything_and_says_so_once(self) -> None:
        output, errors = client("cublas", "gemm gemm saxpy counts", **preloading(LIBRARY), **NO_GPU)
        self.assertEqual(output, ["gemm: status 0, 7"] * 2 + ["saxpy: status 0, 5", *counts(0, 2)])
        self.assertEqual(len(errors), 1)
        self.assertIn("tgblas: forwarding to cuBLAS: no usable GPU", errors[0])

    def test_alone_it_makes_no_handle_and_says_why(self) -> None:
        output, errors = client("relinked_gpu", "gemm", **NO_GPU)
        self.assertEqual(output, ["cublasCreate: status 1"])
        self.assertRegex(errors[0], "no usable GPU.*no cuBLAS to forward to")

    def test_loading_fork_and_exit_leave_the_driver_alone(self) -> None:
        def looks_for_driver(steps: str) -> bool:
            trace = client("relinked_gpu", steps, LD_DEBUG="libs", **NO_GPU)[1]
            return any("libcuda.so" in line for line in trace)

        self.assertFalse(looks_for_driver("fork counts"))
        self.assertTrue(looks_for_driver("gemm"))


class Packaging(unittest.TestCase):
    def test_exports_are_the_documented_ones(self) -> None:
        self.assertEqual(exports(LIBRARY), documented_exports())

    def test_it_needs_only_the_c_library(self) -> None:
        section = dynamic_section(LIBRARY)
        for needed in re.findall(r"NEEDED.*\[(.*)\]", section):
            self.assertRegex(needed, r"^(lib(c|m|dl|rt|pthread)\.so|ld-linux)")
        self.assertIn("[libtgblas.so.0]", section)
        self.assertNotIn("PATH", section)

    def test_it_leaves_room_in_a_thread_stack_of_32_kib(self) -> None:
        # glibc takes a preloaded library's thread-local storage out of every thread's stack.
        headers = run("readelf", "--wide", "--program-headers", LIBRARY)[0]
        storage = next(line.split() for line in headers if line.lstrip().startswith("TLS"))
        self.assertLessEqual(int(storage[5], 16), 13 << 10)

    def test_a_c_program_builds_against_an_installation(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            run(os.environ["MESON"], "install", "--no-rebuild", "-C", BUILD, "--destdir", folder)
            pc_folder = next(Path(folder).rglob("tgblas.pc")).parent
            query = ("pkg-config", "--cflags", "--libs", "tgblas")
            flags = run(*query, PKG_CONFIG_PATH=str(pc_folder), PKG_CONFIG_SYSROOT_DIR=folder)[0][0]

            source, program = Path(folder, "program.c"), Path(folder, "program")
            source.write_text(C_PROGRAM)
            run(
                os.environ["CXX"],
                "-x",
                "c",
                "-std=c99",
                "-Werror",
                source,
                *shlex.split(flags),
                "-o",
                program,
            )
            found = run(program, LD_LIBRARY_PATH=str(pc_folder.parent))
            self.assertEqual(found, ([os.environ["VERSION"]], []))
