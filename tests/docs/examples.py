#!/usr/bin/env python3
# Runs one program of docs/examples and checks what it prints.
# SPDX-License-Identifier: LGPL-2.1-or-later

import os
import pathlib
import re
import shutil
import subprocess
import sys
import time

EXIT_SKIP = 77


def check_push_frames(program):
    lines = subprocess.check_output([program], text=True).splitlines()
    pixels = [line for line in lines if line.startswith("pixel")]
    messages = [line for line in lines if line.startswith("brightness")]

    assert pixels == [f"pixel {51 * index}" for index in range(6)], lines
    assert messages == [f"brightness {index / 5:.2f}" for index in range(6)], lines
    # Only the pool's buffers are filtered in place.
    assert "frames-in-place=(guint64)5," in lines[-1], lines


def check_live_camera(program):
    with subprocess.Popen(
        [program, "videotestsrc is-live=true ! video/x-raw,format=YUY2", "fakesink"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def press(keys):
            print(keys, file=process.stdin, flush=True)
            return dict(re.findall(r"(\S+)=(\S+)", process.stdout.readline()))

        def wait_for_new_angles():
            angles = set()
            while len(angles) < 4:
                angles.add(press("")["degrees"])
                time.sleep(0.05)

        process.stdout.readline()
        for keys, sigma, frames in [("++t", "4", "16"), ("-----t", "0", "1")]:
            wait_for_new_angles()
            status = press(keys)
            assert (status["sigma-spatial"], status["frames"]) == (sigma, frames)
        wait_for_new_angles()
        print("q", file=process.stdin)
    assert process.returncode == 0


def check_blur_regions(program):
    caps = "video/x-raw,format=GRAY8,width=320,height=240,framerate=2/1"
    source = f"videotestsrc num-buffers=3 pattern=checkers-1 ! {caps}"
    video = subprocess.check_output([program, source, f"{caps} ! fdsink"])

    # The earlier boxes are held.
    for frame, (left, right) in enumerate([(0, 92), (0, 142), (0, 192)]):
        start = frame * 320 * 240
        # The checkers are of two values, and their blur is of neither.
        sharp = {video[start], video[start + 1]}
        blurred = {i for i in range(320 * 240) if video[start + i] not in sharp}
        face = {320 * y + x for y in range(45, 175) for x in range(left, right)}
        assert blurred == face, f"frame {frame}: {len(blurred)} pixels are blurred"


def check_feed_detector(program):
    source = (
        "videotestsrc num-buffers=5 pattern=red"
        " ! video/x-raw,format=I420,width=640,height=360 ! jpegenc"
    )
    # A device that shares the host's memory would transfer nothing.
    environment = {**os.environ, "GST_CL_FORCE": "discrete-memory"}
    output = subprocess.check_output([program, source], env=environment, text=True)

    assert len(re.findall(r"320x320, centre 2\d\d \d\d? \d\d?\n", output)) == 5, output
    for counter in ("frames", "uploads", "downloads"):
        assert f" {counter}=(guint64)5," in output, output


def find_python_with_bindings(gst_version):
    """Not every Python has bindings, or those of the plugin's GStreamer."""
    probe = (
        "import gi, numpy; gi.require_version('Gst', '1.0');"
        "from gi.repository import Gst;"
        f"assert Gst.VERSION_MINOR == {gst_version.split('.')[1]}"
    )
    for python in filter(shutil.which, [sys.executable, "/usr/bin/python3"]):
        if subprocess.run([python, "-c", probe], capture_output=True).returncode == 0:
            return python
    print(f"No Python has NumPy and PyGObject for GStreamer {gst_version}")
    sys.exit(EXIT_SKIP)


def check_numpy_frames(program, gst_version):
    python = find_python_with_bindings(gst_version)
    output = subprocess.check_output([python, program], text=True)
    rows = [re.findall(r"\d+", line) for line in output.splitlines()]
    lit, dark = [["255", "255", "255", "0"]] * 3, [["0"] * 4] * 3

    # A dot grows to 3x3, and the turn takes the left of the frame to the bottom.
    assert rows == dark + lit + lit + dark, output


CHECKS = {
    "blur-regions": check_blur_regions,
    "feed-detector": check_feed_detector,
    "push-frames": check_push_frames,
    "live-camera": check_live_camera,
    "numpy_frames": check_numpy_frames,
}

if __name__ == "__main__":
    CHECKS[pathlib.Path(sys.argv[1]).stem](*sys.argv[1:])
