"""Runs app.cpp under `tgblas run`, on the simulator and a stand-in for cuBLAS."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
ROOT = Path(__file__).resolve().parents[2]
TGBLAS = BUILD / "validation/tgblas"
LIBRARY = BUILD / "shim/libtgblas_sim.so"
APP = BUILD / "tests/launcher/app"
BARE_APP = BUILD / "tests/launcher/bare_app"

Ended = subprocess.CompletedProcess[str]


def cublas(major: int) -> Path:
    return BUILD / f"tests/launcher/cublas{major}/libcublas.so.{major}"


def cublas_lt(major: int) -> Path:
    """It computes nothing."""
    return BUILD / f"tests/shim/stub{major}/libcublasLt.so.{major}"


class Launching(unittest.TestCase):
    """Each test works in a folder of its own, which is also its TMPDIR."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        # Meson would put the other stand-ins for cuBLAS on the path.
        self.environment = os.environ | {"TMPDIR": folder.name, "LD_LIBRARY_PATH": str(cublas(13).parent)}

    def call(self, *command: str | Path, status: int = 0, **variables: str) -> Ended:
        environment = self.environment | variables
        ended = subprocess.run(
            command,
            env=environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
            timeout=100,
        )
        self.assertEqual(ended.returncode, status, f"{command}:\n{ended.stdout}{ended.stderr}")
        return ended

    def launch(self, options: str, steps: str, app: Path = APP, status: int = 0, **variables: str) -> Ended:
        command = (TGBLAS, "run", "--simulator", *options.split(), "--", app, *steps.split())
        return self.call(*command, status=status, **variables)  # type: ignore[arg-type]

    def preloaded(self, steps: str, app: Path = APP, **variables: str) -> Ended:
        """Without the launcher. By name, because LD_PRELOAD splits a path at spaces."""
        variables |= {
            "LD_PRELOAD": LIBRARY.name,
            "LD_LIBRARY_PATH": f"{LIBRARY.parent}:{cublas(13).parent}",
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        }
        return self.call(app, *steps.split(), status=0, **variables)
