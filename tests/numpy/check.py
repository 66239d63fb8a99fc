"""Runs both calls of each row of docs/numpy.md, and compares the results.

`check.py write FOLDER` writes the inputs, and `rows.rs` for driver.rs.
`check.py compare FOLDER` reads what that program has left there.
"""

import re
import sys
import warnings
from pathlib import Path

import array_api_strict
import numpy as np

PAGE = Path(__file__).parents[2] / "docs" / "numpy.md"
KINDS = ["plain", "views", "empty", "special"]
EDGES = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -1.5]

# The differences that the page states, as the calls that they concern and the inputs that show them.
STATED = {
    "special": r"linalg\.(solve|inv|det|slogdet|cholesky|qr|eig|svd|pinv|matrix_rank)|quantile|fft\.(rfft|ihfft)n?\(",
    "empty": r"quantile",
}


def rows():
    """Each pair of calls. A function that we leave out has None for ours."""
    tables = PAGE.read_text().split("| NumPy | Here | Difference |\n|---|---|---|\n")[1:]
    for line in (line for table in tables for line in table.split("\n\n")[0].splitlines()):
        cells = [cell.replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:4]]
        theirs, ours = (re.findall("`([^`]*)`", cell) for cell in cells[:2])
        assert ours or cells[2].strip(), f"{line} gives neither a call nor a reason"
        yield from zip(theirs, ours or [None] * len(theirs), strict=True)


def standard():
    spaces = {"": array_api_strict, "fft.": array_api_strict.fft, "linalg.": array_api_strict.linalg}
    return {
        prefix + name
        for prefix, space in spaces.items()
        for name in space.__all__
        if type(getattr(space, name)).__name__ == "function" and "array_api" not in name and name[0] != "_"
    }


def inputs(kind):
    rng = np.random.default_rng(KINDS.index(kind))
    some = 0 if kind == "empty" else 1
    matrix, batch = (6 * some, 8), (2 * some, 3, 3)

    def floats(shape, edges=EDGES):
        values = rng.uniform(-3, 3, shape)
        if kind == "special":
            values = np.where(rng.random(shape) < 0.5, rng.choice(edges, shape), values)
        return values.astype(np.float32)

    def complexes():
        parts = [floats(matrix, EDGES[3:]), floats(matrix, EDGES[3:])]
        parts[0][(parts[0] == 0) & (parts[1] == 0)] = 2
        return np.stack(parts, axis=-1).view(np.complex64)[..., 0]

    def integers(low, high, shape=matrix):
        return rng.integers(low, high, shape, dtype=np.int32)

    root = floats(batch)
    return {
        **{name: floats(matrix) for name in "xy"},
        **{name: integers(-20, 20) for name in "ij"},
        **{name: rng.random(matrix) < 0.7 for name in "mk"},
        **{name: complexes() for name in "zw"},
        **{name: floats(batch) + np.eye(3, dtype=np.float32) * 4 for name in "ab"},
        "n": integers(1, 10),
        "v": floats(8),
        "u": np.sort(floats(8, EDGES[5:])),
        "t": integers(-8, 8, 8),
        "c": integers(0, 4, 8),
        "s": root @ root.mT + np.eye(3, dtype=np.float32),
    }


def write(folder):
    for kind in KINDS:
        (folder / kind).mkdir()
        for name, values in inputs(kind).items():
            np.save(folder / kind / name, values)
    calls = (f"    {number} => {ours},\n" for number, (_, ours) in enumerate(rows()) if ours)
    (folder / "rows.rs").write_text(f"rows! {{\n    q x y i j n m k z w v u t c a b s;\n{''.join(calls)}}}\n")


def canonical(call, parts):
    """Takes out what a function's definition leaves open."""
    name = call.split("(")[0]
    if name in ("linalg.eig", "linalg.eigvals"):
        order = np.argsort(np.round(parts[0].astype(complex), 3), axis=-1)
        parts = [np.take_along_axis(part, order if part.ndim == 2 else order[:, None], -1) for part in parts]
    if name in ("linalg.eig", "linalg.eigh"):
        return [parts[0], abs(parts[1])]
    if name == "linalg.svd":
        return [abs(part) for part in parts]
    return parts


def numpys(call, arrays):
    result = eval(call, {**vars(np), "fft": np.fft, "lib": np.lib, **arrays})
    if call.startswith("unique_values"):
        # NumPy promises no order.
        result = np.sort(result)
    is_several = isinstance(result, tuple) and all(isinstance(part, np.ndarray) for part in result)
    return [np.asarray(part) for part in (result if is_several else [result])]


def compare_row(call, arrays, stem):
    error = stem.with_suffix(".error")
    try:
        expected = numpys(call, arrays)
    except (ValueError, IndexError, np.linalg.LinAlgError) as refusal:
        assert error.exists(), f"NumPy refuses it: {refusal}"
        return
    assert not error.exists(), error.read_text()
    got = [np.load(path) for path in sorted(stem.parent.glob(f"{stem.name}.*.npy"))]
    for ours, theirs in zip(canonical(call, got), canonical(call, expected), strict=True):
        assert ours.shape == theirs.shape, f"the shape is {ours.shape}, not {theirs.shape}"
        is_exact = theirs.dtype.kind in "biu" or call.startswith("nextafter")
        tolerance = 0 if is_exact else 2e-5
        np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance)


def compare(folder):
    missing = standard() - {theirs.split("(")[0] for theirs, _ in rows()}
    problems = [f"{name} has no row" for name in sorted(missing)]
    compared = 0
    for kind in KINDS:
        arrays = inputs(kind)
        for number, (theirs, ours) in enumerate(rows()):
            if ours and not re.match(STATED.get(kind, "$"), theirs):
                compared += 1
                try:
                    compare_row(theirs, arrays, folder / kind / str(number))
                except AssertionError as problem:
                    problems.append(f"{ours} is not {theirs}, for {kind} inputs: {problem}")
    print(f"{len(standard())} functions, {compared} comparisons with NumPy {np.__version__}")
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    warnings.simplefilter("ignore", RuntimeWarning)
    {"write": write, "compare": compare}[sys.argv[1]](Path(sys.argv[2]))
