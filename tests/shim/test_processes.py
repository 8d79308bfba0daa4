"""What only a whole process can show, on the simulator's library and the stand-in for cuBLAS."""

import unittest

from clients import BUILD, client, counts, documented_exports, dynamic_section, exports, preloading

LIBRARY = BUILD / "shim/libtgblas_sim.so"
SERVED = "gemm: status 0, 16"
BY_THE_STUB = "gemm: status 0, 7"
NOT_SUPPORTED = "gemm: status 15, 7"
SAXPY = "saxpy: status 0, 5"


class WaysIn(unittest.TestCase):
    def test_without_tgblas(self) -> None:
        self.assertEqual(client("cublas", "gemm saxpy counts"), ([BY_THE_STUB, SAXPY], []))

    def test_preloaded(self) -> None:
        found = client("cublas", "gemm saxpy counts", **preloading(LIBRARY))
        self.assertEqual(found, ([SERVED, SAXPY, *counts(1, 0)], []))

    def test_linked_ahead_of_cublas(self) -> None:
        self.assertEqual(client("ahead", "gemm saxpy counts"), ([SERVED, SAXPY, *counts(1, 0)], []))

    def test_relinked(self) -> None:
        self.assertEqual(client("relinked", "gemm counts"), ([SERVED, *counts(1, 0)], []))
        self.assertNotIn("libcublas", dynamic_section(BUILD / "tests/shim/client_relinked"))
        self.assertNotIn("libcublas", dynamic_section(LIBRARY))

    def test_exports_are_the_documented_ones(self) -> None:
        self.assertEqual(exports(LIBRARY), documented_exports())


class WhereItCannotRun(unittest.TestCase):
    """The shim over a stand-in for the driver, which fails as STUB_DRIVER says."""

    CAUSES = (
        ("old-driver", "the driver is too old"),
        ("old-chip", "this build has no code for sm_60"),
        ("bad-code", "cannot load the kernel"),
    )
    PRELOAD = preloading(BUILD / "tests/shim/libtgblas_stub_driver.so")

    def test_it_forwards_everything_and_says_so_once(self) -> None:
        for failure, cause in self.CAUSES:
            with self.subTest(failure):
                output, errors = client("cublas", "gemm gemm counts", **self.PRELOAD, STUB_DRIVER=failure)
                self.assertEqual(output, [BY_THE_STUB, BY_THE_STUB, *counts(0, 2)])
                self.assertEqual(len(errors), 1)
                self.assertIn(f"tgblas: forwarding to cuBLAS: {cause}", errors[0])

    def test_alone_it_makes_no_handle_and_says_why(self) -> None:
        for failure, cause in self.CAUSES:
            with self.subTest(failure):
                output, errors = client("relinked", "gemm", **self.PRELOAD, STUB_DRIVER=failure)
                self.assertEqual(output, ["cublasCreate: status 1"])
                self.assertRegex(errors[0], f"{cause}.*no cuBLAS to forward to")

    def test_a_failed_launch_is_a_status_and_is_not_repeated(self) -> None:
        output, errors = client("cublas", "gemm counts", **self.PRELOAD, STUB_DRIVER="bad-launch")
        self.assertEqual(output, ["gemm: status 13, 7", *counts(0, 0)])
        self.assertEqual(errors, ["tgblas: cublasGemmEx: cannot launch the kernel"])


class Environment(unittest.TestCase):
    def test_mode_off_forwards(self) -> None:
        found = client("ahead", "gemm counts", TGBLAS_MODE="off")
        self.assertEqual(found, ([BY_THE_STUB, *counts(0, 1)], []))

    def test_mode_always_serves(self) -> None:
        self.assertEqual(client("ahead", "gemm", TGBLAS_MODE="always"), ([SERVED], []))

    def test_a_bad_mode_is_reported_once_and_ignored(self) -> None:
        complaint = "tgblas: ignoring a setting: TGBLAS_MODE = no, but it must be auto, always or off"
        self.assertEqual(client("ahead", "gemm gemm", TGBLAS_MODE="no"), ([SERVED] * 2, [complaint]))

    def test_each_bad_setting_is_reported(self) -> None:
        output, errors = client("ahead", "gemm", TGBLAS_MODE="no", TGBLAS_SCRATCH_MIB="1G")
        self.assertEqual((output, len(errors)), ([SERVED], 2))
        self.assertIn("TGBLAS_SCRATCH_MIB = 1G, but it must be a whole number of MiB", errors[1])

    def test_a_kernel_that_does_not_exist_is_ignored_with_one_warning(self) -> None:
        output, errors = client("relinked", "gemm", TGBLAS_KERNEL="fastest")
        self.assertEqual((output, len(errors)), ([SERVED], 1))
        self.assertIn("TGBLAS_KERNEL = fastest, but it must be a name from", errors[0])

    def test_tf32_can_be_forbidden(self) -> None:
        only_tf32 = {"TGBLAS_KERNEL": "mma_sync"}
        self.assertEqual(client("relinked", "gemm", **only_tf32)[0], [SERVED])
        self.assertEqual(
            client("relinked", "gemm", **only_tf32, NVIDIA_TF32_OVERRIDE="0")[0], [NOT_SUPPORTED]
        )
        self.assertEqual(client("relinked", "gemm", NVIDIA_TF32_OVERRIDE="0")[0], [SERVED])


class Lifetime(unittest.TestCase):
    def test_handles_in_static_and_thread_local_objects(self) -> None:
        for link in ("ahead", "relinked"):
            with self.subTest(link):
                self.assertEqual(client(link, "gemm-at-exit gemm gemm-in-thread"), ([SERVED] * 3, []))

    def test_a_child_forked_before_the_first_call(self) -> None:
        self.assertEqual(client("relinked", "fork gemm counts"), ([SERVED, *counts(1, 0)] * 2, []))
