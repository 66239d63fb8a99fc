"""Times CuPy on the work that src/bin/gradients.rs times."""

import cupy
from cupyx.scipy import sparse

from keyed import announce, report

SIDE, ITERATIONS, HEAT = 128, 1000, 1e9


def solve(matrix):
    residual = cupy.full(SIDE * SIDE, HEAT, cupy.float32)
    x, direction, square = cupy.zeros_like(residual), residual.copy(), residual @ residual
    for _ in range(ITERATIONS):
        product = matrix @ direction
        step = square / (direction @ product)
        x += step * direction
        residual -= step * product
        following = residual @ residual
        direction = residual + following / square * direction
        square = following
    return x


if __name__ == "__main__":
    announce()
    line = cupy.eye(SIDE, dtype=cupy.float32)
    line = sparse.csr_matrix(2 * line - cupy.eye(SIDE, k=1, dtype=line.dtype) - cupy.eye(SIDE, k=-1, dtype=line.dtype))
    same = sparse.identity(SIDE, cupy.float32)
    matrix = sparse.kron(line, same, "csr") + sparse.kron(same, line, "csr")
    assert matrix.dtype == cupy.float32 and abs(matrix @ solve(matrix) / HEAT - 1).max() < 0.02
    report(f"{ITERATIONS} iterations on {SIDE * SIDE} unknowns", lambda: solve(matrix).get())
