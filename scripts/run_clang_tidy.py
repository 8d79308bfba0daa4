"""Runs clang-tidy once on each source. Usage: run_clang_tidy.py BUILD_FOLDER FILES...

Device code is checked as the simulator's build compiles it. For a source that this build leaves out,
clang-tidy borrows the command of a neighbour.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Command = dict[str, str]


def one_command_per_source(build: Path) -> dict[Path, Command]:
    """A source that is compiled for both machines keeps its last command, the simulator's."""
    commands: list[Command] = json.loads((build / "compile_commands.json").read_text())
    return {Path(command["directory"], command["file"]).resolve(): command for command in commands}


def is_clean(source: Path, database_folder: str) -> bool:
    start = time.monotonic()
    result = subprocess.run(
        ["clang-tidy", "--quiet", "-p", database_folder, "--extra-arg=-Wno-unknown-pragmas", source],
        capture_output=True,
        text=True,
        check=False,
    )
    findings = result.stdout + result.stderr if result.returncode != 0 else ""
    print(f"{time.monotonic() - start:5.0f} s  {os.path.relpath(source)}\n{findings}", end="", flush=True)
    return result.returncode == 0


def main() -> int:
    commands = one_command_per_source(Path(sys.argv[1]))
    sources = [Path(name).resolve() for name in sys.argv[2:] if name.endswith(".cpp")]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        Path(folder, "compile_commands.json").write_text(json.dumps(list(commands.values())))
        clean = list(pool.map(lambda source: is_clean(source, folder), sources))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
