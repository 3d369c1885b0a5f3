#!/usr/bin/env python3
# Filters NumPy arrays through PyGObject.
# SPDX-License-Identifier: LGPL-2.1-or-later

import gi
import numpy
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

# Height x width x RGBA. With four bytes a pixel, rows never have padding.
Frame = NDArray[numpy.uint8]


class Filter:
    """A launch line that can be called on frames of any size."""

    def __init__(self, elements: str) -> None:
        self.pipeline = Gst.parse_launch(
            f"appsrc name=source ! {elements} ! appsink name=sink sync=false"
        )
        self.source = self.pipeline.get_by_name("source")
        self.sink = self.pipeline.get_by_name("sink")
        self.pipeline.set_state(Gst.State.PLAYING)

    def __call__(self, frame: Frame) -> Frame:
        height, width, _ = frame.shape
        self.source.props.caps = Gst.Caps.from_string(
            f"video/x-raw,format=RGBA,width={width},height={height},framerate=0/1"
        )
        self.source.emit("push-buffer", Gst.Buffer.new_wrapped(frame.tobytes()))

        while not (sample := self.sink.emit("try-pull-sample", Gst.SECOND // 10)):
            if message := self.pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
                raise RuntimeError(message.parse_error()[0].message)

        # clrotate can change the size.
        caps, buffer = sample.get_caps(), sample.get_buffer()
        _, width = caps.get_structure(0).get_int("width")
        pixels = buffer.extract_dup(0, buffer.get_size())
        return numpy.frombuffer(pixels, numpy.uint8).reshape(-1, width, 4)

    def close(self) -> None:
        self.pipeline.set_state(Gst.State.NULL)


def main() -> None:
    Gst.init([])
    grow_and_turn = Filter("cldilate ! clrotate degrees=90 size-mode=expand")
    for column in (1, 4):
        frame = numpy.zeros((4, 6, 4), numpy.uint8)
        frame[1, column] = 255
        print(grow_and_turn(frame)[:, :, 0])
    grow_and_turn.close()


if __name__ == "__main__":
    main()
