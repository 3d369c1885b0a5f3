#!/usr/bin/env python3
# Compiles the GPU's kernels for Intel and AMD GPUs, and judges what they need.
# `./run.sh check vendors` sets up the compilers and runs this.
# SPDX-License-Identifier: LGPL-2.1-or-later

import argparse
import concurrent.futures
import functools
import hashlib
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

ROOT = pathlib.Path(__file__).resolve().parents[1]
KERNELS = ROOT / "kernels"
DATA = ROOT / "tests/vendors"
CLANG = "clang-15"
MAX_LOCAL_BYTES = 16384

# GstClSampleType's step and bytes, by a format that has them.
SAMPLE_TYPES = {
    "GRAY8": (1, 1),
    "NV12": (2, 1),
    "RGB": (3, 1),
    "RGBA": (4, 1),
    "GRAY16": (1, 2),
    "P010": (2, 2),
    "RGBA64": (4, 2),
}

# A compile takes seconds, so each vendor's GPUs share out the sizes of pixel.
GPUS = {
    "tgllp": ("GRAY8", "RGBA"),
    "skl": ("NV12", "RGBA64"),
    "dg2-g10": ("RGB", "GRAY16"),
    "gfx90c": ("GRAY8", "RGBA"),
    "gfx803": ("RGB", "P010"),
    "gfx1030": ("NV12", "RGBA64"),
}


class Usage(NamedTuple):
    kernel: str
    local_bytes: int
    scratch_bytes: int
    note: str


class Build(NamedTuple):
    program: str
    gpu: str
    sample_type: str

    def is_amd(self) -> bool:
        return self.gpu.startswith("gfx")

    def is_possible(self) -> bool:
        """Only planes of one lane or four have alpha."""
        step = SAMPLE_TYPES[self.sample_type][0]
        return step in (1, 4) or not self.program.endswith("-alpha")

    def text(self) -> str:
        """A program that needs a user's function finds one in tests/vendors/."""
        user = DATA / f"{self.program}.cl"
        step = 1 if user.exists() else SAMPLE_TYPES[self.sample_type][0]
        own = run(os.environ["PRINT_PROGRAM"], self.program, "gpu", str(step))
        return own + (f'#include "{user}"\n' if user.exists() else "")

    def options(self) -> list[str]:
        """Those that the plugin gives a GPU's driver."""
        step, size = SAMPLE_TYPES[self.sample_type]
        return (
            f"-cl-std=CL1.2 -w -cl-denorms-are-zero -DSTEP={step} "
            f"-DSAMPLE_BYTES={size} -DCPU_SHAPE=0 -DGROUP_ROWS=4 -DNVIDIA_GENERATION=0"
        ).split()

    def clang(self) -> list[str]:
        target = ["amdgcn-amd-amdhsa", f"-mcpu={self.gpu}"]
        target = target if self.is_amd() else ["spir64"]
        return [CLANG, "-x", "cl", *self.options(), "-target", *target]


def run(*command: str | pathlib.Path, folder: str | None = None) -> str:
    return subprocess.check_output(
        command, cwd=folder, stderr=subprocess.STDOUT, text=True
    )


@functools.cache
def find_programs() -> dict[str, pathlib.Path]:
    """A program is a file that no other includes, or that the plugin names."""
    host = "".join(path.read_text() for path in ROOT.glob("gst/**/*.c"))
    files = sorted(KERNELS.glob("*/*.cl"))
    included = {
        (path.parent / name).resolve()
        for path in files
        for name in re.findall('^#include "(.+)"', path.read_text(), re.MULTILINE)
    }
    programs = {}
    for path in files:
        name = f"{path.parent.name}/{path.stem.removesuffix('-gpu')}"
        shaped = KERNELS / f"{name}-gpu.cl"
        if name.endswith("-cpu") or (shaped.exists() and path != shaped):
            continue
        if path not in included or f'"{name}"' in host:
            programs[name] = path
    return programs


def read_field(name: str, text: str) -> int:
    found = re.search(rf"\b{name}: +(\d+)", text)
    return int(found[1]) if found else 0


def compile_for_intel(build: Build, folder: str) -> Iterator[Usage]:
    command = f"ocloc compile -q -file main.cl -device {build.gpu} --format zebin"
    run(
        *command.split(),
        *("-output", "binary", "-output_no_suffix"),
        *("-options", " ".join(build.options())),
        folder=folder,
    )
    binary = pathlib.Path(folder, "binary").read_bytes().decode("latin-1")
    # The section .ze_info is YAML.
    kernels = re.search(r"^kernels:\n((?: .*\n)+)", binary, re.MULTILINE)
    for text in re.split("(?m)^  - name: +", kernels[1] if kernels else "")[1:]:
        buffers = text.partition("per_thread_memory_buffers:")[2]
        yield Usage(
            text.split()[0],
            read_field("slm_size", text),
            read_field("size", buffers),
            f"SIMD{read_field('simd_size', text)}",
        )


def compile_for_amd(build: Build, folder: str) -> Iterator[Usage]:
    libraries = f"--rocm-device-lib-path={os.environ['ROCM_DEVICE_LIBS']}"
    assembly = run(
        *build.clang(), libraries, "-O3", "-S", "-o", "-", "main.cl", folder=folder
    )
    for text in assembly.partition("amdhsa.kernels:")[2].split("\n  - .")[1:]:
        yield Usage(
            re.findall(r"\.symbol: +(\w+)", text)[0],
            read_field("group_segment_fixed_size", text),
            read_field("private_segment_fixed_size", text),
            f"{read_field('vgpr_count', text)} registers",
        )


def measure(build: Build, cache: pathlib.Path) -> list[Usage]:
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "main.cl").write_text(build.text())
        preprocess = "-cl-no-stdinc -nogpulib -E -P main.cl".split()
        text = run(*build.clang(), *preprocess, folder=folder)
        key = repr((build.gpu, build.options(), text.split(), describe_tools()))
        known = cache / hashlib.sha256(key.encode()).hexdigest()
        if known.exists():
            return [Usage(*row) for row in json.loads(known.read_text())]

        compiler = compile_for_amd if build.is_amd() else compile_for_intel
        usages = list(compiler(build, folder))

    with tempfile.NamedTemporaryFile("w", dir=cache, delete=False) as partial:
        json.dump(usages, partial)
    os.replace(partial.name, known)
    return usages


@functools.cache
def describe_tools() -> str:
    return os.environ["VENDOR_VERSIONS"] + pathlib.Path(__file__).read_text()


def judge(build: Build, cache: pathlib.Path) -> Iterator[tuple[bool, str]]:
    """Yields whether each finding is a fault, and its text."""
    where = " ".join(build)
    may_spill = (DATA / "may-spill.txt").read_text().splitlines()
    try:
        usages = measure(build, cache)
    except subprocess.CalledProcessError as error:
        yield True, f"{where}: does not compile\n{error.output}"
        return

    if not usages:
        yield True, f"{where}: has no kernel"
    for kernel, local, scratch, note in usages:
        spills = scratch > 0 and f"{build.program} {kernel}" not in may_spill
        yield (
            spills or local > MAX_LOCAL_BYTES,
            f"{where}: {kernel}: {local} bytes local, {scratch} scratch, {note}",
        )


def list_builds(names: list[str]) -> list[Build]:
    """Each name is a folder or a program, a GPU, or a sample type."""
    gpus = [name for name in names if name in GPUS]
    types = [name for name in names if name in SAMPLE_TYPES]
    if not types and os.environ.get("TEST_FORMATS") == "all":
        types = list(SAMPLE_TYPES)

    programs = []
    for name in sorted(set(names) - {*gpus, *types}):
        found = [it for it in find_programs() if f"{it}/".startswith(f"{name}/")]
        if not found:
            choices = " ".join([*find_programs(), *GPUS, *SAMPLE_TYPES])
            sys.exit(f"{name} is none of these, nor a folder of them: {choices}")
        programs += found

    builds = [
        Build(program, gpu, sample_type)
        for program in programs or find_programs()
        for gpu in gpus or GPUS
        for sample_type in types or GPUS[gpu]
    ]
    # The plugin builds these programs for sheets alone.
    on_sheets = [it for it in builds if it.program.startswith(("denoise/", "motion/"))]
    sheets = {it._replace(sample_type="GRAY16") for it in on_sheets}
    others = [it for it in builds if it not in on_sheets and it.is_possible()]
    return others + sorted(sheets)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run.sh check vendors")
    parser.add_argument("names", nargs="*", help=list_builds.__doc__)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("-v", "--verbose", action="store_true", help="list all")
    parser.add_argument("--cache", type=pathlib.Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)

    builds = list_builds(arguments.names)
    faults = 0
    with concurrent.futures.ThreadPoolExecutor(arguments.jobs) as pool:
        for findings in pool.map(lambda it: [*judge(it, arguments.cache)], builds):
            for is_fault, text in findings:
                faults += is_fault
                if is_fault or arguments.verbose:
                    print("FAULT" if is_fault else "ok   ", text, flush=True)

    print(f"Vendors: {len(builds)} builds, {faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
