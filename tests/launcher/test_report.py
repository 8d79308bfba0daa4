"""--report and TGBLAS_REPORT."""

import re
import signal

from launching import APP, BARE_APP, TGBLAS, Launching


class Report(Launching):
    def test_it_counts_calls_and_flops_and_gives_kernels_and_causes(self) -> None:
        ended = self.launch("--report", "gemm=10x10x5 gemm=40x20x5 gemm=10x10x5 fp8=10x50x10 invalid=4x4x4")
        self.assertRegex(ended.stderr, r"tgblas: report for app \(pid \d+\)\n")
        self.assertIn(
            "  served 3 calls, 10 kFLOP (50.0%)\n  forwarded 1 call, 10 kFLOP (50.0%)\n", ended.stderr
        )
        self.assertRegex(ended.stderr, r"1 call, 10 kFLOP \(50.0%\): cublasSgemmEx: Atype = 28")
        self.assertRegex(
            ended.stderr, r"40.0% +1  f32 NN 40x20x5 +\w+_f32_nn\n +10.0% +2  f32 NN 10x10x5 +\w+\n$"
        )

    def test_the_variable_needs_no_launcher(self) -> None:
        self.assertIn("served 1 call,", self.preloaded("gemm=8x8x8", TGBLAS_REPORT="1").stderr)
        self.assertEqual(self.preloaded("gemm=8x8x8", TGBLAS_REPORT="0").stderr, "")

    def test_each_rank_reports_and_their_helpers_do_not(self) -> None:
        script = 'RANK=0 "$0" gemm=8x8x8 & RANK=1 "$0" gemm=8x8x8; wait; "$0" echo=idle; /bin/true'
        ended = self.call(TGBLAS, "run", "--simulator", "--report", "sh", "-c", script, APP)
        headings = [re.sub(r"pid \d+, ", "", line) for line in ended.stderr.splitlines() if "tgblas:" in line]
        self.assertEqual(sorted(headings), [f"tgblas: report for app (rank {rank})" for rank in (0, 1)])

    def test_a_forked_child_reports_only_its_own_calls(self) -> None:
        ended = self.launch("--report", "gemm=8x8x8 gemm=8x8x8 fork gemm=8x8x8")
        self.assertEqual(re.findall(r"served (\d+)", ended.stderr), ["1", "3"])
        self.assertEqual(self.preloaded("gemm=8x8x8 fork", TGBLAS_REPORT="1").stderr.count("tgblas:"), 1)

    def test_silence_is_explained_once(self) -> None:
        for ended, cause in (
            (self.launch("--report", "fork"), "loaded cuBLAS, but called no GEMM"),
            (self.launch("--report", "fork", BARE_APP), "loaded neither cuBLAS nor"),
            (
                self.call(TGBLAS, "run", "--simulator", "--report", "env", "-i", "/bin/true"),
                "clears LD_PRELOAD",
            ),
            (self.preloaded("fork", BARE_APP, TGBLAS_REPORT="1"), "loaded neither cuBLAS nor"),
            (self.preloaded("open=libcublas.so.13 gemm=8x8x8", BARE_APP, TGBLAS_REPORT="1"), "`tgblas run`"),
        ):
            self.assertRegex(ended.stderr, f"^tgblas: nothing was intercepted.*{cause}.*\n$")

    def test_a_lost_report_is_not_taken_for_silence(self) -> None:
        ended = self.launch("--report", f"gemm=8x8x8 raise={signal.SIGKILL:d}", status=-signal.SIGKILL)
        self.assertRegex(ended.stderr, "^tgblas: no report from 1 of the processes.*\n$")
