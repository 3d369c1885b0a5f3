#!/usr/bin/python3
# cldilate equals OpenCV's morphology on odd rectangles.
# SPDX-License-Identifier: LGPL-2.1-or-later

import itertools
import pathlib
import shutil
import subprocess
import sys
import tempfile

EXIT_SKIP = 77

try:
    import cv2
    import numpy
except ImportError:
    print("OpenCV for Python is not installed")
    sys.exit(EXIT_SKIP)

WIDTH, HEIGHT = 148, 67
OPERATIONS = {
    "dilate": cv2.MORPH_DILATE,
    "erode": cv2.MORPH_ERODE,
    "open": cv2.MORPH_OPEN,
    "close": cv2.MORPH_CLOSE,
    "gradient": cv2.MORPH_GRADIENT,
    "tophat": cv2.MORPH_TOPHAT,
    "blackhat": cv2.MORPH_BLACKHAT,
}
# Width, height and iterations.
WINDOWS = [(3, 3, 1), (5, 5, 2), (1, 7, 1), (9, 1, 3), (31, 15, 1), (255, 3, 1)]
CASES = list(itertools.product(OPERATIONS, WINDOWS))


def filter_all(folder, picture, video_format):
    """Leaves the output of each case in a file named by its number."""
    picture.tofile(folder / "input")
    pipeline = (
        "filesrc location=input ! rawvideoparse"
        f" format={video_format} width={WIDTH} height={HEIGHT} ! tee name=input"
    )
    for number, (operation, (width, height, iterations)) in enumerate(CASES):
        pipeline += (
            f" input. ! cldilate operation={operation} iterations={iterations}"
            f" kernel-width={width} kernel-height={height}"
            f" ! filesink async=false location={number}"
        )
    subprocess.run(["gst-launch-1.0", "-q", *pipeline.split()], cwd=folder, check=True)


def find_mismatches(video_format, sample_type):
    limit = numpy.iinfo(sample_type).max
    picture = numpy.random.default_rng(1).integers(
        0, limit, (HEIGHT, WIDTH), sample_type, endpoint=True
    )
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        filter_all(folder, picture, video_format)
        for number, (operation, (width, height, iterations)) in enumerate(CASES):
            mask = numpy.ones((height, width), numpy.uint8)
            expected = cv2.morphologyEx(
                picture, OPERATIONS[operation], mask, iterations=iterations
            )
            if (folder / str(number)).read_bytes() != expected.tobytes():
                yield f"{video_format} {operation} {width}x{height} x{iterations}"


def main():
    if not shutil.which("gst-launch-1.0"):
        print("gst-launch-1.0 is not installed")
        return EXIT_SKIP
    mismatches = [
        *find_mismatches("gray8", numpy.uint8),
        *find_mismatches("gray16-le", numpy.uint16),
    ]
    for mismatch in mismatches:
        print("Differs from OpenCV:", mismatch)
    return 1 if mismatches else 0


if __name__ == "__main__":
    sys.exit(main())
