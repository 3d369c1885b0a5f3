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
    "job": "Denoising and levelling, delivered as BGRx",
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
# The cases that docs/performance.md shows, and its words for them.
HEADLINES = {
    "gpu": {
        "job/videoconvert": "The job, 1080p NV12 to BGRx, our pool",
        "job/as-BGRx": "The same, beside the job without `clconvert`",
        "host/clconvert-1080p": "`clconvert`, 1080p NV12 to BGRx, our pool",
        "host/clbilateral-1080p": "`clbilateral`, 1080p NV12, our pool",
        "host/clkernel-1080p": "`clkernel`'s median, 1080p NV12, our pool",
        "host/clredact-1080p": "`clredact`, 16 faces, 1080p NV12, our pool",
        "host/clwarp-1080p": "`clwarp`, a lens, 1080p NV12, our pool",
        "growth/panning-flat": "`clwarp`, a panning fisheye, 1080p NV12, our pool",
        "host/cldenoise-1080p": "`cldenoise`, 1080p NV12, our pool",
        "host/clstabilize-1080p": "`clstabilize`, 1080p NV12, our pool",
        "host/chain-1080p": "The chain, 1080p NV12, our pool",
        "host/chain-2160p": "The chain, 2160p NV12, our pool",
        "host/sixteen-chains-1080p": "16 chains, 1080p NV12, our pool",
        "foreign/clbilateral-1080p": "`clbilateral`, 1080p NV12, other memory",
        "decoders/chain-7x1080p": "7 chains, 1080p NV12, behind decoders",
        "decoders/clrotate-7x1080p": "7 `clrotate`s, 1080p NV12, behind decoders",
        "npp/bilateral-r3-1080p": "Bilateral, 1080p GRAY8, on the card",
        "npp/rotate-bilinear-1080p": "Turn, 1080p GRAY8, on the card",
        "npp/rotate-bilinear-2160p": "Turn, 2160p GRAY8, on the card",
        "npp/lens-1080p": "Lens, 1080p GRAY8, on the card",
        "npp/dilate-3-1080p": "3x3 dilation, 1080p GRAY8, on the card",
        "npp/dilate-31-1080p": "31x31 dilation, 1080p GRAY8, on the card",
        "npp/frame-mean-1080p": "Frame mean, 1080p GRAY8, on the card",
        "npp/gaussian-3-1080p": "Gaussian of sigma 3, 1080p GRAY8, on the card",
        "npp/to-RGB-1080p": "1080p NV12 to RGB, on the card",
        "npp/lanczos-to-720p": "Lanczos, 2160p GRAY8 to 720p, on the card",
    },
    "cpu": {
        "ffmpeg/nlmeans": "`cldenoise`, 1080p I420, our pool",
        "host/clstabilize-1080p": "`clstabilize`, 1080p NV12, our pool",
        "gstreamer/to-BGRx": "1080p NV12 to BGRx, our pool",
        "gstreamer/to-720p": "Catmull-Rom, 2160p I420 to 720p, our pool",
        "ffmpeg/to-720p": "The same, beside a bicubic",
        "ffmpeg/hlg-to-sdr": "HLG to SDR, 1080p P010 to I420, our pool",
        "growth/thousand-faces": "`clredact`, 1000 faces, 1080p NV12, our pool",
        "opencv/bilateral-r3-GRAY8": "Bilateral, 1080p GRAY8, our pool",
        "opencv/bilateral-r3-BGRx": "Bilateral, 1080p BGRx, our pool",
        "opencv/rotate-bilinear-GRAY8": "Turn, 1080p GRAY8, our pool",
        "opencv/lens-GRAY8": "Lens, 1080p GRAY8, our pool",
        "opencv/lens-BGRx": "Lens, 1080p BGRx, our pool",
        "opencv/dilate-3-GRAY8": "3x3 dilation, 1080p GRAY8, our pool",
        "opencv/dilate-3-GRAY8-foreign": "3x3 dilation, 1080p GRAY8, other memory",
        "opencv/dilate-31-GRAY8": "31x31 dilation, 1080p GRAY8, our pool",
        "opencv/box-5-GRAY8": "5x5 mean, 1080p GRAY8, our pool",
        "opencv/gaussian-3-GRAY8": "Gaussian of sigma 3, 1080p GRAY8, our pool",
        "opencv/gaussian-20-GRAY8": "Gaussian of sigma 20, 1080p GRAY8, our pool",
        "opencv/frame-mean-GRAY8": "Frame mean, 1080p GRAY8, our pool",
    },
}

WIDTH, ROW_HEIGHT, MARGIN = 820, 18, 12
PLOT_LEFT, PLOT_RIGHT = 390, 750
INK, GRID, FASTER, SLOWER = "#24292f", "#d8dee4", "#2b6cb0", "#dd6b20"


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


def heading(report: Record) -> str:
    return f"## {report['device']}\n\n{report['cpu']}; {report['gstreamer']}.\n"


def tables(report: Record) -> Iterator[str]:
    yield heading(report)
    for group, rows in groups_of(report).items():
        yield f"### {TITLES[group]}\n"
        yield "| Case | Ours | Peer | Against | Ratio | Target | Spread | Verdict |"
        yield "|---|--:|--:|---|--:|--:|--:|---|"
        yield from map(table_row, rows)
        yield ""


def speed_of(row: Record) -> float:
    """Where the target is a most, the ratio is one of costs."""
    return float(1 / row["ratio"] if row["bound"] == "at most" else row["ratio"])


def headlines_of(report: Record) -> list[Record]:
    rows = {row["case"]: row for row in report["rows"] if row["ratio"]}
    return [
        {**rows[case], "name": name, "ratio": speed_of(rows[case])}
        for case, name in HEADLINES[report["kind"]].items()
        if case in rows
    ]


def headline_table(report: Record) -> Iterator[str]:
    yield heading(report)
    yield "| Job | A frame takes | Against | Which takes | Our speed over it |"
    yield "|---|--:|---|--:|--:|"
    for row in headlines_of(report):
        ours, peer = (amount(row[side], row["unit"]) for side in ("ours", "peer"))
        cells = row["name"], ours, row["peer_name"], peer, f"{row['ratio']:.2f}"
        yield f"| {' | '.join(cells)} |"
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
        self.box(left, max(right - left, 1), 4, FASTER if row["ratio"] >= 1 else SLOWER)
        self.text(WIDTH - MARGIN, f"{row['ratio']:.2f}×", 'text-anchor="end"')
        self.line(f"{row['name'].replace('`', '')} / {row['peer_name']}")

    def steps(self) -> list[float]:
        return [2.0**power for power in range(self.lowest, self.highest + 1)]

    def panel(self, title: str, rows: list[Record]) -> None:
        ratios = [row["ratio"] for row in rows]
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
    chart.line("Our speed over the peer's or the limit's; right is faster.")
    for report in reports:
        if rows := headlines_of(report):
            chart.panel(report["device"], rows)
    return chart.svg()


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints results as Markdown.")
    parser.add_argument("results", nargs="+", type=Path, help="from --json")
    parser.add_argument("--headlines", action="store_true", help="the manual's rows")
    parser.add_argument("--chart", type=Path, help="draw the headlines as SVG too")
    arguments = parser.parse_args()
    reports = [json.loads(path.read_bytes()) for path in arguments.results]
    render = headline_table if arguments.headlines else tables
    for report in reports:
        print("\n".join(render(report)))
    if arguments.chart:
        arguments.chart.write_text(draw(reports), encoding="utf-8")


if __name__ == "__main__":
    main()
