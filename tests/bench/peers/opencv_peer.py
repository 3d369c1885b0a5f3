# Times OpenCV on two threads; ../peers.c describes the dialogue.
# SPDX-License-Identifier: LGPL-2.1-or-later
import functools
import sys
import time
from collections.abc import Callable
from typing import Any

try:
    import cv2
    import numpy as np
except ImportError:
    sys.exit(1)  # The benchmark names the absent peer.

RING = 6
THREADS = 2
SIGMA_RANGE = 25


def load_frames(width: int, height: int, channels: int) -> np.ndarray:
    data = sys.stdin.buffer.read(RING * height * width * channels)
    return np.frombuffer(data, np.uint8).reshape(RING, height, width, channels)


@functools.cache
def make_maps(width: int, height: int, k1: float) -> Any:
    """Fixed-point, for a lens that sees 90 degrees across."""
    focal, centre = width / 2, ((width - 1) / 2, (height - 1) / 2)
    matrix = np.array([[focal, 0, centre[0]], [0, focal, centre[1]], [0, 0, 1]])
    return cv2.initUndistortRectifyMap(
        matrix, np.array([k1, 0, 0, 0]), None, matrix, (width, height), cv2.CV_16SC2
    )


def make_filter(
    operation: str, number: int, out: np.ndarray
) -> Callable[[np.ndarray], Any]:
    height, width, channels = out.shape
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), number, 1)
    window = np.ones((number, number), np.uint8)
    # It sums the differences over the channels, so this smooths as much as ours.
    sigma_range = SIGMA_RANGE * channels**0.5
    edge = cv2.BORDER_REPLICATE
    maps = make_maps(width, height, -number / 100) if operation == "lens" else ()
    return {
        "bilateral": lambda frame: cv2.bilateralFilter(
            frame, 2 * number + 1, sigma_range, number / 1.5, out, edge
        ),
        "bilinear": lambda frame: cv2.warpAffine(
            frame, matrix, (width, height), out, cv2.INTER_LINEAR
        ),
        "bicubic": lambda frame: cv2.warpAffine(
            frame, matrix, (width, height), out, cv2.INTER_CUBIC
        ),
        "lens": lambda frame: cv2.remap(frame, *maps, cv2.INTER_LINEAR, out),
        "dilate": lambda frame: cv2.dilate(frame, window, out),
        "box": lambda frame: cv2.blur(frame, window.shape, out, borderType=edge),
        "gaussian": lambda frame: cv2.GaussianBlur(
            frame, (0, 0), number, out, borderType=edge
        ),
        "mean": cv2.mean,
    }[operation]


def run(
    frames: np.ndarray, operation: str, number: int, count: int
) -> tuple[float, np.ndarray]:
    """Gives the seconds and the last output."""
    shown = frames[0].copy()
    if operation == "bilateral":
        frames = np.ascontiguousarray(frames[..., :3])  # It takes no fourth.
    out = frames[0].copy()
    apply = make_filter(operation, number, out)
    start = time.perf_counter()
    for index in range(count):
        result = apply(frames[index % RING])
    seconds = time.perf_counter() - start
    channels = out.shape[2]
    shown[..., :channels] = np.round(result[:channels]) if operation == "mean" else out
    return seconds, shown


def main() -> None:
    cv2.setNumThreads(THREADS)
    print("ready", cv2.__version__, flush=True)
    while request := sys.stdin.buffer.readline().decode().split():
        if request[0] == "load":
            frames = load_frames(*map(int, request[1:4]))
        elif request[0] == "run":
            seconds, output = run(frames, request[1], *map(int, request[2:]))
            print(f"{seconds:.9f}", flush=True)
        else:
            sys.stdout.buffer.write(output.tobytes())
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
