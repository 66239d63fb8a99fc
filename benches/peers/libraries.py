"""CuPy, PyTorch and JAX behind one interface, and NumPy for a machine without a GPU."""

import importlib
import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Work = Callable[..., Any]


@dataclass
class Library:
    """A library on its device."""

    name: str
    device: str
    module: Any
    upload: Work
    download: Work
    wait: Work
    compiled: Callable[[Work], Work] = lambda work: work

    def milliseconds(self, work: Work, *arguments: Any) -> float:
        """The median of up to 21 runs, from the call until the device is idle, after a warm-up."""
        times: list[float] = []
        while len(times) < 4 or (len(times) < 22 and sum(times[1:]) < 1):
            start = time.perf_counter()
            self.wait(work(*arguments))
            times.append(time.perf_counter() - start)
        return statistics.median(times[1:]) * 1e3


def load(name: str) -> Library:
    """Imports a library, and prints its version and its device."""
    # JAX would take most of the memory, and leave the others none.
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    it, numpy = importlib.import_module(name), importlib.import_module("numpy")
    if name == "cupy":
        device = it.cuda.runtime.getDeviceProperties(0)["name"].decode()
        library = Library(name, device, it, it.asarray, it.asnumpy, lambda _: it.cuda.Device().synchronize())
    elif name == "torch":
        place = "cuda" if it.cuda.is_available() else "cpu"
        device = it.cuda.get_device_name() if place == "cuda" else "the host"
        finish = getattr(it, place).synchronize
        library = Library(
            name, device, it, lambda x: it.tensor(x, device=place), lambda x: x.cpu().numpy(), lambda _: finish()
        )
    elif name == "jax":
        it.config.update("jax_enable_x64", True)
        # It would multiply `float32`s with 10 bits.
        it.config.update("jax_default_matmul_precision", "highest")
        device = it.devices()[0].device_kind
        library = Library(name, device, it.numpy, it.device_put, numpy.asarray, it.block_until_ready, it.jit)
    else:
        library = Library(name, "the host", it, it.asarray, it.asarray, lambda _: None)
    print(name, it.__version__, "on", library.device)
    return library


def chosen() -> list[Library]:
    """Those that the variable PEERS names, or else all three."""
    return [load(name) for name in os.environ.get("PEERS", "cupy torch jax").split()]


def report(title: str, libraries: list[Library], work: Callable[[Library], Work], *arrays: Any) -> None:
    """Prints each library's time for its form of some work on NumPy's arrays."""
    times = (f"{it.name} {it.milliseconds(work(it), *map(it.upload, arrays)):.3f}" for it in libraries)
    print(f"{title:<36}{' | '.join(times)} ms", flush=True)
