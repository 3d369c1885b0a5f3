#!/usr/bin/env python3
# Turns the benchmark's JSON into Markdown tables and an SVG chart.
# SPDX-License-Identifier: LGPL-2.1-or-later
import argparse
import json
import math
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

Record = dict[str, Any]

TITLES = {
    "host": "Host to host, against the bus limit",
    "foreign": "From foreign memory, against a pageable round trip",
    "decoders": "On the card, against NVIDIA's decoders alone",
    "latency": "Latency of a lone frame",
    "live": "Host CPU time a frame, live",
    "npp": "Kernels alone, against NPP",
    "copy": "Kernels alone, against a copy on the device",
    "opencv": "Against OpenCV",
    "ffmpeg": "Against FFmpeg",
    "gstreamer": "Against GStreamer's own filters",
    "growth": "Growth",
    "formats": "Formats",
    "settings": "Settings beside their neighbours",
    "start": "Time to the first frame",
    "neighbour": "A live stream beside another",
}
CHARTED = ("host", "foreign", "npp", "opencv", "ffmpeg", "gstreamer")

WIDTH, ROW_HEIGHT, MARGIN = 820, 18, 12
PLOT_LEFT, PLOT_RIGHT = 200, 750
INK, GRID, MET, MISSED = "#24292f", "#d8dee4", "#2b6cb0", "#dd6b20"


def groups_of(report: Record) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for row in report["rows"]:
        group, name = row["case"].split("/", 1)
        groups.setdefault(group, []).append({**row, "name": name})
    return groups


def amount(value: float | None, unit: str) -> str:
    if value is None:
        return "-"
    decimals = 1 if unit and value < 100 else 0
    return f"{value:,.{decimals}f} {unit.replace('us', 'µs')}".strip()


def table_row(row: Record) -> str:
    sign = "≤" if row["bound"] == "at most" else "≥"
    fine = row["verdict"] in ("met", "no target", "no peer")
    cells = (
        row["name"],
        amount(row["ours"], row["unit"]),
        amount(row["peer"], row["unit"]),
        row["peer_name"],
        f"{row['ratio']:.2f}" if row["ratio"] else "-",
        f"{sign} {row['target']:g}" if row["target"] else "-",
        f"{row['spread']:.0%}" if row["spread"] else "-",
        row["verdict"] if fine else f"**{row['verdict']}**",
    )
    return f"| {' | '.join(cells)} |"


def tables(report: Record) -> Iterator[str]:
    yield f"## {report['device']}\n\n{report['cpu']}; {report['gstreamer']}.\n"
    for group, rows in groups_of(report).items():
        yield f"### {TITLES[group]}\n"
        yield "| Case | Ours | Peer | Against | Ratio | Target | Spread | Verdict |"
        yield "|---|--:|--:|---|--:|--:|--:|---|"
        yield from map(table_row, rows)
        yield ""


class Chart:
    """Bars of speed ratios that start at 1x, on a logarithmic axis for each panel."""

    def __init__(self) -> None:
        self.lowest, self.highest = -1, 1
        self.shapes: list[str] = []
        self.y = MARGIN

    def x(self, ratio: float) -> float:
        share = (math.log2(ratio) - self.lowest) / (self.highest - self.lowest)
        return PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT)

    def text(self, x: float, words: str, style: str = "") -> None:
        self.shapes.append(
            f'<text x="{x:.1f}" y="{self.y + 13}" {style}>{escape(words)}</text>'
        )

    def box(self, left: float, width: float, inset: int, colour: str) -> None:
        self.shapes.append(
            f'<rect x="{left:.1f}" y="{self.y + inset}" width="{width:.1f}" '
            f'height="{ROW_HEIGHT - 2 * inset}" fill="{colour}"/>'
        )

    def line(self, words: str, style: str = "") -> None:
        self.text(MARGIN, words, style)
        self.y += ROW_HEIGHT

    def bar(self, row: Record) -> None:
        for step in self.steps():
            self.box(self.x(step), 1, 0, "#8c959f" if step == 1 else GRID)
        left, right = sorted((self.x(1), self.x(row["ratio"])))
        colour = MISSED if row["verdict"] == "missed" else MET
        self.box(left, max(right - left, 1), 4, colour)
        self.box(self.x(row["target"]) - 1, 2, 1, INK)
        self.text(WIDTH - MARGIN, f"{row['ratio']:.2f}×", 'text-anchor="end"')
        self.line(row["name"])

    def steps(self) -> list[float]:
        return [2.0**power for power in range(self.lowest, self.highest + 1)]

    def panel(self, title: str, rows: list[Record]) -> None:
        ratios = [row[key] for row in rows for key in ("ratio", "target")]
        self.lowest = math.floor(math.log2(min(0.5, *ratios)))
        self.highest = math.ceil(math.log2(max(2, *ratios)))
        self.y += ROW_HEIGHT // 2
        self.line(title, 'font-weight="bold"')
        for row in rows:
            self.bar(row)
        for step in self.steps():
            label = f"{step:g}×" if step >= 1 else f"1/{1 / step:g}×"
            self.text(self.x(step), label, 'text-anchor="middle"')
        self.y += ROW_HEIGHT

    def svg(self) -> str:
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
            f'height="{self.y + MARGIN}" font-family="sans-serif" font-size="12" '
            f'fill="{INK}">\n<rect width="100%" height="100%" fill="white"/>'
        )
        return "\n".join([opening, *self.shapes, "</svg>\n"])


def draw(reports: list[Record]) -> str:
    chart = Chart()
    chart.line(
        "Our speed over the peer's or the limit's; right is faster. "
        "The black mark is the target: blue meets it, orange misses it."
    )
    for report in reports:
        for group, rows in groups_of(report).items():
            judged = [row for row in rows if row["ratio"] and row["target"]]
            if judged and group in CHARTED:
                chart.panel(f"{TITLES[group]} ({report['device']})", judged)
    return chart.svg()


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints results as Markdown.")
    parser.add_argument("results", nargs="+", type=Path, help="from --json")
    parser.add_argument("--chart", type=Path, help="write an SVG chart too")
    arguments = parser.parse_args()
    reports = [json.loads(path.read_bytes()) for path in arguments.results]
    for report in reports:
        print("\n".join(tables(report)))
    if arguments.chart:
        arguments.chart.write_text(draw(reports), encoding="utf-8")


if __name__ == "__main__":
    main()
