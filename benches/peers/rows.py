"""Times CuPy, PyTorch and JAX on the work that src/bin/rows.rs times.

Usage: rows.py [LOG2_LEN]
"""

import importlib
import sys
from functools import partial
from typing import Any

import numpy
from libraries import Library, Work, chosen, report


def forms(it: Library) -> dict[str, Work]:
    """Each piece of work, as a user of the library would write it."""
    module = it.module

    def top_10(x: Any) -> Any:
        places = module.argpartition(x, -10, -1)[:, -10:]
        best = module.take_along_axis(x, places, -1)
        order = module.argsort(-best, -1)
        return module.take_along_axis(best, order, -1), module.take_along_axis(places, order, -1)

    usual: dict[str, Work] = {
        "sort": module.sort,
        "argsort": module.argsort,
        "top 10 of": top_10,
        "median of": lambda x: module.median(x, -1),
        "copy": lambda x: module.copy(x),
        "pad": lambda x: module.pad(x, 1),
    }
    for axis in 0, 1:
        usual[f"sum along {axis}"] = partial(module.sum, axis=axis)
        usual[f"variance along {axis}"] = partial(module.var, axis=axis)
        usual[f"roll along {axis}"] = partial(lambda k, x: module.roll(x, 1, k), axis)
    if it.name == "jax":
        usual["top 10 of"] = lambda x: importlib.import_module("jax").lax.top_k(x, 10)
    if it.name == "torch":
        usual["top 10 of"] = lambda x: module.topk(x, 10)
        usual["copy"] = module.clone
        usual["pad"] = lambda x: module.nn.functional.pad(x, [1] * 4)
    # JAX can't compile work whose result's size depends on the data.
    sized_by_data = {"filter half": lambda x: x[x > 0.5], "unique": module.unique}
    return {name: it.compiled(work) for name, work in usual.items()} | sized_by_data


def main(log2_len: int) -> None:
    libraries = chosen()
    x = numpy.random.default_rng(1).random(1 << log2_len, numpy.float32)

    def compare(name: str, values: Any, rest: str = "") -> None:
        report(name + rest, libraries, lambda it: forms(it)[name], values)

    for columns in (min(columns, len(x)) for columns in (10, 64, 300, 1024, 5000, 8192, 65536, len(x))):
        for name in "sort", "argsort", "top 10 of", "median of":
            compare(name, x[: len(x) // columns * columns].reshape(-1, columns), f" rows of {columns}")
    for name in "filter half", "unique":
        compare(name, x)
    along = [f"{what} along {axis}" for axis in (0, 1) for what in ("sum", "variance", "roll")]
    for name in "copy", *along, "pad":
        compare(name, x.reshape(-1, 1 << (log2_len // 2)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 26)
