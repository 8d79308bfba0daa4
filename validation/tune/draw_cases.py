"""Prints a case file of seeded random 16-bit shapes, for the sweep. Usage: draw_cases.py COUNT SEED"""

import math
import random
import sys

MOST_MULTIPLY_ADDS = 1.5e11  # keeps a sweep of one case under a second


def side(draw: random.Random, least: int) -> int:
    """Log-uniform up to 16384, and a multiple of 8."""
    return round(math.exp(draw.uniform(math.log(least), math.log(16384))) / 8) * 8


def main() -> None:
    count, seed = (int(word) for word in sys.argv[1:])
    draw = random.Random(seed)
    print("suite,name,types,ops,m,n,k,batch")
    for index in range(count):
        # Small shapes leave few plans to choose from, so most cases start higher up.
        least = 8 if index % 3 == 0 else 256
        while (size := [side(draw, least) for _ in "mnk"]) and math.prod(size) > MOST_MULTIPLY_ADDS:
            pass
        ops = draw.choice(["NN", "NT", "TN", "TT"])
        print("random", f"random-{seed}-{index}", "bf16", ops, *size, 1, sep=",")


if __name__ == "__main__":
    main()
