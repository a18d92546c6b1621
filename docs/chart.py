#!/usr/bin/env python3
"""Draws speed.svg from the table of real applications in performance.md."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

ROW = re.compile(r"^\| `(\w+)` \|.*\| ([\d.]+) \| ([\d.]*) ?\|$", re.MULTILINE)
WIDTH, TOP, ROW_HEIGHT = 820, 66, 17
DOUBLING = 44  # pixels on the logarithmic axis
TICKS = (0.5, 1, 2, 4, 8, 16)
# Each panel's heading, and where its axis has 1.
PANELS = (("the better of Intel's runtime and PoCL", 225), ("the application's own CPU code", 595))


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{words}</text>'


def panel(heading: str, origin: int, ratios: list[str]) -> Iterator[str]:
    bottom = TOP + len(ratios) * ROW_HEIGHT
    yield text(origin + 1.5 * DOUBLING, TOP - 14, f"over {heading}")
    for tick in TICKS:
        x = origin + math.log2(tick) * DOUBLING
        colour = "#57606a" if tick == 1 else "#eaeef2"
        yield f'<path d="M{x:.0f} {TOP - 4}V{bottom}" stroke="{colour}"/>'
        yield text(x, bottom + 16, f"{tick}×")
    for row, ratio in enumerate(ratios):
        y = TOP + row * ROW_HEIGHT
        length = math.log2(float(ratio or 1)) * DOUBLING
        colour = "#0969da" if length >= 0 else "#d4760a"
        yield f'<path d="M{origin} {y + 6}h{length:.1f}" stroke="{colour}" stroke-width="12"/>'
        yield text(origin + max(length, 0) + 5, y + 10, ratio or "it has none", "start")


def chart(rows: list[tuple[str, str, str]]) -> Iterator[str]:
    height = TOP + len(rows) * ROW_HEIGHT + 28
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="#1f2328">'
    )
    # An opaque ground keeps the text legible on a dark page.
    yield '<rect width="100%" height="100%" rx="6" fill="#fff"/>'
    title = "Weft's speed on real applications (to the right of 1×, Weft is faster)"
    yield f'<g font-size="15" font-weight="bold">{text(WIDTH / 2, 26, title)}</g>'
    for row, (name, _, _) in enumerate(rows):
        yield text(160, TOP + row * ROW_HEIGHT + 10, name, "end")
    for column, (heading, origin) in enumerate(PANELS, 1):
        yield from panel(heading, origin, [row[column] for row in rows])
    yield "</svg>\n"


if __name__ == "__main__":
    docs = Path(__file__).parent
    table = ROW.findall((docs / "performance.md").read_text(encoding="utf-8"))
    (docs / "speed.svg").write_text("\n".join(chart(table)), encoding="utf-8")
