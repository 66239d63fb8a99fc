"""Times CuPy on the work that src/bin/arrays.rs and src/bin/matmul.rs time."""

import cupy
import cupyx

from keyed import announce, report


def k_means(points, centres):
    gap = points[:, None] - centres[None]
    labels = (gap * gap).sum(2).argmin(1)
    sums = cupy.zeros_like(centres)
    cupyx.scatter_add(sums, labels, points)
    return sums / cupy.bincount(labels, minlength=len(centres))[:, None].astype(cupy.float32)


if __name__ == "__main__":
    announce()
    x = cupy.random.random(1 << 26, cupy.float32)
    report("flat sum", x.sum)
    for columns in 8192, 16:
        rows = x.reshape(-1, columns)
        for method in rows.sum, rows.argmin:
            for axis in 0, 1:
                report(f"{method.__name__} of {rows.shape} along {axis}", lambda: method(axis))
    square, points = x.reshape(8192, 8192), x[: 16 << 20].reshape(-1, 16)
    report("copy", square.copy)
    report("transpose", square.T.copy)
    report("add a row", lambda: square + square[0])
    report("k-means step", lambda: k_means(points, points[:64]))
    for n in 256, 1024, 4095, 4096:
        a, b = (cupy.random.standard_normal((n, n), cupy.float32) for _ in range(2))
        report(f"{n} squared", lambda: a @ b)
