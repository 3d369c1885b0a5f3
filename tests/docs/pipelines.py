#!/usr/bin/env python3
# Runs each gst-launch-1.0 command of the README and the manual, with stand-ins
# for cameras, windows, input files and other machines.
# SPDX-License-Identifier: LGPL-2.1-or-later

import contextlib
import functools
import itertools
import os
import pathlib
import re
import shlex
import shutil
import socket
import struct
import subprocess
import sys
import tempfile

EXIT_SKIP = 77
ROOT = pathlib.Path(__file__).resolve().parents[2]
LAUNCH = "gst-launch-1.0"
LOOPBACK = "127.0.0.1"
TIMEOUT_SECONDS = 600
# PoCL then shows two devices, for the pipelines that use two.
ENVIRONMENT = {**os.environ, "LC_ALL": "C", "POCL_DEVICES": "pthread pthread"}

FRAMES = "videotestsrc num-buffers=4 ! video/x-raw,width=160,height=120"
INPUT_FILES = {
    ".h264": f"{FRAMES},format=I420 ! x264enc"
    " ! video/x-h264,stream-format=byte-stream",
    ".jpg": f"{FRAMES},format=I420 ! jpegenc snapshot=true"
    " ! taginject tags=image-orientation=rotate-90 ! jifmux",
    ".mp4": f"{FRAMES},format=I420 ! jpegenc ! qtmux",
    ".png": f"{FRAMES} ! pngenc snapshot=true",
}
# A section is left out where one of these is not installed.
OPTIONAL_ELEMENTS = {"jpegparse", "nvh264dec", "nvh264enc", "x264enc"}
SHOW_TAGS = "identity silent=false !".split()
# What a section's pipelines must print or write first, beyond running to their
# end. A size is read from a file, since gst-launch-1.0 -v can miss a caps change.
TOP_ROW = "videoconvert ! videoscale ! video/x-raw,format=GRAY8,width=60 !".split()
ENCODERS = {
    "Put phone clips upright": ["y4menc", "!"],
    "Hide fixed places": TOP_ROW,
    "Even out the light on a scanned page": ["pngdec", "!", *TOP_ROW],
}
EXPECTED = {
    # The bars of the test pattern are gone.
    "Hide fixed places": r"\bb'(\\x..|[^\\])\1{30}",
    "Even out the light on a scanned page": r"b'(\\xf[c-f]){60}'",
    "Put phone clips upright": r"YUV4MPEG2 .*W120 H160 ",
    "Level a horizon into a 720p encoder": r"h264, .*width=\D+1280, height=\D+720",
    "Feed a detector": r"(?s)fakesink0.*caps = [^\n]*height=\D+320",
    "Orientation tags": r"IHDR(\\x00){3}x(\\x00){3}\\xa0",
    "Meter several zones": r"(?s)x=\D+0, y=\D+0,.*x=\D+0, y=\D+160,.*x=\D+300,",
    # The test picture's corner of snow is all that moves.
    "A motion alarm that downloads no frame": r"(?s)mean=\D+0, 128.*mean=\D+[1-9]\.",
    "Meter exposure": r"\(element\): clmean, .*brightness=\(double\)0\.\d",
}


def find_sections():
    """Yields each page and heading with the commands under it, as words."""
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        text = re.sub(r"\\\n", " ", page.read_text())
        for section in re.split(r"^##+ ", text, flags=re.MULTILINE):
            lines = re.findall(rf"^\s*(?:\w+=\S+ +)*{LAUNCH} (.*)", section, re.M)
            if lines:
                heading = section.partition("\n")[0].lstrip("# ")
                yield page.name, heading, [split_words(line) for line in lines]


def split_words(line):
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words = list(itertools.takewhile(lambda word: word != "|", lexer))
    assert not {";", "(", ")", "<", ">"} & set(words), f"needs quotes: {line}"
    return words


def split_elements(words):
    """Yields each word that is not a setting, with the settings after it."""
    starts = [i for i, word in enumerate(words) if not re.match(r"[\w:-]+=", word)]
    for start, end in zip(starts, [*starts[1:], len(words)]):
        yield words[start], dict(word.split("=", 1) for word in words[start:end][1:])


def launch(words, **options):
    return subprocess.Popen(
        [LAUNCH, *words],
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )


def succeeds(line, **options):
    with launch(line.split(), **options) as process:
        process.communicate()
    return process.returncode == 0


@functools.cache
def has_device(device):
    return succeeds(f"fakesrc num-buffers=0 ! clbilateral device={device} ! fakesink")


def can_detect_faces():
    """The element can be installed without its data, and then only warns."""
    line = "videotestsrc num-buffers=1 ! videoconvert ! facedetect ! fakesink"
    with launch(line.split()) as process:
        return "WARNING" not in process.communicate()[0] and process.returncode == 0


def find_missing(commands):
    names = OPTIONAL_ELEMENTS.intersection(itertools.chain(*commands))
    inspect = ["gst-inspect-1.0", "--exists"]
    return [name for name in names if subprocess.call([*inspect, name]) != 0]


def mark_as_portrait(path):
    """Puts a quarter turn into the track's matrix, as a phone does."""
    data = bytearray(path.read_bytes())
    matrix = data.rindex(b"tkhd") + 44
    struct.pack_into(">5i", data, matrix, 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(data)


class Stage:
    """The files and ports that the commands of one section see."""

    def __init__(self, folder, encoder):
        self.folder = folder
        self.encoder = encoder
        self.outputs = []
        self.ports = {}

    def make_input(self, name):
        path = self.folder / pathlib.PurePath(name).name
        line = INPUT_FILES[path.suffix]
        assert succeeds(f"{line} ! filesink location={path.name}", cwd=self.folder)
        if path.suffix == ".mp4":
            mark_as_portrait(path)
        return path.name

    def name_output(self):
        self.outputs.append(self.folder / f"output{len(self.outputs)}")
        return str(self.outputs[-1])

    def reserve_port(self, port):
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind((LOOPBACK, 0))
            self.ports[port] = probe.getsockname()[1]
        return self.ports[port]

    def stand_in(self, name, settings, in_network):
        """Returns the words that replace one element."""
        before, after = [], []
        if name in ("autovideosink", "pngenc", "x264enc"):
            before = SHOW_TAGS
        if name == "v4l2src":
            name, settings = "videotestsrc", {"is-live": "true"}
            after = ["!", "video/x-raw,format=YUY2"]

        if name == "videotestsrc":
            settings["num-buffers"] = -1 if in_network else 4
        elif name == "filesrc":
            settings["location"] = self.make_input(settings["location"])
        elif name in ("autovideosink", "filesink"):
            name, settings = "filesink", {"location": self.name_output()}
            before = [*before, *self.encoder]
        elif name == "facedetect" and not can_detect_faces():
            name, settings = "identity", {}
        elif name == "udpsrc":
            settings.update(address=LOOPBACK, port=self.reserve_port(settings["port"]))
            # The first receiver is the end of the line, and ends the test.
            settings["num-buffers"] = 100 if len(self.ports) == 1 else -1
        elif name == "udpsink":
            settings.update(host=LOOPBACK, port=self.ports[settings["port"]])
        elif name == "clkernel" and "location" in settings:
            example = pathlib.PurePath(settings["location"]).name
            settings["location"] = ROOT / "docs/examples" / example
        elif name.startswith("cl") and "device" in settings:
            if not has_device(settings["device"]):
                print(f"This machine has no device={settings.pop('device')}")
        else:
            is_end = re.search("(src|sink|uridecodebin3?|playbin3?)$", name)
            assert not is_end or name == "fakesink", f"no stand-in for {name}"
        words = [f"{key}={value}" for key, value in settings.items()]
        return [*before, name, *words, *after]

    def start(self, words, in_network=False):
        words = [
            word
            for name, settings in split_elements(words)
            for word in self.stand_in(name, settings, in_network)
        ]
        return launch(["-v", *words], cwd=self.folder)


def finish(process):
    try:
        log = process.communicate(timeout=TIMEOUT_SECONDS)[0]
    finally:
        process.kill()
    is_clean = not re.search("WARNING|CRITICAL", log)
    assert process.returncode == 0 and is_clean, f"{shlex.join(process.args)}\n{log}"
    assert "rotate-90" not in log, f"the picture lies on its side: {process.args}"
    return log


def run_together(stage, commands):
    """Starts each receiver before its sender, which is the order on the page."""
    with contextlib.ExitStack() as stack:
        processes = []
        for words in commands:
            process = stack.enter_context(stage.start(words, in_network=True))
            stack.callback(process.kill)
            processes.append(process)
            lines = iter(process.stdout.readline, "")
            assert any("to PLAYING" in line for line in lines), process.args
        return finish(processes[0])


def run_section(heading, commands):
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(pathlib.Path(folder), ENCODERS.get(heading, []))
        if any("udpsrc" in words for words in commands):
            log = run_together(stage, commands)
        else:
            log = "".join(finish(stage.start(words)) for words in commands)
        assert all(path.stat().st_size for path in stage.outputs), "no frame came out"
        log += "".join(repr(path.read_bytes()[:60]) for path in stage.outputs)
        assert re.search(EXPECTED.get(heading, ""), log), f"unexpected output:\n{log}"


def main():
    if not shutil.which(LAUNCH):
        print(f"{LAUNCH} is not installed")
        return EXIT_SKIP

    sections = list(find_sections())
    assert EXPECTED.keys() <= {heading for _, heading, _ in sections}
    failed = False
    for page, heading, commands in sections:
        print(f"{page}: {heading}", flush=True)
        if missing := find_missing(commands):
            print(f"Left out, because it needs {', '.join(missing)}")
            continue
        try:
            run_section(heading, commands)
        except AssertionError as error:
            print(f"FAILED: {error}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
