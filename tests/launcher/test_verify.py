"""--verify, and the shim's part in --batch-invariant."""

import re

from launching import BARE_APP, TGBLAS, Launching, cublas_lt

CALLS = "gemm=33x17x40 " * 5 + "aligned strided=6x5x4 batched=6x5x4"


class Verify(Launching):
    def test_the_first_calls_of_each_shape_are_compared(self) -> None:
        ended = self.launch("--verify", CALLS)
        self.assertIn("verified 5 calls of 2 shapes against cuBLAS: 0 mismatches\n", ended.stderr)
        (difference,) = re.findall(r"(\S+)  f32 NN 33x17x40\n", ended.stderr)
        self.assertTrue(0 < float(difference) < 1e-6)

    def test_results_and_counts_are_those_without_it(self) -> None:
        plain = self.launch("", f"{CALLS} counts").stdout
        self.assertEqual(self.launch("--verify", f"{CALLS} counts", STUB_ERROR="100").stdout, plain)

    def test_one_wrong_element_is_found_and_its_line_replays(self) -> None:
        for error in ("0.01", "nan", "inf"):
            ended = self.launch("--verify", CALLS, STUB_ERROR=error)
            self.assertIn(": 5 mismatches\n", ended.stderr)
            self.assertEqual(ended.stderr.count("mismatch in f32 NN 33x17x40: C[32, 16] of entry 0"), 1)
        lines = re.findall(r"^  tgblas (validate --call \S+)$", ended.stderr, re.MULTILINE)
        self.assertEqual(len(lines), 3)
        for line in lines:
            self.call(TGBLAS, *line.split(), "--simulator")

    def test_cublas_lt_is_verified_with_its_epilogue(self) -> None:
        command = (BARE_APP, f"open={cublas_lt(13)}", "aligned", "lt=8x8x8")
        ended = self.call(TGBLAS, "run", "--simulator", "--verify", *command)
        self.assertRegex(ended.stderr, "mismatch in f32 NN 8x8x8 bias.*\n.*api=lt,epilogue=bias,")
        self.assertEqual(ended.stdout, self.call(TGBLAS, "run", "--simulator", *command).stdout)

    def test_it_says_what_it_skips(self) -> None:
        self.assertIn(
            "skipped 2 calls: cuBLAS could fault",
            self.launch("--verify", "strided=6x5x4 batched=6x5x4").stderr,
        )
        self.assertIn(
            "skipped 2 calls: they are grouped", self.launch("--verify", "grouped=4x4x4 " * 2).stderr
        )
        self.assertIn(
            "skipped 1 call: the program has no cuBLAS",
            self.launch("--verify", "gemm=4x4x4", BARE_APP).stderr,
        )


class BatchInvariant(Launching):
    def test_gemv_is_served_with_the_bits_of_a_gemm(self) -> None:
        self.assertIn("0 served", self.launch("", "gemv=40x1x300 counts").stdout)
        gemv, gemm, counts = self.launch(
            "--batch-invariant", "gemv=40x1x300 gemm=40x1x300 counts"
        ).stdout.splitlines()
        self.assertEqual((gemv, counts), (gemm, "2 served, 0 forwarded"))

    def test_forwarded_gemms_get_one_warning(self) -> None:
        ended = self.launch("--batch-invariant", "gemm=8x8x8 fp8=8x8x8 fp8=4x4x4")
        self.assertRegex(
            ended.stderr, "^tgblas: a GEMM went to cuBLAS, whose results are not batch-invariant.*\n$"
        )
        self.assertEqual(self.launch("", "fp8=8x8x8").stderr, "")
