"""Times CuPy, PyTorch and JAX on the work that src/bin/fft.rs times.

Usage: fft.py [LOG2_LEN]
"""

import math
import os
import sys

# JAX would take most of the memory, and leave the others none.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import cupy
import jax
import torch

from keyed import announce, report

OTHER_LENS = 1000, 1_000_000, 1009, 4099, 1_000_003


def samples(rows: int, length: int, dtype: type) -> cupy.ndarray:
    real, imaginary = (cupy.random.standard_normal((rows, length), dtype) for _ in range(2))
    return real + 1j * imaginary


def compare(name: str, function: str, values: cupy.ndarray) -> None:
    """Times the function of this name in each library's `fft`."""
    cupy.cuda.Device().synchronize()
    tensor, array = torch.from_dlpack(values), jax.dlpack.from_dlpack(values)
    compiled = jax.jit(getattr(jax.numpy.fft, function))
    print(name)
    report("  CuPy", lambda: getattr(cupy.fft, function)(values))
    report("  PyTorch", lambda: getattr(torch.fft, function)(tensor))
    report("  JAX", lambda: compiled(array).block_until_ready())


def compare_rows(name: str, dtype: type, total: int, length: int) -> None:
    rows = max(total // length, 1)
    compare(f"{name} rows of {[rows, length]}", "fft", samples(rows, length, dtype))


def main(total: int) -> None:
    announce()
    jax.config.update("jax_enable_x64", True)
    print("PyTorch", torch.__version__, "on", torch.cuda.get_device_name())
    print("JAX", jax.__version__, "on", jax.devices()[0].device_kind)
    for length in *(1 << log2 for log2 in range(6, 21)), *OTHER_LENS:
        compare_rows("f32", cupy.float32, total, length)
    side = min(math.isqrt(total), 4096)
    square = samples(side, side, cupy.float32)
    compare(f"f32 both axes of {[side, side]}", "fftn", square)
    compare(f"f32 rfft of {[side, side]}", "rfft", square.real.copy())
    compare(f"f32 irfft of {[side, side]}", "irfft", cupy.fft.rfft(square.real.copy()))
    for length in 1024, 1 << 20:
        compare_rows("f64", cupy.float64, total, length)


if __name__ == "__main__":
    main(1 << int(sys.argv[1] if len(sys.argv) > 1 else 26))
