# Times OpenCV on all cores; ../peers.c describes the dialogue.
# SPDX-License-Identifier: LGPL-2.1-or-later
import functools
import sys
import time
from collections.abc import Callable

try:
    import cv2
    import numpy as np
except ImportError:
    sys.exit(1)  # The benchmark names the absent peer.

RING = 6
SIGMA_RANGE = 25


@functools.lru_cache(maxsize=1)
def make_frames(width: int, height: int, channels: int) -> list[np.ndarray]:
    """The inputs, then the output."""
    random = np.random.default_rng(1)
    shape = (height, width, channels)
    return [random.integers(64, 161, shape, np.uint8) for _ in range(RING + 1)]


def make_filter(
    operation: str, number: int, out: np.ndarray
) -> Callable[[np.ndarray], object]:
    height, width = out.shape[:2]
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), number, 1)
    window = np.ones((number, number), np.uint8)
    edge = cv2.BORDER_REPLICATE
    return {
        "bilateral": lambda frame: cv2.bilateralFilter(
            frame, 2 * number + 1, SIGMA_RANGE, number / 1.5, out, edge
        ),
        "bilinear": lambda frame: cv2.warpAffine(
            frame, matrix, (width, height), out, cv2.INTER_LINEAR
        ),
        "bicubic": lambda frame: cv2.warpAffine(
            frame, matrix, (width, height), out, cv2.INTER_CUBIC
        ),
        "dilate": lambda frame: cv2.dilate(frame, window, out),
        "box": lambda frame: cv2.blur(frame, window.shape, out, borderType=edge),
        "mean": cv2.mean,
    }[operation]


def answer(request: str) -> float:
    operation, *numbers = request.split()
    number, width, height, channels, count = map(int, numbers)
    if operation == "bilateral":
        channels = min(channels, 3)  # It takes no fourth.
    *frames, out = make_frames(width, height, channels)
    run = make_filter(operation, number, out)
    start = time.perf_counter()
    for index in range(count):
        run(frames[index % RING])
    return time.perf_counter() - start


def main() -> None:
    print("ready", flush=True)
    for request in sys.stdin:
        print(f"{answer(request):.9f}", flush=True)


if __name__ == "__main__":
    main()
