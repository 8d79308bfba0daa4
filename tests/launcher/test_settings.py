"""The settings by every way in, and what the command says of itself."""

import os
import re

from launching import APP, ROOT, TGBLAS, Launching


class Settings(Launching):
    def test_a_mistyped_name_gets_one_warning_with_the_choices(self) -> None:
        twice = (TGBLAS, "run", "--simulator", "sh", "-c", '"$0" gemm=2x2x2; "$0" gemm=2x2x2', APP)
        self.environment["TGBLAS_REPROT"] = "1"
        for ended in (self.call(*twice), self.preloaded("gemm=2x2x2 gemm=2x2x2"), self.call(TGBLAS, "info")):
            self.assertRegex(
                ended.stderr, "^tgblas: ignoring a setting: TGBLAS_REPROT is not one of .*TGBLAS_REPORT.*\n$"
            )
        self.assertEqual(self.preloaded("echo=no-gemm").stderr, "")

    def test_so_does_a_mistyped_value(self) -> None:
        ended = self.launch("", "gemm=2x2x2", TGBLAS_FAST_F32="yes")
        self.assertEqual(
            ended.stderr, "tgblas: ignoring a setting: TGBLAS_FAST_F32 = yes, but it must be 0 or 1\n"
        )
        self.assertRegex(
            self.launch("--kernel smit", "gemm=2x2x2 gemm=3x3x3").stderr,
            "^tgblas: .*smit.*start with .*simt.*\n$",
        )

    def test_each_way_to_ask_for_fast_f32_reaches_the_problem(self) -> None:
        def types(options: str, steps: str = "", **variables: str) -> str:
            self.launch(f"--trace calls.csv {options}", f"{steps} gemm=2x2x2", APP, 0, **variables)
            return (self.folder / "calls.csv").read_text().splitlines()[1].split(",")[1]

        self.assertEqual(types(""), "f32")
        self.assertEqual(types("--fast-f32"), "f32emu")
        self.assertEqual(types("", TGBLAS_FAST_F32="1"), "f32emu")
        self.assertEqual(types("", CUBLAS_EMULATE_SINGLE_PRECISION="1"), "f32emu")
        self.assertEqual(types("", "set=TGBLAS_FAST_F32=1"), "f32emu")

    def test_a_program_can_start_and_stop_observing(self) -> None:
        steps = "gemm=2x2x2 set=TGBLAS_TRACE=calls.csv set=TGBLAS_REPORT=1 gemm=3x3x3"
        steps += " set=TGBLAS_TRACE= gemm=4x4x4"
        self.assertIn("served 2 calls", self.preloaded(steps).stderr)
        self.assertEqual(re.findall(r"\dx\dx\d", (self.folder / "calls.csv").read_text()), ["3x3x3"])

    def test_the_documented_table_has_every_setting_and_option(self) -> None:
        source = (ROOT / "src/core/setting_table.hpp").read_text()
        table = (ROOT / "docs/run.md").read_text().partition("\n## Settings\n")[2].partition("\n## ")[0]
        for pattern in (r"([A-Z]+_[A-Z0-9_]+)", r"(--[a-z0-9-]+)"):
            self.assertEqual(
                set(re.findall(rf"\| `{pattern}", table)), set(re.findall(f'"{pattern}"', source))
            )


class Command(Launching):
    def test_every_command_has_help_and_a_version(self) -> None:
        commands = re.findall(r"^  (\w+)  ", self.call(TGBLAS, "--help").stdout, re.MULTILINE)
        self.assertEqual(commands, ["run", "validate", "bench", "info"])
        for command in commands:
            self.assertIn(f"Usage: tgblas {command}", self.call(TGBLAS, command, "--help").stdout)
            self.assertEqual(
                self.call(TGBLAS, command, "--version").stdout, f"tgblas {os.environ['VERSION']}\n"
            )

    def test_info_shows_what_it_finds(self) -> None:
        info = self.call(
            TGBLAS, "info", "--simulator", "--kernels", TGBLAS_MODE="off", TGBLAS_SIM_ARCH="75"
        ).stdout
        for line in (
            "GPU +\\S",
            "driver +\\S",
            "cuBLAS +13.13.13 from .*cublas13",
            "settings +TGBLAS_MODE=off",
            "  simt_",
        ):
            self.assertRegex(info, f"\n{line}")
        self.assertNotIn("hopper", info)
