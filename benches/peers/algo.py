"""Times PyOpenCL and CuPy on the work that src/bin/algo.rs times.

Usage: algo.py cupy|PLATFORM [LOG2_LEN]

PLATFORM is part of the name of the platform for PyOpenCL, such as NVIDIA or Portable.
"""

import statistics
import sys
import time

import numpy as np


def report(name, work, finish, prepare=lambda: None):
    """Prints the median wall time of up to 101 runs, after a warm-up."""
    times = []
    while len(times) < 4 or (len(times) < 102 and sum(times[1:]) < 1):
        prepare()
        finish()
        start = time.perf_counter()
        work()
        finish()
        times.append(time.perf_counter() - start)
    print(f"{name:<28}{statistics.median(times[1:]) * 1e3:10.3f} ms", flush=True)


def time_cupy(floats, words):
    import cupy

    print("CuPy", cupy.__version__)
    finish = cupy.cuda.Device().synchronize
    x, u = cupy.asarray(floats), cupy.asarray(words)
    out, keys = cupy.empty_like(x), cupy.empty_like(u)
    fused = cupy.ElementwiseKernel("float32 x", "float32 y", "y = x * x + x", "fused")
    report("f32 copy", lambda: cupy.copyto(out, x), finish)
    report("f32 sum", lambda: x.sum().get(), finish)
    report("f32 sum, left on the device", x.sum, finish)
    report("f32 x*x+x", lambda: x * x + x, finish)
    report("f32 x*x+x, as one kernel", lambda: fused(x, out), finish)
    report("u32 inclusive scan", lambda: cupy.cumsum(u, dtype=u.dtype, out=keys), finish)
    report("u32 sort", keys.sort, finish, lambda: cupy.copyto(keys, u))


def time_pyopencl(platform, floats, words):
    import pyopencl as cl
    from pyopencl import algorithm, array, scan, tools

    device = next(p for p in cl.get_platforms() if platform in p.name).get_devices()[0]
    print("PyOpenCL", cl.VERSION_TEXT, "on", device.name)
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    x, u = (array.to_device(queue, host, allocator=pool) for host in (floats, words))
    out = array.empty_like(u)
    running_sum = scan.InclusiveScanKernel(context, np.uint32, "a+b", neutral="0")
    sort = algorithm.RadixSort(context, "uint *keys", key_expr="keys[i]", sort_arg_names=["keys"])
    report("f32 sum", lambda: array.sum(x).get(), queue.finish)
    report("f32 sum, left on the device", lambda: array.sum(x), queue.finish)
    report("f32 x*x+x", lambda: x * x + x, queue.finish)
    report("u32 inclusive scan", lambda: running_sum(u, out, allocator=pool), queue.finish)
    report("u32 sort", lambda: sort(u, key_bits=32, allocator=pool), queue.finish)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    length = 1 << int(sys.argv[2] if len(sys.argv) > 2 else 26)
    random = np.random.default_rng(1)
    inputs = random.random(length, np.float32), random.integers(0, 1 << 32, length, np.uint32)
    if sys.argv[1] == "cupy":
        time_cupy(*inputs)
    else:
        time_pyopencl(sys.argv[1], *inputs)
