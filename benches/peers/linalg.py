"""Times CuPy, PyTorch and JAX on the work that src/bin/linalg.rs times.

Usage: linalg.py [COUNTxSIDE...] [CALL...]
"""

import sys
from typing import Any

import numpy
from libraries import chosen, report


def main(*words: str) -> None:
    batches = [word for word in words if "x" in word] or ["1x4096", "65536x16"]
    calls = [word for word in words if "x" not in word]
    libraries, random = chosen(), numpy.random.default_rng(1)

    def compare(call: str, a: Any, *others: Any) -> None:
        title = f"{call}, {len(a)} of side {a.shape[1]}"
        if call in calls or not calls:
            report(title, libraries, lambda it: it.compiled(getattr(it.module.linalg, call)), a, *others)

    for count, side in (map(int, batch.split("x")) for batch in batches):
        half = random.standard_normal((count, side, side), numpy.float32)
        a = half + half.swapaxes(1, 2) + numpy.eye(side, dtype=numpy.float32) * (6 * side**0.5)
        compare("solve", a, random.standard_normal((count, side, 1), numpy.float32))
        for call in "inv", "cholesky", "qr":
            compare(call, a)


if __name__ == "__main__":
    main(*sys.argv[1:])
