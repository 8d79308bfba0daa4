"""The folder check, run on small trees that break one rule each."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check_includes.py"
HEADERS = ("src/core/a.hpp", "src/isa/ptx/isa.hpp", "src/select/a.hpp", "shim/a.hpp")

ALLOWED = (
    ("src/kernels/x.hpp", '#pragma once\n#include <array>\n#include "core/a.hpp"\n#include "isa.hpp"'),
    ("src/select/x.hpp", '#include "select/a.hpp"'),
    ("src/kernels/x.hpp", '// threadIdx\n/* #if\nasm */ auto text = "__syncthreads";'),
    ("src/isa/ptx/x.hpp", '#include <cuda.h>\n#if A\nasm("nop");\n#endif'),
    ("shim/x.cpp", "#include <cublas_v2.h>"),
    ("tests/x.cpp", '#include "shim/a.hpp"'),
)

FORBIDDEN = (
    ("src/core/x.hpp", '#include "select/a.hpp"', "may not include src/select"),
    ("src/core/x.hpp", "#include <select/a.hpp>", "may not include src/select"),
    ("src/core/x.hpp", '#include "../select/a.hpp"', "may not include src/select"),
    ("src/layout/x.hpp", '#include "isa.hpp"', "may not include src/isa"),
    ("src/runtime/x.cpp", '#include "shim/a.hpp"', "may not include shim"),
    ("src/isa/ptx/x.cpp", "#include <cublas_v2.h>", "cuBLAS's headers"),
    ("src/select/x.cpp", "#include <cuda_runtime.h>", "only through src/isa/ptx"),
    ("src/kernels/x.hpp", '#include "isa/ptx/isa.hpp"', "names a machine"),
    ("src/kernels/x.hpp", "/*\n*/\n#ifdef A", "x.hpp:3: #ifdef belongs"),
    ("src/iterator/x.hpp", 'asm volatile("nop");', "asm belongs"),
    ("src/epilogue/x.hpp", "int lane = threadIdx.x;", "threadIdx belongs"),
    ("src/layout/x.hpp", "__syncthreads();", "__syncthreads belongs"),
    ("src/extra/x.hpp", "", "no place in the order"),
)


def check(name: str, text: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as root:
        for path in (Path(root, file) for file in (*HEADERS, name)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        Path(root, name).write_text(text)
        command = [sys.executable, str(SCRIPT), name]
        return subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)


class CheckIncludes(unittest.TestCase):
    def test_passes_what_the_rules_allow(self) -> None:
        for name, text in ALLOWED:
            with self.subTest(name=name, text=text):
                result = check(name, text)
                self.assertEqual((result.returncode, result.stdout), (0, ""))

    def test_names_each_broken_rule(self) -> None:
        for name, text, complaint in FORBIDDEN:
            with self.subTest(name=name, text=text):
                result = check(name, text)
                self.assertEqual(result.returncode, 1)
                self.assertIn(complaint, result.stdout)
