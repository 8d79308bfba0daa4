"""What `tgblas run` reaches, and what it leaves alone."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from launching import APP, BARE_APP, BUILD, LIBRARY, TGBLAS, Launching, cublas, cublas_lt

# With --report the launcher stays, and has to pass things on.
BOTH_WAYS = ("", "--report")


class Reach(Launching):
    def test_a_linked_program_is_served_in_silence(self) -> None:
        ended = self.launch("", "gemm=8x8x8 others counts")
        self.assertEqual(ended.stdout.splitlines()[1:], ["cuBLAS 13, saxpy 3.25", "1 served, 0 forwarded"])
        self.assertEqual(ended.stderr, "")

    def test_dlopen_goes_round_a_plain_preload(self) -> None:
        ended = self.preloaded("open=libcublas.so.13 gemm=8x8x8 counts", BARE_APP)
        self.assertIn("0 served", ended.stdout)

    def test_each_opened_cublas_is_served_and_keeps_its_other_routines(self) -> None:
        steps = [
            step
            for major in (12, 13, 12)
            for step in (f"open={cublas(major)}", "gemm=8x8x8", "fp8=8x8x8", "others")
        ]
        ended = self.call(TGBLAS, "run", "--simulator", BARE_APP, *steps, "counts")
        lines = [line for line in ended.stdout.splitlines() if not line.startswith("status 0")]
        each = [
            line
            for major in (12, 13, 12)
            for line in (f"cuBLAS {major} multiplies FP8", f"cuBLAS {major}, saxpy 3.25")
        ]
        self.assertEqual(lines, [*each, "3 served, 3 forwarded"])

    def test_so_is_each_opened_cublas_lt(self) -> None:
        steps = [step for major in (12, 13) for step in (f"open={cublas_lt(major)}", "lt=8x8x8")]
        for mode, counts in (("auto", "2 served, 0 forwarded"), ("off", "0 served, 2 forwarded")):
            ended = self.call(TGBLAS, "run", "--simulator", "--mode", mode, BARE_APP, *steps, "counts")
            self.assertEqual((ended.stdout.splitlines()[-1], ended.stderr), (counts, ""))

    def test_dlsym_still_knows_who_asks_for_the_next_definition(self) -> None:
        # libtgblas lies after the program, but before the library that holds our dlsym.
        self.assertEqual(self.launch("", "next=tgblas_version", BARE_APP).stdout, "found\n")

    def test_that_dlsym_brings_no_other_library_along(self) -> None:
        section = self.call("readelf", "--dynamic", BUILD / "shim/libtgblas_dlsym.so").stdout
        self.assertNotRegex(section, r"NEEDED.*\[(?!lib(c|dl)\.so)")

    def test_an_existing_preload_stays_first_but_cublas_stays_behind(self) -> None:
        self.environment["ASAN_OPTIONS"] = "verify_asan_link_order=0"
        ended = self.launch(
            "", "variable=LD_PRELOAD gemm=8x8x8 counts", LD_PRELOAD="libm.so.6 libcublas.so.13"
        )
        preloads, _, counts = ended.stdout.splitlines()
        names = [Path(path).name for path in preloads.split(":")]
        self.assertEqual(names, ["libm.so.6", "libtgblas_sim.so.0", "libcublas.so.13", "libtgblas_dlsym.so"])
        self.assertEqual(counts, "1 served, 0 forwarded")

    def test_a_run_within_a_run_adds_nothing(self) -> None:
        nested = self.call(TGBLAS, "run", "--simulator", TGBLAS, "run", APP, "variable=LD_PRELOAD")
        self.assertEqual(nested.stdout, self.launch("", "variable=LD_PRELOAD").stdout)

    def test_it_works_from_a_path_with_spaces(self) -> None:
        home = self.folder / "my tools: $ORIGIN"
        for built, place in (
            (TGBLAS, "validation/tgblas"),
            (LIBRARY, "shim/libtgblas_sim.so.0"),
            (BUILD / "shim/libtgblas_dlsym.so", "shim/libtgblas_dlsym.so"),
            (APP, "my app"),
        ):
            (home / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(built, home / place)
        for _ in ("makes the link", "finds it"):
            ended = self.call(
                home / "validation/tgblas", "run", "--simulator", home / "my app", "gemm=8x8x8", "counts"
            )
            self.assertEqual((ended.stdout.splitlines()[1], ended.stderr), ("1 served, 0 forwarded", ""))


class Passing(Launching):
    def test_arguments_arrive_unchanged(self) -> None:
        words = ["", "two words", "--help", "--version", "--", "$HOME", "'\"", "--report"]
        ended = self.call(TGBLAS, "run", "--simulator", "--", "printf", r"%s\n", *words)
        self.assertEqual((ended.stdout.splitlines(), ended.stderr), (words, ""))

    def test_the_exit_status_or_the_fatal_signal_is_the_programs(self) -> None:
        for options in BOTH_WAYS:
            self.launch(options, "exit=42", status=42)
            self.launch(options, f"raise={signal.SIGTERM:d}", status=-signal.SIGTERM)
            self.launch(options, f"raise={signal.SIGKILL:d}", status=-signal.SIGKILL)
        self.assertEqual(list(self.folder.glob("tgblas-run-*")), [])

    def start_waiting(self, options: str) -> tuple["subprocess.Popen[str]", int]:
        command = [str(TGBLAS), "run", "--simulator", *options.split(), str(APP), "wait"]
        launcher = subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        assert launcher.stdout is not None
        with launcher.stdout:
            return launcher, int(launcher.stdout.readline())

    def test_signals_reach_the_program(self) -> None:
        for options in BOTH_WAYS:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1):
                launcher, _ = self.start_waiting(options)
                launcher.send_signal(number)
                self.assertEqual(launcher.wait(timeout=20), number)

    def test_a_killed_launcher_takes_the_program_along(self) -> None:
        launcher, program = self.start_waiting("--report")
        launcher.kill()
        launcher.wait()
        for _ in range(1000):
            try:
                if " Z " in Path(f"/proc/{program}/stat").read_text():
                    return
            except (FileNotFoundError, ProcessLookupError):
                return
            time.sleep(0.01)
        os.kill(program, signal.SIGKILL)
        self.fail("the program lives on")

    def test_a_command_that_cannot_start_ends_as_in_a_shell(self) -> None:
        for options in BOTH_WAYS:
            missing = self.launch(options, "", Path("no-such-program"), status=127)
            self.assertEqual(
                missing.stderr, "tgblas: cannot run no-such-program: No such file or directory\n"
            )
            self.launch(options, "", self.folder, status=126)

    def test_bad_usage_names_the_mistake(self) -> None:
        for words, message in (
            ("", "there is no command"),
            ("--report --", "there is no command"),
            ("--fast -- true", "unknown option --fast"),
            ("--trace -- true", "--trace needs a value"),
            ("--verify=1 true", "--verify takes no value"),
            ("--mode of true", "--mode is 'of', but must be auto, always or off"),
            ("--trace nowhere/calls.csv true", "cannot write the trace nowhere/calls.csv: No such file"),
        ):
            self.assertIn(message, self.call(TGBLAS, "run", "--simulator", *words.split(), status=2).stderr)
