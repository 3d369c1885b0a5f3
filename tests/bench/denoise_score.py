#!/usr/bin/python3
# Scores cldenoise against FFmpeg's best, as a Markdown table. Arguments are
# settings for cldenoise. The footage is that of Debian's opencv-doc.
# SPDX-License-Identifier: LGPL-2.1-or-later
import gzip
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

DOCS = Path("/usr/share/doc/opencv-doc")
WIDTH, HEIGHT, FRAMES = 320, 240, 30
LUMA = WIDTH * HEIGHT
RAW = ["-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", f"{WIDTH}x{HEIGHT}"]

# Each with its file and its first frame.
CLIPS = {
    "Fixed camera": ("examples/data/vtest.avi", 620),
    "Film with a cut": ("examples/data/Megamind.avi", 185),
    "Hand-held": ("opencv4/html/box.mp4.gz", 300),
}


def pipe(command, data=b""):
    result = subprocess.run(command, input=data, capture_output=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr.decode())
    return result.stdout


def ffmpeg(*arguments, data=b""):
    return pipe(["ffmpeg", "-v", "fatal", *arguments, "-"], data)


def as_frames(data):
    return np.frombuffer(data, np.uint8).reshape(FRAMES, LUMA * 3 // 2)


def read_clip(name, first):
    data = (DOCS / name).read_bytes()
    with tempfile.NamedTemporaryFile() as file:
        file.write(gzip.decompress(data) if name.endswith(".gz") else data)
        file.flush()
        trim = f"trim=start_frame={first}:end_frame={first + FRAMES}"
        return as_frames(ffmpeg("-i", file.name, "-vf", trim, "-vsync", "0", *RAW))


def with_noise(clip, noise):
    return (clip + noise + 0.5).clip(0, 255).astype(np.uint8)


def white(clip, sigma):
    return with_noise(clip, np.random.default_rng(1).normal(0, sigma, clip.shape))


def sensor(clip):
    """Luma's sigma grows with the light from 4 to 13. Chroma's is 5, in blotches."""
    random = np.random.default_rng(2)
    luma = random.normal(0, np.sqrt(16 + 0.6 * clip[:, :LUMA]))
    blotches = random.normal(0, 1, (FRAMES, HEIGHT, WIDTH // 2))
    for axis in (1, 2, 1, 2):
        blotches = sum(np.roll(blotches, shift, axis) for shift in range(3))
    chroma = random.normal(blotches * 4.5 / blotches.std(), 2.2)
    return with_noise(clip, np.hstack([luma, chroma.reshape(FRAMES, -1)]))


def coded(clip, encoder):
    options = [*encoder.split(), "-threads", "1", "-f", "nut"]
    stream = ffmpeg(*RAW, "-i", "-", *options, data=clip.tobytes())
    return as_frames(ffmpeg("-f", "nut", "-i", "-", *RAW, data=stream))


# As cameras encode.
MJPEG = "-c:v mjpeg -strict -1 -pix_fmt yuv420p -color_range mpeg -q:v 6"
H264 = "-c:v libx264 -preset veryfast -tune zerolatency -crf "

NOISES = {
    "White, sigma 5": lambda clip: white(clip, 5),
    "White, sigma 15": lambda clip: white(clip, 15),
    "Sensor": sensor,
    "Sigma 5, then MJPEG": lambda clip: coded(white(clip, 5), MJPEG),
    "Sensor, then H.264 at CRF 23": lambda clip: coded(sensor(clip), H264 + "23"),
    "Sigma 5, then H.264 at CRF 28": lambda clip: coded(white(clip, 5), H264 + "28"),
}


def rms_error(clip, clean):
    return np.sqrt(np.mean(np.square(clip.astype(np.float32) - clean)))


def psnr(clip, clean):
    return 20 * np.log10(255 / max(rms_error(clip, clean), 0.01))


def ffmpeg_settings(sigma):
    def nlmeans(share):
        return f"nlmeans=p=5:r=9:s={max(share * sigma, 1):.2f}"

    def atadenoise(share):
        limit = min(share * sigma / 255, 0.3)
        limits = (f"{i}a={limit:.3f}:{i}b={2.5 * limit:.3f}" for i in range(3))
        return "atadenoise=" + ":".join(limits)

    yield from (f"hqdn3d={s * sigma:.1f}" for s in (1, 2, 3))
    yield from (atadenoise(share) for share in (3, 5))
    yield from (nlmeans(share) for share in (0.6, 0.8, 1.1))
    yield from (f"{atadenoise(3)},{nlmeans(share)}" for share in (0.35, 0.5, 0.7))
    for share in (1.5, 2.2, 3):
        yield f"fftdnoiz=prev=1:next=1:sigma={min(share * sigma, 30):.1f}"


def best_of_ffmpeg(noisy, clean):
    """Gives the PSNR, and the names of the filters."""
    scores = []
    for setting in ffmpeg_settings(rms_error(noisy, clean)):
        data = ffmpeg(*RAW, "-i", "-", "-vf", setting, *RAW, data=noisy.tobytes())
        names = ", ".join(f"`{part.split('=')[0]}`" for part in setting.split(","))
        scores.append((psnr(as_frames(data), clean), names))
    return max(scores)


def cldenoise(clip):
    source = f"fdsrc ! rawvideoparse format=i420 width={WIDTH} height={HEIGHT}"
    line = [*source.split(), "!", "cldenoise", *sys.argv[1:], "!", "fdsink"]
    return as_frames(pipe(["gst-launch-1.0", "-q", *line], clip.tobytes()))


def main():
    print("| Clip | Noise | Input | FFmpeg's best | With | `cldenoise` | Lead |")
    print("|---|---|---|---|---|---|---|")
    for clip, source in CLIPS.items():
        clean = read_clip(*source)
        output = cldenoise(clean)
        kept = f"{psnr(output, clean):.1f}" if (output != clean).any() else "unchanged"
        print(f"| {clip} | None | | | | {kept} | |")
        for noise, spoil in NOISES.items():
            noisy = spoil(clean)
            best, names = best_of_ffmpeg(noisy, clean)
            ours = psnr(cldenoise(noisy), clean)
            print(
                f"| {clip} | {noise} | {psnr(noisy, clean):.1f} | {best:.1f}",
                f"| {names} | {ours:.1f} | {ours - best:+.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
