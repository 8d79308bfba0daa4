"""Checks the rules that keep the folders apart. Usage: check_includes.py FILES..., from the root."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder includes only itself and the folders before it.
ORDER = (
    "include",
    "src/core",
    "src/layout",
    "src/isa",
    "src/iterator",
    "src/epilogue",
    "src/kernels",
    "src/select",
    "src/runtime",
    "shim",
    "launcher",
    "validation",
    "examples",
    "tests",
)
INCLUDE_PATH = ("src", ".", "include", "src/isa/ptx", "src/isa/sim", "src/kernels")
MACHINES = ("src/isa/ptx", "src/isa/sim")
SEE_CUBLAS = ("shim", "validation", "examples", "tests")
SEE_CUDA = ("src/isa/ptx", *SEE_CUBLAS)

# The simulator runs the code that ships only if that code is the same for both machines.
SAME_ON_BOTH_MACHINES = ("src/layout", "src/iterator", "src/epilogue", "src/kernels")
MACHINE_SPECIFIC = re.compile(
    r"^\s*#\s*(if|elif)\w*"
    r"|\b(asm|threadIdx|blockIdx|blockDim|gridDim|warpSize|atomic[A-Z]\w*)\b"
    r"|\b__(?!VA_ARGS__|VA_OPT__|restrict|builtin_)\w+"
)

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)


def folder_of(path: Path, folders: tuple[str, ...]) -> str | None:
    return next((folder for folder in folders if path.is_relative_to(folder)), None)


def resolve(header: str, includer: Path) -> Path | None:
    candidates = (Path(os.path.normpath(Path(base, header))) for base in (includer.parent, *INCLUDE_PATH))
    return next((path for path in candidates if path.is_file()), None)


def broken_by_include(path: Path, folder: str, header: str) -> str | None:
    target = resolve(header, path)
    if target is None:
        if header.startswith("cublas") and folder not in SEE_CUBLAS:
            return f"{folder} may not see cuBLAS's headers"
        if header.startswith("cuda") and not folder_of(path, SEE_CUDA):
            return f"{folder} may reach CUDA only through src/isa/ptx"
        return None
    target_folder = folder_of(target, ORDER)
    if target_folder and ORDER.index(target_folder) > ORDER.index(folder):
        return f"{folder} may not include {target_folder}, which comes after it"
    names_a_machine = folder_of(target, MACHINES) and "/" in header
    if names_a_machine and folder in SAME_ON_BOTH_MACHINES:
        return f"{header} names a machine, which only the include path may do"
    return None


def violations(path: Path) -> Iterator[str]:
    folder = folder_of(path, ORDER)
    if folder is None:
        yield f"{path}:1: this folder has no place in the order"
        return
    text = path.read_text()
    code = COMMENT_OR_STRING.sub(lambda found: "\n" * found[0].count("\n"), text)
    for number, (line, code_line) in enumerate(zip(text.split("\n"), code.split("\n"), strict=True), 1):
        if (include := INCLUDE.match(line)) and (rule := broken_by_include(path, folder, include[1])):
            yield f"{path}:{number}: {rule}"
        if folder in SAME_ON_BOTH_MACHINES and (found := MACHINE_SPECIFIC.search(code_line)):
            yield f"{path}:{number}: {found[0].strip()} belongs behind src/isa"


def main() -> int:
    found = [violation for name in sys.argv[1:] for violation in violations(Path(name))]
    for violation in found:
        print(violation)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
