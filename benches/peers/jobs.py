"""Times whole jobs with this library, CuPy, PyTorch and JAX, and checks that all get the same results.

Usage: jobs.py PROGRAM [PART_OF_A_NAME...], where PROGRAM is the build of src/bin/jobs.rs

Each kind of work runs at a large, an odd and a small shape. The last lines have each kind's worst ratio.
"""

import importlib
import math
import subprocess
import sys
from typing import Any

import numpy
from libraries import Library, Work, chosen

MATRICES = [(8192, 8192), (4099, 1001), (1 << 20, 16), (256, 256)]
# The number of products, then the rows, the inner length and the columns of each.
SQUARES = [(1, 4096, 4096, 4096), (1, 2047, 1025, 3001), (1, 1024, 1024, 1024)]
JOBS: dict[str, list[Any]] = {
    "product-f16": [*SQUARES, (1, 1024, 16384, 1024), (1, 16384, 1024, 1024)],
    "transposed-product-f16": SQUARES,
    "product-f32": [*SQUARES, (65536, 16, 16, 16), (1001, 33, 17, 9), (1, 64, 1 << 20, 64)],
    "product-f64": SQUARES,
    "copy": MATRICES,
    "running-sums": MATRICES,
    "running-sums-down": MATRICES,
    "grey": MATRICES,
    "softmax": MATRICES,
    "softmax-in-steps": MATRICES,
    "layer-norm": MATRICES,
    "jacobi": MATRICES,
    "thousand-steps": [(128, 128)],
    "nearest-centre": [(1 << 20, 16, 64), (100_003, 3, 11)],
}
TYPES = {"f16": numpy.float16, "f32": numpy.float32, "f64": numpy.float64}
SAMPLES = 64


def noise(*shape: int) -> Any:
    """Bytes, the same as in jobs.rs."""
    places = numpy.arange(math.prod(shape), dtype=numpy.uint32) * numpy.uint32(0x9E3779B9)
    return ((places ^ places >> 15) * numpy.uint32(0x85EBCA6B) >> 24).astype(numpy.uint8).reshape(shape)


def floats(*shape: int, dtype: Any = numpy.float32) -> Any:
    return noise(*shape).astype(dtype) / 256 - 0.5


def inputs(kind: str, sizes: tuple[int, ...]) -> list[Any]:
    if "product" in kind:
        count, rows, inner, columns = sizes
        right = (columns, inner) if "transposed" in kind else (inner, columns)
        # With a batch of one, the peers would miss their best kernels.
        batch = (count,) * (count > 1)
        return [floats(*batch, *shape, dtype=TYPES[kind[-3:]]) for shape in ((rows, inner), right)]
    if kind == "nearest-centre":
        return [floats(*sizes[:2]), floats(sizes[2], sizes[1])]
    return [noise(*sizes, 3) if kind == "grey" else floats(*sizes)]


def job(it: Library, kind: str) -> Work:
    """The work, as a user of the library would write it."""
    module = it.module

    def softmax(x: Any) -> Any:
        e = module.exp(x - module.amax(x, -1, keepdims=True))
        return e / e.sum(-1, keepdims=True)

    def mean_around(x: Any) -> Any:
        return (x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:]) * 0.25

    def thousand_steps(x: Any) -> Any:
        if it.name == "jax":
            loop = importlib.import_module("jax").lax.fori_loop
            return loop(0, 1000, lambda _, x: x.at[1:-1, 1:-1].set(mean_around(x)), x)
        x = x * 1
        for _ in range(1000):
            x[1:-1, 1:-1] = mean_around(x)
        return x

    weights = it.upload(numpy.array([0.299, 0.587, 0.114], numpy.float32))
    usual: dict[str, Work] = {
        "product": lambda a, b: a @ b,
        "transposed-product": lambda a, b: a @ b.swapaxes(-1, -2),
        "copy": lambda x: x * 1,
        "running-sums": lambda x: x.cumsum(-1),
        "running-sums-down": lambda x: x.cumsum(0),
        "grey": lambda pixels: (pixels * weights).sum(-1),
        "softmax": softmax,
        "softmax-in-steps": softmax,
        "layer-norm": lambda x: (x - x.mean(-1, keepdims=True)) / module.sqrt(x.var(-1, keepdims=True) + 1e-5),
        "jacobi": mean_around,
        "thousand-steps": thousand_steps,
        "nearest-centre": lambda points, centres: ((points[:, None] - centres) ** 2).sum(-1).argmin(-1),
    }
    if it.name == "torch":
        usual["softmax"] = lambda x: x.softmax(-1)
        usual["layer-norm"] = lambda x: module.nn.functional.layer_norm(x, x.shape[-1:])
    return it.compiled(usual[kind[:-4] if "product" in kind else kind])


def ratio(libraries: list[Library], kind: str, sizes: tuple[int, ...], ours: list[float]) -> float:
    """Our time over the best peer's. `ours` is that time, and then samples of our result."""
    arrays, times = inputs(kind, sizes), {}
    for it in libraries:
        work, arguments = job(it, kind), [it.upload(array) for array in arrays]
        result = it.download(work(*arguments)).ravel()
        expected = result[numpy.arange(SAMPLES) * (len(result) - 1) // (SAMPLES - 1)].astype(float)
        tolerance = (2e-3 if kind.endswith("f16") else 1e-4) * abs(expected).max()
        numpy.testing.assert_allclose(ours[1:], expected, 0, tolerance, err_msg=f"{kind} {sizes}, {it.name}")
        times[it.name] = it.milliseconds(work, *arguments)
    over = ours[0] / min(times.values())
    peers = " | ".join(f"{name} {time:.3f}" for name, time in times.items())
    print(f"{kind} {sizes}: ours {ours[0]:.3f} | {peers} ms | {over:.2f}x", flush=True)
    return over


def main(program: str, *parts: str) -> None:
    named = {f"{kind}:{'x'.join(map(str, sizes))}": (kind, sizes) for kind in JOBS for sizes in JOBS[kind]}
    names = [name for name in named if not parts or any(part in name for part in parts)]
    device, *lines = subprocess.check_output([program, *names], text=True).splitlines()
    print("ours on", device)
    libraries, worst = chosen(), dict[str, float]()
    for name, line in zip(names, lines, strict=True):
        kind, sizes = named[name]
        worst[kind] = max(worst.get(kind, 0), ratio(libraries, kind, sizes, list(map(float, line.split()))))
    for kind, over in worst.items():
        print(f"{kind:<24}at worst {over:.2f}x the best peer")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
