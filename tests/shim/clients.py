"""Runs the programs that Meson built, in the environment that it gives a test."""

import os
import re
import subprocess
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
ROOT = Path(__file__).resolve().parents[2]


def run(*command: str | Path, **environment: str) -> tuple[list[str], list[str]]:
    """The lines of stdout and of stderr. The command must succeed."""
    result = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, f"{command} ended with status {result.returncode}:\n{result.stderr}"
    return result.stdout.splitlines(), result.stderr.splitlines()


def client(link: str, steps: str, **environment: str) -> tuple[list[str], list[str]]:
    return run(BUILD / f"tests/shim/client_{link}", *steps.split(), **environment)


def preloading(library: Path) -> dict[str, str]:
    # By name, because LD_PRELOAD splits a path at spaces. ASan would rather be loaded first.
    return {
        "LD_PRELOAD": library.name,
        "LD_LIBRARY_PATH": f"{library.parent}:{os.environ['LD_LIBRARY_PATH']}",
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    }


def counts(served: int, forwarded: int) -> list[str]:
    return [f"tgblas_calls_served: {served}", f"tgblas_calls_forwarded: {forwarded}"]


def dynamic_section(binary: Path) -> str:
    return "\n".join(run("readelf", "--dynamic", binary)[0])


def exports(library: Path) -> set[str]:
    """A versioned symbol has its tag appended, and so matches no documented name."""
    return {line.split()[-1] for line in run("nm", "--dynamic", "--defined-only", library)[0]}


def expand_braces(pattern: str) -> set[str]:
    """As a shell does."""
    innermost = re.search(r"\{([^{}]*)\}", pattern)
    if innermost is None:
        return {pattern}
    before, after = pattern[: innermost.start()], pattern[innermost.end() :]
    return {name for choice in innermost[1].split(",") for name in expand_braces(before + choice + after)}


def documented_exports() -> set[str]:
    """The names in the first column of the tables of docs/api.md."""
    rows = (line for line in (ROOT / "docs/api.md").read_text().splitlines() if line.startswith("|"))
    cells = " ".join(row.split("|")[1] for row in rows)
    patterns = re.findall(r"`((?:cublas|tgblas_)[\w{},]+)", cells)
    return {name for pattern in patterns for name in expand_braces(pattern)}
