"""The pkg-config and CMake packages of an installation that has been moved. Links, but needs no GPU."""

import os
import re
import shlex
import shutil
import unittest
from pathlib import Path

from launching import BUILD, ROOT, Launching

ALONE = r"^libtgblas(_sim)?\.so\.0$"
AHEAD = r"^libtgblas(_sim)?\.so\.0 libcublas\.so\.\d+ libcublasLt\.so\.\d+$"
PROGRAM = "int cublasCreate_v2(void*);\nint main(void) { return cublasCreate_v2(0); }\n"


class Packages(Launching):
    def setUp(self) -> None:
        super().setUp()
        self.call(
            os.environ["MESON"], "install", "--no-rebuild", "-C", BUILD, "--destdir", self.folder / "staged"
        )
        self.prefix = self.folder / "moved here"
        next(self.folder.rglob("bin/tgblas")).parents[1].rename(self.prefix)

    def libraries_of(self, program: Path) -> str:
        section = self.call("readelf", "--dynamic", program).stdout
        return " ".join(re.findall(r"NEEDED.*\[(lib(?:tgblas|cublas).*)\]", section))

    def test_pkg_config_links_alone_or_ahead(self) -> None:
        self.environment["PKG_CONFIG_PATH"] = str(next(self.prefix.rglob("pkgconfig")))
        (self.folder / "program.c").write_text("#include <tgblas/tgblas.h>\n" + PROGRAM)
        for package, expected in (("tgblas", ALONE), ("tgblas-ahead", AHEAD)):
            flags = shlex.split(self.call("pkg-config", "--cflags", "--libs", package).stdout)
            self.call(os.environ["CXX"], "-x", "c", "program.c", "-Wl,--as-needed", *flags)
            self.assertRegex(self.libraries_of(self.folder / "a.out"), expected)

    @unittest.skipUnless(shutil.which("cmake"), "needs CMake")
    def test_one_line_switches_a_cmake_project(self) -> None:
        documented = re.findall(
            r"^find_package\(tgblas.*?\)", (ROOT / "docs/building.md").read_text(), re.MULTILINE
        )
        replace, ahead = (
            next(line for line in documented if word in line) for word in ("replace_", "ahead_")
        )
        (self.folder / "program.c").write_text(PROGRAM)
        for line, target, expected in (
            (replace, "CUDA::cublasLt CUDA::cublas", ALONE),
            (ahead, "CUDA::cublasLt CUDA::cublas", AHEAD),
            ("find_package(tgblas 0.1 REQUIRED)", "tgblas::tgblas", ALONE),
            ("find_package(tgblas REQUIRED)", "tgblas::ahead", AHEAD),
        ):
            (self.folder / "CMakeLists.txt").write_text(
                "cmake_minimum_required(VERSION 3.18)\nproject(program C)\n"
                "find_package(CUDAToolkit REQUIRED)\n"
                f"{line}\nadd_link_options(-Wl,--as-needed)\nadd_executable(program program.c)\n"
                f"target_link_libraries(program {target})\n"
            )
            self.call("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
            self.call("cmake", "--build", "build")
            self.assertRegex(self.libraries_of(self.folder / "build/program"), expected, line)

    def test_the_command_finds_its_libraries(self) -> None:
        tgblas = self.prefix / "bin/tgblas"
        self.assertRegex(self.call(tgblas, "info").stdout, f"^tgblas .* from {self.prefix}/")
        ended = self.call(tgblas, "run", "cat", "/proc/self/maps")
        self.assertRegex(ended.stdout, f"{self.prefix}/.*libtgblas(_sim)?.so")
        self.assertEqual(ended.stderr, "")
