#!/usr/bin/env python3
# Runs a few tiny cases; asserts their pixels and the tables' shape, no speed.
# SPDX-License-Identifier: LGPL-2.1-or-later
import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

RENDER = Path(__file__).with_name("render.py")
DILATE = "opencv/dilate-3-GRAY8"
IDLE_OPENCV = """
__version__, BORDER_REPLICATE = "0", None
def getRotationMatrix2D(*unused): pass
def setNumThreads(count): pass
def mean(frame): pass
def dilate(frame, window, out): out[:] = frame
"""


def output_of(*command):
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    assert result.returncode == 0, result.stdout
    return result.stdout


def check_row(row, table, markdown):
    assert row["ours"] > 0, row
    if row["verdict"] != "no peer":
        cost = row["ours"] / row["peer"]
        ratio = cost if row["bound"] == "at most" else 1 / cost
        assert abs(row["ratio"] / ratio - 1) < 1e-3, row
        assert row["verdict"] in ("met", "missed", "no target"), row
    (line,) = (line for line in table.splitlines() if line.startswith(row["case"]))
    assert line.endswith(row["verdict"]), line
    assert f"| {row['case'].split('/')[1]} |" in markdown, markdown


def check_headlines(bench, report, markdown):
    """The manual's rows are cases, and are printed if they have a peer."""
    headlines = runpy.run_path(RENDER)["HEADLINES"][report["kind"]]
    listed = output_of(bench, "--list", f"--as={report['kind']}").split()
    wrong = [case for case in headlines if listed.count(case) != 1]
    assert not wrong, f"not listed exactly once: {wrong}"
    timed = {row["case"] for row in report["rows"] if row["ratio"]}
    for case, name in headlines.items():
        assert (f"| {name} |" in markdown) == (case in timed), markdown


def check_idle_peer(bench):
    """A peer that hands back its input must not count."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cv2.py").write_text(IDLE_OPENCV, encoding="utf-8")
        result = subprocess.run(
            [bench, "--quick", "--shrink=20", "--as=cpu", f"--only={DILATE}"],
            env={**os.environ, "PYTHONPATH": folder},
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
    assert result.returncode == 1, result.stdout
    assert "wrong pixels: the peer's" in result.stdout, result.stdout


def main(bench, kind, *cases):
    with tempfile.TemporaryDirectory() as folder:
        results, chart = Path(folder, "results.json"), Path(folder, "chart.svg")
        table = output_of(
            bench,
            *("--quick", "--shrink=20", "--timeout=600"),
            *(f"--as={kind}", f"--json={results}"),
            *(f"--only={case}" for case in cases),
        )
        print(table)
        markdown = output_of(sys.executable, RENDER, results, "--chart", chart)
        headlines = output_of(sys.executable, RENDER, results, "--headlines")
        report = json.loads(results.read_text(encoding="utf-8"))
        assert ElementTree.parse(chart).getroot().tag.endswith("svg")

    assert report["device"] and report["cpu"] and report["kind"] == kind
    assert sorted(row["case"] for row in report["rows"]) == sorted(cases)
    for row in report["rows"]:
        check_row(row, table, markdown)
    check_headlines(bench, report, headlines)
    if DILATE in cases:
        check_idle_peer(bench)


if __name__ == "__main__":
    main(*sys.argv[1:])
