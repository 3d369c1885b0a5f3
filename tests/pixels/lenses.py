#!/usr/bin/python3
# clwarp gives OpenCV's pictures, and straightens a real lens as well as it does.
# SPDX-License-Identifier: LGPL-2.1-or-later

import pathlib
import subprocess
import sys
import tempfile

EXIT_SKIP = 77
DATA = pathlib.Path("/usr/share/doc/opencv-doc/examples/data")
BOARD = (9, 6)

try:
    import cv2
    import numpy
except ImportError:
    print("OpenCV for Python is not installed")
    sys.exit(EXIT_SKIP)


def warp(pictures, size, **properties):
    height, width = pictures[0].shape
    with tempfile.TemporaryDirectory() as folder:
        numpy.array(pictures).tofile(f"{folder}/input")
        subprocess.run(
            [
                *"gst-launch-1.0 -q filesrc location=input ! rawvideoparse".split(),
                *f"format=gray8 width={width} height={height} ! clwarp".split(),
                *(f'{k.replace("_", "-")}="{v}"' for k, v in properties.items()),
                *"! filesink location=output".split(),
            ],
            cwd=folder,
            check=True,
        )
        return numpy.fromfile(f"{folder}/output", numpy.uint8).reshape(-1, *size[::-1])


def measure_bend(pictures):
    """How far the boards' corners lie from straight rows: a root mean square."""
    misses = []
    stop = (cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_COUNT, 30, 0.001)
    for picture in pictures:
        corners = cv2.findChessboardCorners(picture, BOARD)[1]
        corners = cv2.cornerSubPix(picture, corners, (5, 5), (-1, -1), stop)
        for row in corners.reshape(*BOARD[::-1], 2):
            row = row - row.mean(axis=0)
            misses += list(row @ numpy.linalg.svd(row)[2][1])
    return numpy.sqrt(numpy.mean(numpy.square(misses)))


def measure_difference(ours, theirs):
    """The most, off the edges. OpenCV rounds positions to 1/32 of a pixel."""
    return numpy.abs(numpy.array(ours, int) - theirs)[..., 2:-2, 2:-2].max()


def find_block(text, name):
    start = text.index(name)
    end = text.index("]", start) + 1
    return text[start:end]


def measure_all():
    """Gives a name, a figure and its limit."""
    pictures = [cv2.imread(str(path), 0) for path in sorted(DATA.glob("left??.jpg"))]
    path = DATA / "left_intrinsics.yml"
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_READ)
    matrix = storage.getNode("camera_matrix").mat()
    terms = storage.getNode("distortion_coefficients").mat()
    size = (640, 480)

    theirs = [cv2.undistort(picture, matrix, terms) for picture in pictures]
    ours = warp(
        pictures,
        size,
        camera_matrix=find_block(path.read_text(), "camera_matrix"),
        distortion=find_block(path.read_text(), "distortion_coefficients"),
    )
    print(f"The rows bend by {measure_bend(pictures):.3f} in the photographs")
    yield "Bend of the rows", measure_bend(ours), measure_bend(theirs) + 0.005
    yield "Beside undistort", measure_difference(ours, theirs), 5

    first = pictures[0]
    terms = numpy.array([-0.3, 0.1, 0.002, -0.001, 0.01, 0.02, 0.01, 0.005, 0.001])
    terms = numpy.append(terms, [0.002, -0.001, 0.003])
    ours = warp([first], size, camera_matrix=matrix, distortion=terms)
    theirs = cv2.undistort(first, matrix, terms)
    yield "With twelve terms", measure_difference(ours, theirs), 5

    # A rational model with a pole in the picture, which a zero all but cancels.
    above = numpy.polymul([-1 / 0.3748, 1], [0.1, -0.27, 1])
    terms = numpy.array([above[2], above[1], 0, 0, above[0], -1 / 0.3749, 0, 0])
    ours = warp([first], size, camera_matrix=matrix, distortion=terms)[0]
    theirs = cv2.undistort(first, matrix, terms)
    y, x = numpy.mgrid[:480, :640] - matrix[1::-1, 2, None, None]
    off_ring = abs(numpy.hypot(x, y) / matrix[0, 0] - 0.612) > 0.02
    yield "Past a pole", measure_difference(ours * off_ring, theirs * off_ring), 5

    terms = numpy.array([-0.04, 0.01, -0.005, 0.001])
    focal = 320 / numpy.tan(numpy.radians(30))
    view = numpy.array([[focal, 0, 319.5], [0, focal, 239.5], [0, 0, 1]])
    ours = warp(
        [first], size, lens="fisheye", camera_matrix=matrix, distortion=terms, fov=60
    )
    theirs = cv2.fisheye.undistortImage(first, matrix, terms, Knew=view)
    yield "Beside fisheye", measure_difference(ours, theirs), 5

    corners = numpy.float32([[200, 70], [540, 60], [550, 290], [210, 280]])
    own = numpy.float32([[0, 0], [399, 0], [399, 299], [0, 299]])
    size = (400, 300)
    ours = warp([first], size, corners=corners, output_width=400, output_height=300)
    theirs = cv2.warpPerspective(first, cv2.getPerspectiveTransform(corners, own), size)
    yield "Beside warpPerspective", measure_difference(ours, theirs), 5


def main():
    if not DATA.exists():
        print("opencv-doc is not installed")
        return EXIT_SKIP
    failed = False
    for name, figure, limit in measure_all():
        print(f"{name}: {figure:.3f}, and at most {limit:.3f} is right")
        failed |= not figure <= limit
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
