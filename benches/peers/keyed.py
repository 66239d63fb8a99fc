"""Times CuPy on the work that src/bin/keyed.rs times.

Usage: keyed.py [LOG2_LEN]
"""

import statistics
import sys
import time

import cupy


def report(name, work):
    """Prints the median wall time of up to 21 runs, after a warm-up."""
    times = []
    while len(times) < 4 or (len(times) < 22 and sum(times[1:]) < 0.2):
        cupy.cuda.Device().synchronize()
        start = time.perf_counter()
        work()
        cupy.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
    print(f"{name:<36}{statistics.median(times[1:]) * 1e3:10.3f} ms", flush=True)


def announce():
    print("CuPy", cupy.__version__, "on", cupy.cuda.runtime.getDeviceProperties(0)["name"].decode())


def main(length):
    announce()
    random = cupy.random.RandomState(1)
    x = random.random_sample(length, cupy.float32)

    def below(limit):
        return random.randint(0, limit, length, cupy.int32)

    at, out = below(length), cupy.zeros_like(x)
    report("gather", lambda: x.take(at))
    report("scatter", lambda: out.put(at, x))
    for count in 256, 100_000:
        bins, edges = below(count), cupy.arange(count + 1, dtype=cupy.int32)
        report(f"histogram of {count}, by bincount", lambda: cupy.bincount(bins, minlength=count))
        report(f"histogram of {count}, by histogram", lambda: cupy.histogram(bins, edges))
        report(f"scatter_add to {count}", lambda: cupy.add.at(out[:count], bins, x))

    few = below(100_000)
    report("unique of 100000", lambda: cupy.unique(few))
    report("argsort", x.argsort)
    for count in 256, 100_000, length:
        table = cupy.sort(random.random_sample(count, cupy.float32))
        report(f"searchsorted in {count}", lambda: cupy.searchsorted(table, x))


if __name__ == "__main__":
    main(1 << int(sys.argv[1] if len(sys.argv) > 1 else 26))
