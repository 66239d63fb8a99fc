"""Times CuPy, PyTorch and JAX on the work that src/bin/fft.rs times.

Usage: fft.py [LOG2_LEN]
"""

import math
import sys
from typing import Any

import numpy
from libraries import chosen, report

OTHER_LENS = 1000, 1_000_000, 1009, 4099, 1_000_003


def main(total: int) -> None:
    libraries = chosen()
    parts = numpy.random.default_rng(1).standard_normal(2 * max(total, 1 << 20), numpy.float32)

    def samples(rows: int, length: int) -> Any:
        return parts.view(numpy.complex64)[: rows * length].reshape(rows, length)

    def compare(title: str, function: str, values: Any) -> None:
        title += f" of {list(values.shape)}"
        report(title, libraries, lambda it: it.compiled(getattr(it.module.fft, function)), values)

    for length in *(1 << log2 for log2 in range(6, 21)), *OTHER_LENS:
        compare("f32 rows", "fft", samples(max(total // length, 1), length))
    side = min(math.isqrt(total), 4096)
    compare("f32 both axes", "fftn", samples(side, side))
    compare("f32 rfft", "rfft", samples(side, side).real.copy())
    compare("f32 irfft", "irfft", samples(side, side // 2 + 1))
    for length in 1024, 1 << 20:
        compare("f64 rows", "fft", samples(max(total // length, 1), length).astype(numpy.complex128))


if __name__ == "__main__":
    main(1 << int(sys.argv[1] if len(sys.argv) > 1 else 26))
