#!/usr/bin/python3
# clconvert's colour equals that of FFmpeg's zscale, which is the zimg library.
# SPDX-License-Identifier: LGPL-2.1-or-later

import array
import dataclasses
import pathlib
import random
import shutil
import subprocess
import sys
import tempfile

EXIT_SKIP = 77
WIDTH, HEIGHT = 64, 32
SDR_WHITE = 203

# zscale's names, and the numbers in GStreamer's colorimetry.
RANGES = {"full": 1, "limited": 2}
MATRICES = {"gbr": 1, "fcc": 2, "709": 3, "170m": 4, "2020_ncl": 6}
TRANSFERS = {"709": 5, "smpte2084": 14, "arib-std-b67": 15}
PRIMARIES = {"709": 1, "2020": 7, "smpte432": 11}


@dataclasses.dataclass(frozen=True)
class Coding:
    """Three planes of 10 bits, none subsampled."""

    matrix: str = "gbr"
    range: str = "full"
    transfer: str = "709"
    primaries: str = "709"

    def pixel_format(self):
        return "gbrp10le" if self.matrix == "gbr" else "yuv444p10le"

    def options(self, suffix=""):
        fields = dataclasses.asdict(self).items()
        return ":".join(f"{name}{suffix}={value}" for name, value in fields)

    def caps(self):
        return (
            f"video/x-raw,width={WIDTH},height={HEIGHT},framerate=1/1,"
            f"format={'GBR' if self.matrix == 'gbr' else 'Y444'}_10LE,"
            f"colorimetry=(string){RANGES[self.range]}:{MATRICES[self.matrix]}"
            f":{TRANSFERS[self.transfer]}:{PRIMARIES[self.primaries]}"
        )


@dataclasses.dataclass(frozen=True)
class Case:
    source: Coding
    target: Coding
    # The input's code values lie between these.
    low: int = 0
    high: int = 1023
    greys: bool = False


RGB = Coding()
HD = Coding("709", "limited")
PQ = Coding("gbr", "full", "smpte2084", "2020")
HLG = Coding("gbr", "full", "arib-std-b67", "2020")
YUVS = [Coding(m, r) for m in MATRICES if m != "gbr" for r in RANGES]

CASES = [
    *(Case(yuv, RGB) for yuv in YUVS),
    *(Case(RGB, yuv) for yuv in YUVS),
    Case(HD, Coding("170m", "full")),
    # Colours this pale lie within BT.709, and so away from the slope at black.
    Case(Coding(primaries="2020"), RGB, 500, 700),
    Case(Coding(primaries="smpte432"), RGB, 450, 850),
    Case(RGB, Coding(primaries="2020")),
    Case(RGB, PQ),
    Case(RGB, dataclasses.replace(PQ, matrix="2020_ncl", range="limited")),
    # zscale maps no tones, so these stay below the knee, at 88 nits.
    Case(dataclasses.replace(PQ, primaries="709"), RGB, 0, 500),
    Case(PQ, RGB, 390, 460),
    # zimg applies HLG's system gamma to each primary, not to the luminance,
    # which is the same only for greys.
    Case(HLG, PQ, greys=True),
    Case(PQ, HLG, 0, 765, greys=True),
    Case(HLG, RGB, 0, 600, greys=True),
    Case(RGB, HLG, greys=True),
]


def draw_picture(case):
    draw = random.Random(1)
    count = WIDTH * HEIGHT * (1 if case.greys else 3)
    samples = [draw.randint(case.low, case.high) for _ in range(count)]
    return array.array("H", samples * (3 if case.greys else 1)).tobytes()


def run_clconvert(folder):
    pipeline = "".join(
        f" filesrc location={number}.in blocksize={WIDTH * HEIGHT * 6}"
        f" ! {case.source.caps()} ! clconvert ! {case.target.caps()}"
        f" ! filesink location={number}.ours"
        for number, case in enumerate(CASES)
    )
    subprocess.run(["gst-launch-1.0", "-q", *pipeline.split()], cwd=folder, check=True)


def run_zscale(folder):
    inputs = outputs = ""
    for number, case in enumerate(CASES):
        inputs += (
            f" -f rawvideo -s {WIDTH}x{HEIGHT}"
            f" -pix_fmt {case.source.pixel_format()} -i {number}.in"
        )
        outputs += (
            f" -map {number} -vf zscale={case.source.options('in')}"
            f":{case.target.options()}:npl={SDR_WHITE}:agamma=false"
            f",format={case.target.pixel_format()} -f rawvideo {number}.theirs"
        )
    command = f"ffmpeg -nostdin -v error {inputs} {outputs}"
    subprocess.run(command.split(), cwd=folder, check=True)


def find_mismatches(folder):
    for number, case in enumerate(CASES):
        (folder / f"{number}.in").write_bytes(draw_picture(case))
    run_clconvert(folder)
    run_zscale(folder)
    for number, case in enumerate(CASES):
        ours, theirs = (
            array.array("H", (folder / f"{number}.{name}").read_bytes())
            for name in ("ours", "theirs")
        )
        if not len(ours) == len(theirs) == WIDTH * HEIGHT * 3:
            yield f"{case}: {len(ours)} samples and {len(theirs)}"
        elif (error := max(abs(a - b) for a, b in zip(ours, theirs))) > 1:
            yield f"{case}: by {error} code values"


def has_zscale():
    if not shutil.which("ffmpeg"):
        return False
    listing = subprocess.run(["ffmpeg", "-filters"], capture_output=True, check=True)
    return b" zscale " in listing.stdout


def main():
    if not shutil.which("gst-launch-1.0") or not has_zscale():
        print("gst-launch-1.0, or FFmpeg with zscale, is not installed")
        return EXIT_SKIP
    with tempfile.TemporaryDirectory() as name:
        mismatches = list(find_mismatches(pathlib.Path(name)))
    for mismatch in mismatches:
        print("Differs from zscale:", mismatch)
    return 1 if mismatches else 0


if __name__ == "__main__":
    sys.exit(main())
