"""The link lines that docs/api.md promises, with the simulator's library in place of libtgblas.so."""

import os
import re
import tempfile
import unittest
from pathlib import Path

from clients import BUILD, ROOT, dynamic_section, expand_braces, run

FOLDERS = (BUILD / "shim", BUILD / "tests/shim/stub13")

# Read from each program's source, at the commit named.
IMPORTS = {
    "darknet f6afaabcdf": "{Create,Sgemm}_v2",
    "CTranslate2 0d8bcd362a": "{Create,Destroy,SetStream}_v2 Sgemm{_v2,StridedBatched} "
    "Gemm{,StridedBatched}Ex GetProperty GetMathMode",
    "llama.cpp d3cf1f14a2": "{Create,Destroy,SetStream,SetWorkspace}_v2 SetMathMode GetStatusString "
    "Sgemm{_v2,Batched,StridedBatched} Gemm{,Batched,StridedBatched}Ex StrsmBatched",
    "llm.c f1e2ace651, fp32": "{Create,Destroy}_v2 SetMathMode Sgemm{_v2,StridedBatched}",
    "llm.c f1e2ace651": "Lt{Create,Destroy} LtMatmul{,AlgoGetHeuristic} "
    "Lt{MatmulDesc,MatrixLayout,MatmulPreference}{Create,Destroy,SetAttribute}",
}

# C becomes 10 if tgblas serves the call, and stays 1 if the stand-in for cuBLAS gets it.
GEMM_PROGRAM = """
#include <stdio.h>
int cublasCreate_v2(void**), cublasDestroy_v2(void*), cublasGetVersion_v2(void*, int*);
int cublasSgemm_v2(void*, int, int, int, int, int, float*, float*, int, float*, int, float*, float*, int);
int main(void) {
  void* handle;
  int version;
  float two = 2, c = 1;
  if (cublasCreate_v2(&handle) || cublasGetVersion_v2(handle, &version)) return 1;
  if (cublasSgemm_v2(handle, 0, 0, 1, 1, 1, &two, &two, 1, &two, 1, &two, &c, 1)) return 1;
  printf("%d %g", version, c);
  return cublasDestroy_v2(handle);
}
"""


def importing(patterns: str) -> str:
    names = sorted(name for pattern in patterns.split() for name in expand_braces("cublas" + pattern))
    declarations = "".join(f"void {name}(void);\n" for name in names)
    return f"{declarations}void (*imports[])(void) = {{{', '.join(names)}}};\nint main(void) {{ return 0; }}"


class Linking(unittest.TestCase):
    def link(self, code: str, libraries: str) -> Path:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        source, program = Path(folder.name, "program.c"), Path(folder.name, "program")
        source.write_text(code)
        flags = [flag for path in FOLDERS for flag in (f"-L{path}", f"-Wl,-rpath,{path}")]
        flags += f"{os.environ['SANITIZE']} -Wl,--as-needed {libraries}".split()
        flags = ["-ltgblas_sim" if flag == "-ltgblas" else flag for flag in flags]
        run(os.environ["CXX"], "-x", "c", source, "-o", program, *flags)
        return program

    def test_real_programs_link_against_tgblas_alone(self) -> None:
        for name, patterns in IMPORTS.items():
            with self.subTest(name):
                program = self.link(importing(patterns), "-ltgblas")
                self.assertEqual(run(program, LD_BIND_NOW="1"), ([], []))

    def test_a_routine_that_tgblas_lacks_fails_at_link_time(self) -> None:
        with self.assertRaisesRegex(AssertionError, "undefined.*cublasSaxpy_v2"):
            self.link(importing("{Create,Saxpy}_v2"), "-ltgblas")

    def test_the_documented_line_keeps_cublas_behind_tgblas(self) -> None:
        (line,) = re.findall(r"^-.*-ltgblas -lcublas.*$", (ROOT / "docs/api.md").read_text(), re.MULTILINE)
        program = self.link(GEMM_PROGRAM, line)
        self.assertRegex(dynamic_section(program), r"(?s)\[libtgblas_sim.*\[libcublas")
        self.assertEqual(run(program), (["130000 10"], []))
        self.assertEqual(run(program, TGBLAS_MODE="off"), (["130000 1"], []))
