#!/usr/bin/env python3
# The built plugin and the manual's property tables match docs/interface.ini.
# SPDX-License-Identifier: LGPL-2.1-or-later

import argparse
import configparser
import difflib
import pathlib
import re
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
DESCRIPTION = ROOT / "docs/interface.ini"
COMMON_PAGE = ROOT / "docs/elements.md"
REGIONS_PAGE = ROOT / "docs/regions.md"
SHARED_PAGES = {"clupload": "cuda", "cldownload": "cuda"}
# A range that ends like this is only its type's.
UNBOUNDED = ("4294967295", "18446744073709551615", "e+308")


def property_rows(page):
    """Yields the name, the default and the whole row for each property."""
    header = None
    for line in page.read_text().splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if not line.startswith("|"):
            header = None
        elif header is None:
            header = cells
        elif header[0] == "Property" and "Default" in header:
            names = re.findall("`(.+?)`", cells[0])
            defaults = cells[header.index("Default")].replace("`", "").split(", ")
            for index, name in enumerate(names):
                yield name, defaults[min(index, len(defaults) - 1)], line


def normalise(value):
    """Makes 2.0 equal 2, and 0x00000000 equal 0."""
    try:
        return int(value, 16) if value.startswith("0x") else float(value)
    except ValueError:
        return value


def check_row(facts, default, row, page):
    expected = facts.get("default", "read-only")
    if normalise(default) != normalise(expected):
        yield f"the default is {expected}, not {default}"

    limits = facts.get("range")
    if limits and not limits.endswith(UNBOUNDED):
        if not re.search(rf"(?<![-\d.]){re.escape(limits)}(?!\.?\d)", row):
            yield f"the row lacks the range {limits}"

    text = page.read_text() + COMMON_PAGE.read_text()
    for value in facts.get("values", "").split():
        nick = value.partition(":")[2]
        if not re.search(rf"[`+]{nick}[`+]", text):
            yield f"the page lacks the value {nick}"


def check_page(interface, element):
    page = ROOT / "docs" / f"{SHARED_PAGES.get(element, element)}.md"
    rows = [(page, *row) for row in property_rows(page)]
    rows += [(COMMON_PAGE, *row) for row in property_rows(COMMON_PAGE)]
    if f"{element}.region" in interface:
        own = {name for _, name, _, _ in rows}
        shared = property_rows(REGIONS_PAGE)
        rows += [(REGIONS_PAGE, *row) for row in shared if row[0] not in own]

    for source, name, default, row in rows:
        section = f"{element}.{name}"
        problems = (
            check_row(interface[section], default, row, source)
            if section in interface
            else ["there is no such property"]
        )
        yield from (f"{source.name}: {section}: {text}" for text in problems)

    listed = {f"{element}.{name}" for _, name, _, _ in rows}
    for section in interface.sections():
        if section.startswith(f"{element}.") and section not in listed:
            yield f"{page.name}: {section} has no row"


def check_tables():
    interface = configparser.ConfigParser()
    interface.read(DESCRIPTION)
    for section in interface.sections():
        if "." not in section:
            yield from check_page(interface, section)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("describe", help="the program built from describe.c")
    parser.add_argument("--update", action="store_true")
    arguments = parser.parse_args()

    built = subprocess.check_output([arguments.describe], text=True)
    if arguments.update:
        DESCRIPTION.write_text(built)
    promised = DESCRIPTION.read_text()
    problems = [
        *difflib.unified_diff(
            promised.splitlines(), built.splitlines(), "promised", "built", lineterm=""
        ),
        *check_tables(),
    ]
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
