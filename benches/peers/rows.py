"""Times a peer on the work that src/bin/rows.rs times. Give each its own process, since JAX keeps the GPU's memory.

Usage: rows.py cupy|torch|jax [LOG2_LEN]
"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

Work = Callable[[Any], Any]


@dataclass
class Peer:
    """A library, and the calls in which it differs from the others."""

    name: str
    module: Any
    uniform: Callable[[int], Any]
    wait: Work
    sort: Work
    argsort: Work
    top_10: Work
    median: Work
    copy: Work
    pad: Work
    permutation: Callable[[int], Any]
    compiled: Callable[[Work], Work] = lambda work: work


def with_cupy() -> Peer:
    cupy = importlib.import_module("cupy")

    def top_10(x: Any) -> Any:
        places = cupy.argpartition(x, -10, -1)[:, -10:]
        best = cupy.take_along_axis(x, places, -1)
        order = cupy.argsort(-best, -1)
        return cupy.take_along_axis(best, order, -1), cupy.take_along_axis(places, order, -1)

    device = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    return Peer(
        name=f"CuPy {cupy.__version__} on {device}",
        module=cupy,
        uniform=lambda length: cupy.random.random(length, cupy.float32),
        wait=lambda _: cupy.cuda.Device().synchronize(),
        sort=cupy.sort,
        argsort=cupy.argsort,
        top_10=top_10,
        median=lambda x: cupy.median(x, -1),
        copy=cupy.copy,
        pad=lambda x: cupy.pad(x, 1),
        permutation=cupy.random.permutation,
    )


def with_torch() -> Peer:
    torch = importlib.import_module("torch")
    return Peer(
        name=f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}",
        module=torch,
        uniform=lambda length: torch.rand(length, device="cuda"),
        wait=lambda _: torch.cuda.synchronize(),
        sort=lambda x: torch.sort(x, stable=True),
        argsort=lambda x: torch.argsort(x, stable=True),
        top_10=lambda x: torch.topk(x, 10),
        # It gives the lower of the two in the middle, but `quantile` refuses so many elements.
        median=lambda x: torch.median(x, -1),
        copy=torch.clone,
        pad=lambda x: torch.nn.functional.pad(x, [1] * 4),
        permutation=lambda length: torch.randperm(length, dtype=torch.int32, device="cuda"),
    )


def with_jax() -> Peer:
    jax = importlib.import_module("jax")
    key = jax.random.key(1)
    return Peer(
        name=f"JAX {jax.__version__} on {jax.devices()[0].device_kind}",
        module=jax.numpy,
        uniform=lambda length: jax.random.uniform(key, (length,)),
        wait=jax.block_until_ready,
        sort=jax.numpy.sort,
        argsort=jax.numpy.argsort,
        top_10=lambda x: jax.lax.top_k(x, 10),
        median=lambda x: jax.numpy.median(x, -1),
        copy=jax.numpy.copy,
        pad=lambda x: jax.numpy.pad(x, 1),
        permutation=lambda length: jax.random.permutation(key, length),
        compiled=jax.jit,
    )


def report(peer: Peer, name: str, work: Work, argument: Any) -> None:
    """Prints the median wall time of up to 21 runs, after a warm-up."""
    times: list[float] = []
    while len(times) < 4 or (len(times) < 22 and sum(times[1:]) < 1):
        start = time.perf_counter()
        peer.wait(work(argument))
        times.append(time.perf_counter() - start)
    print(f"{name:<36}{statistics.median(times[1:]) * 1e3:10.3f} ms", flush=True)


def main(peer: Peer, log2_len: int) -> None:
    print(peer.name)
    module, length = peer.module, 1 << log2_len
    x = peer.uniform(length)

    def report_compiled(name: str, work: Work, columns: int) -> None:
        report(peer, name, peer.compiled(work), x.reshape(-1, columns))

    for columns in (min(columns, length) for columns in (64, 1024, 8192, length)):
        report_compiled(f"sort rows of {columns}", peer.sort, columns)
        report_compiled(f"argsort rows of {columns}", peer.argsort, columns)
        report_compiled(f"top 10 of rows of {columns}", peer.top_10, columns)
        report_compiled(f"median of rows of {columns}", peer.median, columns)
    # JAX can't compile work whose result's size depends on the data.
    report(peer, "filter half", lambda x: x[x > 0.5], x)
    report(peer, "unique", module.unique, x)
    report(peer, "permutation", peer.permutation, length)

    side = 1 << (log2_len // 2)
    report_compiled("copy", peer.copy, side)
    for axis in 0, 1:
        report_compiled(f"sum along {axis}", partial(module.sum, axis=axis), side)
        report_compiled(f"variance along {axis}", partial(module.var, axis=axis), side)
        report_compiled(f"roll along {axis}", partial(lambda k, x: module.roll(x, 1, k), axis), side)
    report_compiled("pad", peer.pad, side)


if __name__ == "__main__":
    peers = {"cupy": with_cupy, "torch": with_torch, "jax": with_jax}
    if len(sys.argv) < 2 or sys.argv[1] not in peers:
        sys.exit(__doc__)
    main(peers[sys.argv[1]](), int(sys.argv[2]) if len(sys.argv) > 2 else 26)
