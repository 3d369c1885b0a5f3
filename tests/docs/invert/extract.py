#!/usr/bin/env python3
# Makes a plugin and a descriptor from the code in docs/adding-a-filter.md.
# SPDX-License-Identifier: LGPL-2.1-or-later

import json
import pathlib
import re
import sys


def replace_lines(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), flags=re.M)
    assert count == 1, f"{path} has {count} places like {pattern}"
    return text


def main():
    page, plugin, embedded, folder = map(pathlib.Path, sys.argv[1:])
    text = page.read_text()
    files = dict(re.findall(r"^`(\S+)`:\n\n```c\n(.*?)^```", text, re.M | re.S))
    lines = dict(re.findall(r"^\| `(\S+)` \| `(.+)` \|$", text, re.M))

    # Each file is found through the line that lists it, so both must be right.
    element, kernel, descriptor = (
        re.fullmatch(r"'(.+)',", lines[f"{place}/meson.build"])[1]
        for place in ("gst", "kernels", "tests/filters")
    )
    entry = f'{{ "{kernel}", {json.dumps(files[f"kernels/{kernel}"])} }},'
    outputs = {
        "element.c": files[f"gst/{element}"],
        "descriptor.c": files[f"tests/filters/{descriptor}.c"],
        "kernels.c": replace_lines(
            embedded, r"\[\] = \{$", lambda start: f"{start[0]}\n{entry}"
        ),
        # A plugin's name must be that of its file.
        "plugin.c": replace_lines(
            plugin, r"(^  REGISTER .*\n)+", lines["gst/plugin.c"] + "\n"
        ).replace(" opencl,", " invert,"),
    }
    for name, contents in outputs.items():
        (folder / name).write_text(contents)


if __name__ == "__main__":
    main()
