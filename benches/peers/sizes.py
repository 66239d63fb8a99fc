"""Plots time against size, from the output of src/bin/sizes.rs and sizes.cu. Needs Matplotlib.

Usage: sizes.py OURS.csv CUB.csv PICTURE.png
"""

import csv
import sys
from collections import defaultdict

from matplotlib import pyplot

WORKS = "f32 sum", "u32 scan", "f32 scan", "u32 sort", "u64 sort", "sort by key"


def read(path):
    """The device, and the microseconds of each work by the logarithm of its length."""
    times = defaultdict(dict)
    with open(path, newline="") as file:
        device, *rows = csv.reader(file)
    for work, log2, microseconds in rows:
        times[work][int(log2)] = float(microseconds)
    return device[0], times


def main(ours_path, cub_path, picture):
    (device, ours), (cub_device, cub) = read(ours_path), read(cub_path)
    if device != cub_device:
        sys.exit(f"The times are of two devices: {device} and {cub_device}")
    figure, panels = pyplot.subplots(2, 3, figsize=(10, 6), sharex=True, sharey="row", layout="constrained")
    for work, panel in zip(WORKS, panels.flat):
        lines = ("CUB", cub[work], "C1"), ("ocl::algo", ours[work], "C0"), ("in place", ours[f"{work} in place"], "C0:")
        for label, times, style in lines:
            if times:
                panel.semilogy(list(times), list(times.values()), style, label=label)
                ratios = [time / cub[work][log2] for log2, time in times.items()]
                print(f"{work}, {label}: {min(ratios):.2f} to {max(ratios):.2f} times CUB's time")
        panel.set_title(work)
        panel.set_xticks(range(10, 27, 4), [f"$2^{{{log2}}}$" for log2 in range(10, 27, 4)])
        panel.grid(alpha=0.3)
    panels[1, 0].legend()
    figure.suptitle(f"{device}: from the call until the device is idle")
    figure.supxlabel("Elements")
    figure.supylabel("Microseconds")
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
