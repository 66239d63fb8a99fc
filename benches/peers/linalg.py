"""Times other libraries on the work that src/bin/linalg.rs times.

Usage: linalg.py cupy|torch|jax|numpy [SIDE [COUNT]]

For one thread of NumPy, set OPENBLAS_NUM_THREADS=1. NumPy computes with doubles, whatever it is given.
"""

import importlib
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass
class Peer:
    """A library on its device."""

    title: str
    linalg: Any
    upload: Callable[[Any], Any]
    wait: Callable[[Any], object]


def load(name: str) -> Peer:
    """Imports the library, which the others don't need."""
    module = importlib.import_module(name)
    title = f"{name} {module.__version__} on "
    if name == "cupy":
        title += module.cuda.runtime.getDeviceProperties(0)["name"].decode()
        return Peer(title, module.linalg, module.asarray, lambda _: module.cuda.Device().synchronize())
    if name == "torch":
        title += module.cuda.get_device_name()
        return Peer(title, module.linalg, lambda x: module.from_numpy(x).cuda(), lambda _: module.cuda.synchronize())
    if name == "jax":
        title += module.devices()[0].device_kind
        return Peer(title, module.numpy.linalg, module.device_put, module.block_until_ready)
    return Peer(title + "the host", module.linalg, lambda x: x, lambda _: None)


def report(peer: Peer, call: str, *arguments: Any) -> None:
    """Prints the least time of seven runs, from the call until the device is idle, after a warm-up."""
    walls, cpus = [], []
    for _ in range(8):
        start, used = time.perf_counter(), time.process_time()
        peer.wait(getattr(peer.linalg, call)(*arguments))
        walls.append(time.perf_counter() - start)
        cpus.append(time.process_time() - used)
    count, side, _ = arguments[0].shape
    name = f"{call}, {count} of side {side}"
    print(f"{name:<36}{min(walls[1:]) * 1e3:10.3f} ms ({min(cpus[1:]) * 1e3:.3f} of CPU time)", flush=True)


def main(name: str, large: str = "4096", many: str = "65536") -> None:
    """Takes the arguments of the command."""
    numpy, peer = importlib.import_module("numpy"), load(name)
    print(peer.title)
    random = numpy.random.default_rng(1)
    for count, side in (1, int(large)), (int(many), 16):
        half = random.standard_normal((count, side, side), numpy.float32)
        a = peer.upload(half + half.swapaxes(1, 2) + numpy.eye(side, dtype=numpy.float32) * (6 * side**0.5))
        report(peer, "solve", a, peer.upload(random.standard_normal((count, side, 1), numpy.float32)))
        for call in "inv", "cholesky", "qr":
            report(peer, call, a)


if __name__ == "__main__":
    main(*sys.argv[1:])
