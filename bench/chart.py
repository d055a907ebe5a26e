"""Draws docs/images/speed.svg from the one-thread rows of docs/performance.tsv."""

import csv
import math
from typing import Dict, Iterator

from harness import ROOT

KERNELS = {
    "half 8192 x 8192": "Add",
    "gelu": "GELU",
    "quantize": "Quantiser",
    "softmax": "Softmax",
    "layer_norm": "Layer norm",
    "swiglu": "SwiGLU",
    "strided_rms_norm": "Strided RMS norm",
    "transpose": "Transpose",
    "attention": "Flash attention",
}
COLOURS = {"--fast": "#0072b2", "checked": "#e69f00", "PyTorch": "#8a8a8a"}
LEFT, TOP, BAR, GROUP, DOUBLING = 130, 52, 11, 44, 80


def ratios(work: str) -> Dict[str, float]:
    """Each time as a multiple of the native loop's."""
    with (ROOT / "docs/performance.tsv").open() as file:
        rows = {
            (row["work"], row["baseline"].split(",")[0]): float(row["ratio"])
            for row in csv.DictReader(file, delimiter="\t")
        }
    fast, checked = (f"{work}, 1 thread, {mode}" for mode in ("--fast", "checked"))
    return {
        "--fast": rows[fast, "native"],
        "checked": rows[checked, "native"],
        "PyTorch": rows[fast, "native"] / rows[fast, "PyTorch"],
    }


def place(ratio: float) -> float:
    return LEFT + DOUBLING * max(math.log2(ratio), 0)


def elements() -> Iterator[str]:
    bottom = TOP + GROUP * len(KERNELS)
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 {bottom + 24}" role="img"'
    yield ' font-family="sans-serif" font-size="12">'
    yield "<title>Time on one thread, as a multiple of a native loop's</title>"
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield f'<text x="{LEFT}" y="16">Time on one thread, as a multiple of a native loop\'s</text>'
    for index, (name, colour) in enumerate(COLOURS.items()):
        x = LEFT + 100 * index
        yield f'<rect x="{x}" y="27" width="{BAR}" height="{BAR}" fill="{colour}"/>'
        yield f'<text x="{x + 16}" y="37">{name}</text>'
    for ratio in (1, 2, 4, 8, 16, 32, 64):
        yield f'<path d="M{place(ratio):.0f} {TOP - 4}V{bottom}" stroke="#ddd"/>'
        yield f'<text x="{place(ratio):.0f}" y="{bottom + 16}" text-anchor="middle">{ratio}</text>'
    for row, (work, title) in enumerate(KERNELS.items()):
        top = TOP + GROUP * row
        yield f'<text x="{LEFT - 8}" y="{top + 22}" text-anchor="end">{title}</text>'
        for index, (name, value) in enumerate(ratios(work).items()):
            y, end = top + (BAR + 1) * index, place(value)
            size = f'width="{end - LEFT:.0f}" height="{BAR}"'
            yield f'<rect x="{LEFT}" y="{y}" {size} fill="{COLOURS[name]}"/>'
            yield f'<text x="{end + 4:.0f}" y="{y + 10}" font-size="10">{value:.1f}</text>'
    yield "</svg>"


if __name__ == "__main__":
    (ROOT / "docs/images/speed.svg").write_text("\n".join(elements()) + "\n")
