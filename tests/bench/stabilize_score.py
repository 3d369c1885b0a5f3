#!/usr/bin/python3
# Scores clstabilize against vid.stab, as a Markdown table. An argument names an
# SVG file for one clip's path. The scenes are photographs of Debian's opencv-doc.
# SPDX-License-Identifier: LGPL-2.1-or-later
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

DATA = Path("/usr/share/doc/opencv-doc/examples/data")
SIZE, FRAMES, RATE = (1920, 1080), 150, 30
# The paths are measured at this size.
SMALL = (640, 360)
CROP = 0.15
BACKWARDS = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
AFFINE = cv2.MOTION_AFFINE
SECONDS = np.arange(FRAMES) / RATE


def shiver(seed, pixels):
    """x and y in pixels, and a roll, of a hand that trembles at 2 to 8 Hz."""
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=(3, FRAMES)))
    hertz = np.fft.rfftfreq(FRAMES, 1 / RATE)
    path = np.fft.irfft(spectrum * (abs(hertz - 5) < 3) / (1 + hertz)).T
    return path / path.std(axis=0) * [pixels, pixels, pixels / 3000]


def along(x, y):
    return np.stack([x + 0 * SECONDS, y + 0 * SECONDS, 0 * SECONDS], axis=1)


STRIDES = along(9 * np.sin(5.5 * SECONDS), 20 * np.sin(11 * SECONDS))
SWEEP = along(450 * np.tanh((SECONDS - 2.5) * 1.2), 0)
# Each with its scene, its path, its share of daylight and what passes by.
CLIPS = {
    "Held": ("leuvenB.jpg", shiver(1, 14), 1, None),
    "Walking": ("home.jpg", shiver(2, 10) + STRIDES, 1, None),
    "Panning": ("graf1.png", shiver(3, 12) + SWEEP, 1, None),
    "Dark": ("aero1.jpg", shiver(4, 14), 0.15, None),
    "A passer-by": ("aero3.jpg", shiver(5, 14), 1, "fruits.jpg"),
    "Steady, a passer-by": ("leuvenB.jpg", shiver(6, 0), 1, "fruits.jpg"),
}


def film(scene, path, light, passer):
    world = cv2.resize(cv2.imread(str(DATA / scene), 0), (3100, 2000))
    thing = passer and cv2.resize(cv2.imread(str(DATA / passer), 0), (700, 2000))
    middle = (np.array(SIZE) - 1) / 2
    cv2.setRNGSeed(1)
    for number, (x, y, roll) in enumerate(path):
        view = world.copy()
        if passer:
            left = 16 * number
            view[:, left:][:, :700] = thing
        matrix = cv2.getRotationMatrix2D(middle, np.degrees(roll), 1)
        matrix[:, 2] += np.array([1550 + x, 1000 + y]) - middle
        frame = cv2.warpAffine(view, matrix, SIZE, flags=BACKWARDS)
        noise = cv2.randn(np.empty(frame.shape, np.int16), 0, 4)
        yield cv2.addWeighted(frame, light, noise, 1, 16, dtype=cv2.CV_8U), matrix


def run(command, folder):
    start = time.perf_counter()
    subprocess.run(command.split(), cwd=folder, check=True)
    return time.perf_counter() - start


def run_vidstab(folder):
    read = "ffmpeg -v error -y -f rawvideo -s 1920x1080 -r 30 -i input -vf vidstab"
    return run(f"{read}detect -f null -", folder) + run(
        f"{read}transform=smoothing=15:optzoom=0:zoom=15 -f rawvideo output", folder
    )


def run_ours(settings, folder):
    return run(
        "gst-launch-1.0 -q filesrc location=input blocksize=3110400 ! rawvideoparse"
        f" width=1920 height=1080 framerate=30/1 ! clstabilize {settings} ! queue"
        " ! filesink location=output",
        folder,
    )


def read_small(path):
    for frame in np.memmap(path, np.uint8, "r").reshape(FRAMES, -1, SIZE[0]):
        luma = cv2.resize(frame[: SIZE[1]], SMALL, interpolation=cv2.INTER_AREA)
        yield luma.astype(np.float32)


def find_corners(folder, matrices):
    """Where in the scene each output has its corners. An output is its input,
    moved, so aligning the two tells."""
    factor = SIZE[0] / SMALL[0]
    corners = np.array([[0, 640, 0, 640], [0, 0, 360, 360], [1, 1, 1, 1]])
    zoom = cv2.getRotationMatrix2D((319.5, 179.5), 0, 1 - CROP)
    stop = (cv2.TERM_CRITERIA_COUNT + cv2.TERM_CRITERIA_EPS, 20, 1e-5)
    pairs = zip(read_small(f"{folder}/input"), read_small(f"{folder}/output"))
    path = []
    for (before, after), matrix in zip(pairs, matrices):
        zoomed = cv2.warpAffine(before, zoom, SMALL, flags=BACKWARDS)
        window = cv2.createHanningWindow(SMALL, cv2.CV_32F)
        shift = cv2.phaseCorrelate(after * window, zoomed * window)[0]
        move = np.float32(zoom + np.c_[np.zeros((2, 2)), shift] * (1 - CROP))
        move = cv2.findTransformECC(after, before, move, AFFINE, stop, None, 5)[1]
        path.append(matrix @ np.r_[move @ corners * factor, corners[2:]])
    return np.array(path).reshape(FRAMES, 8)


def describe(path):
    """Jitter and sway, as root mean squares in pixels."""
    smooth = cv2.GaussianBlur(path, (1, 31), 0, sigmaY=6)
    parts = np.diff(path, 2, axis=0), (path - smooth)[15:-15]
    return ", ".join(f"{np.sqrt(2 * np.mean(part**2)):.1f}" for part in parts)


def draw(paths, file):
    lines = []
    for row, (name, colour, path) in enumerate(paths):
        height = path[:, 4:].mean(axis=1)
        points = zip(np.linspace(10, 790, FRAMES), 150 + 2 * (height - height.mean()))
        text = " ".join(f"{x:.0f},{y:.1f}" for x, y in points)
        lines += [
            f'<polyline points="{text}" fill="none" stroke="{colour}"'
            ' stroke-width="2"/>',
            f'<text x="{10 + 150 * row}" y="22" fill="{colour}">{name}</text>',
        ]
    Path(file).write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 270"'
        ' font-family="sans-serif" font-size="16">\n'
        '<rect width="800" height="270" fill="white"/>\n'
        + "\n".join(lines)
        + "\n</svg>\n"
    )


def score(name, folder, seconds):
    matrices = []
    with open(f"{folder}/input", "wb") as file:
        for frame, matrix in film(*CLIPS[name]):
            file.write(frame.tobytes() + b"\x80" * (frame.size // 2))
            matrices.append(matrix)

    corners = [[0, 1920, 0, 1920], [0, 0, 1080, 1080], [1, 1, 1, 1]]
    paths = [(np.array(matrices) @ corners).reshape(FRAMES, 8)]
    for settings, times in seconds.items():
        times.append(run_ours(settings, folder) if settings else run_vidstab(folder))
        paths.append(find_corners(folder, matrices))
    print("|", " | ".join([name, *map(describe, paths)]), "|", flush=True)
    return paths


def main():
    seconds = {None: [], "lookahead=10": [], "lookahead=0": []}
    print("| Clip | Input | vid.stab | `clstabilize` | With `lookahead=0` |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: score(name, folder, seconds) for name in CLIPS}
    rates = (f"{FRAMES / np.median(times):.0f}" for times in seconds.values())
    print("| Frames a second | |", " | ".join(rates), "|")

    camera, _, ours, _ = paths["Walking"]
    for file in sys.argv[1:]:
        draw([("The camera", "#999", camera), ("clstabilize", "#06c", ours)], file)


if __name__ == "__main__":
    main()
