"""Looks for two mistakes of ptxas 13.0 in compiled kernels, which the simulator cannot see.

To spare a register, ptxas may load a kernel argument anew at the end of each turn of a loop. For an
argument with a run-time index, it has left out the matching load before the first turn, which then
ran on whatever the register held.

For sm_90, it turns `max(0, min(a, b)) == b` into one VIMNMX.RELU with a predicate. That is the very
instruction that it makes for `== a`, so the machine code cannot tell a right one from a wrong one.

Usage: test_machine_code.py CUOBJDUMP OBJECT...
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from typing import NamedTuple

INDEXED = re.compile(r"c\[0x0\]\[U?R\d")
COMPARING_CLAMP = re.compile(r"/\*([0-9a-f]{4,})\*/\s+(?:@\S+ )?VIMNMX\S* R\w+, P[\dT]")


class Instruction(NamedTuple):
    address: int
    name: str
    target: str
    sources: str

    def writes(self, register: str) -> bool:
        if not re.fullmatch(r"R\d+", self.target):
            return False
        is_pair = re.search(r"\.64|\.WIDE|CS2R|^D", self.name)
        count = 4 if re.search(r"\.128|MMA\.1|LDSM", self.name) else 2 if is_pair else 1
        return 0 <= int(register[1:]) - int(self.target[1:]) < count

    def is_indexed_load(self) -> bool:
        return self.name.startswith("LDC") and INDEXED.search(self.sources) is not None

    def reads(self, register: str) -> bool:
        return re.search(rf"\b{register}\b", self.sources) is not None


def parse(listing: str) -> list[Instruction]:
    lines = re.findall(r"/\*([0-9a-f]{4,})\*/\s+(?:@\S+ )?(\S+) ?(?:P\w, (?=R))?([^,;]*)([^;]*);", listing)
    return [Instruction(int(at, 16), name, target.strip(), rest) for at, name, target, rest in lines]


def argument_of(instruction: Instruction) -> str | None:
    """The offset of the kernel argument that it names, whatever register indexes it."""
    found = re.search(r"c\[0x0\]\[(?:U?R\w+\+)?(0x\w+)\]", instruction.sources)
    return found[1] if found else None


def loads_missing_before_loops(code: list[Instruction]) -> Iterator[Instruction]:
    index_of = {instruction.address: i for i, instruction in enumerate(code)}
    for end, branch in enumerate(code):
        to = re.search(r"0x\w+", branch.target + branch.sources) if branch.name == "BRA" else None
        start = index_of.get(int(to[0], 16), end) if to else end
        loop = code[start:end]
        for i, load in enumerate(loop):
            register = load.target
            if not load.is_indexed_load() or any(later.writes(register) for later in loop[i + 1 :]):
                continue
            first = next(use for use in loop if use.reads(register) or use.writes(register))
            before = next((use for use in reversed(code[:start]) if use.writes(register)), None)
            if first.reads(register) and (before is None or argument_of(before) != argument_of(load)):
                yield load


def faults_in(kernel: str) -> list[str]:
    loads = loads_missing_before_loops(parse(kernel) if INDEXED.search(kernel) else [])
    return [f"the loop's first turn lacks the load at {load.address:#x}" for load in loads] + [
        f"a clamped value is compared with its bound at 0x{at}" for at in COMPARING_CLAMP.findall(kernel)
    ]


def check_the_check() -> None:
    loop = """/*0010*/ IADD3 R4, -R2, RZ, RZ ; /*0020*/ MOV R2, R7 ;
              /*0030*/ LDC R2, c[0x0][R0+0x21c] ; /*0040*/ @!P0 BRA 0x10 ;"""
    assert faults_in("/*0000*/ LDC R2, c[0x0][R0+0x210] ;" + loop)
    assert not faults_in("/*0000*/ LDC R2, c[0x0][R0+0x21c] ;" + loop)
    assert faults_in("/*0a80*/ VIMNMX.RELU RZ, P5, P5, R8, 0x8, PT ;")
    assert not faults_in("/*0880*/ VIMNMX.RELU R12, R8, 0x8, PT ;")


def main(cuobjdump: str, *objects: str) -> int:
    check_the_check()
    kernels = faults = 0
    for path in objects:
        listing = subprocess.run([cuobjdump, "-sass", path], check=True, capture_output=True, text=True)
        for kernel in listing.stdout.split("Function : ")[1:]:
            kernels += 1
            for fault in faults_in(kernel):
                faults += 1
                print(f"{path}: {kernel.split()[0]}: {fault}")
    print(f"{kernels} kernels, {faults} faults")
    return 1 if faults > 0 or kernels == 0 else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
