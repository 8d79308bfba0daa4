"""--trace and TGBLAS_TRACE."""

import csv
import os
import signal

from launching import APP, TGBLAS, Launching

CALLS = "gemm=20x12x8 gemm=20x12x8 strided=6x5x4 batched=6x5x4 gemm=4x0x4 invalid=4x4x4"


class Trace(Launching):
    def rows(self, name: str = "calls.csv") -> list[dict[str, str]]:
        with (self.folder / name).open() as file:
            return list(csv.DictReader(file))

    def counts_by_file(self) -> list[dict[str, int]]:
        """calls.csv comes first."""
        names = sorted((path.name for path in self.folder.glob("calls*")), key=len)
        return [{row["m"]: int(row["count"]) for row in self.rows(name)} for name in names]

    def test_each_distinct_gemm_has_a_row(self) -> None:
        self.launch("--trace calls.csv", f"chdir=/ {CALLS}")
        columns = (
            "types",
            "ops",
            "m",
            "batch",
            "pointer_arrays",
            "lda",
            "stride_c",
            "align_a",
            "beta",
            "count",
        )
        self.assertCountEqual(
            [",".join(row[column] for column in columns) for row in self.rows()],
            ["f32,NN,20,1,no,21,,4,0.5,2", "f32,NN,6,2,no,7,-37,4,0.5,1", "f32,NN,6,2,yes,7,,,0.5,1"],
        )

    def test_so_has_each_group(self) -> None:
        self.launch("--trace calls.csv", "grouped=5x4x3 grouped=5x4x3")
        self.assertEqual(self.counts_by_file(), [{"5": 2, "1": 2}])

    def test_with_the_mode_off_it_records_the_same_without_serving(self) -> None:
        self.launch("--trace served.csv", CALLS)
        ended = self.launch("--trace calls.csv --mode off", f"{CALLS} counts")
        self.assertEqual(self.rows(), self.rows("served.csv"))
        self.assertEqual(ended.stdout, self.call(APP, *CALLS.split()).stdout + "0 served, 5 forwarded\n")
        self.assertEqual(ended.stderr, "")

    def test_a_killed_process_leaves_a_file_that_replays(self) -> None:
        self.launch("--trace calls.csv", f"{CALLS} raise={signal.SIGKILL:d}", status=-signal.SIGKILL)
        self.assertEqual(self.counts_by_file(), [{"20": 2, "6": 1}])
        os.utime(self.folder / "calls.csv", (0, 0))
        self.call(TGBLAS, "validate", "--simulator", "calls.csv", TGBLAS_TRACE="./calls.csv")
        self.assertEqual((self.folder / "calls.csv").stat().st_mtime, 0)

    def test_a_large_count_is_exact_at_exit_and_close_before(self) -> None:
        self.launch("--trace calls.csv --mode off", "repeat=20000")
        self.assertEqual(self.counts_by_file(), [{"1": 20000}])
        self.launch(
            "--trace calls.csv --mode off", f"repeat=20000 raise={signal.SIGKILL:d}", status=-signal.SIGKILL
        )
        self.assertAlmostEqual(self.counts_by_file()[0]["1"], 20000, delta=20)

    def test_each_process_has_a_file(self) -> None:
        script = '"$0" gemm=2x2x2; "$0" echo=idle; exec "$0" gemm=3x3x3 fork gemm=4x4x4'
        self.call(TGBLAS, "run", "--simulator", "--trace", "calls.csv", "sh", "-c", script, APP)
        first, *others = self.counts_by_file()
        self.assertEqual(first, {"2": 1})
        self.assertCountEqual(others, [{"3": 1, "4": 1}, {"4": 1}])

    def test_a_new_run_replaces_an_old_trace(self) -> None:
        self.launch("--trace calls.csv", "gemm=2x2x2")
        self.launch("--trace calls.csv", "gemm=3x3x3")
        self.assertEqual(self.counts_by_file(), [{"3": 1}])
        os.utime(self.folder / "calls.csv", (0, 0))
        self.preloaded("gemm=4x4x4", TGBLAS_TRACE="calls.csv")
        self.assertEqual(self.counts_by_file(), [{"4": 1}])

    def test_it_is_bounded(self) -> None:
        ended = self.launch("--trace calls.csv --mode off", "distinct=50100")
        self.assertRegex(ended.stderr, "^tgblas: no more shapes are recorded.*\n$")
        self.assertEqual(len(self.rows()), 50000)
        self.assertLess((self.folder / "calls.csv").stat().st_size, 16 << 20)

    def test_a_failure_is_told_once_and_harms_nothing(self) -> None:
        ended = self.preloaded("gemm=2x2x2 gemm=3x3x3 counts", TGBLAS_TRACE="nowhere/calls.csv")
        self.assertEqual(
            ended.stderr, "tgblas: cannot write the trace nowhere/calls.csv: No such file or directory\n"
        )
        self.assertIn("2 served", ended.stdout)

        ended = self.launch("--trace calls.csv", "gemm=2x2x2 reuse-descriptors=own.txt gemm=3x3x3")
        self.assertRegex(ended.stderr, "^tgblas: cannot write the trace .*: the program closed it\n$")
        self.assertEqual((self.folder / "own.txt").read_text(), "")
