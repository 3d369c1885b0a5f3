#!/usr/bin/env bash
# Checks the style of all C, shell and Python, and analyses it.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# each COMMAND... -- PATTERN...: runs COMMAND on the files that match.
each() {
  local command=()
  while [[ $1 != -- ]]; do
    command+=("$1")
    shift
  done
  git ls-files -z --cached --others --exclude-standard "$@" |
    xargs -0 -r -n 1 -P "$(nproc)" "${command[@]}"
}

lint_format() {
  each clang-format --dry-run --Werror -- '*.c' '*.h'
}

# The flags of a file that Meson does not build are guessed from its neighbours.
# The NPP peer is left out, because it needs CUDA's headers.
lint_tidy() {
  configure "$build" -Dtests=enabled >/dev/null &&
    ninja -C "$build" build.ninja >/dev/null &&
    each clang-tidy --quiet -p "$build" -- '*.c' ':!*/npp-peer.c' 2>&1 |
    sed '/^[0-9]* warnings* generated\.$/d'
}

# Each kernel file names what it uses, and so compiles alone.
lint_kernels() {
  local check=(clang-15 -x cl -cl-std=CL1.2 -fsyntax-only -w)

  each "${check[@]}" -DCPU_SHAPE=1 -- 'kernels/*-cpu.cl' &&
    each "${check[@]}" -- 'kernels/*.cl' ':!*-cpu.cl'
}

# tsort fails on a circle among the files that use each other's symbols. The
# parts of the base class may all ask it for its type, its data and its log.
lint_circles() {
  configure "$build" -Dtests=enabled >/dev/null &&
    ninja -C "$build" gst/libgstopencl.so >/dev/null &&
    ninja -C "$build" -t query gst/libgstopencl.so | grep -o '[^ ]*\.c\.o$' |
    (cd "$build" && xargs nm --portability --print-file-name --extern-only) |
      awk '$2 ~ /^gst_cl_filter_(get_type|get_private|debug)$/ { next }
        $3 == "U" { users[$2] = users[$2] " " $1; next }
        { owner[$2] = $1 }
        END {
          for (name in owner)
            for (i = split(users[name], list); i > 0; i--)
              print list[i], owner[name]
        }' | tsort >/dev/null
}

lint_shell() {
  each shellcheck --external-sources -- '*.sh' '*/run'
}

lint_python() {
  each flake8 --max-line-length 88 -- '*.py'
}

lint_types() {
  each mypy --strict --ignore-missing-imports --allow-subclassing-any \
    --cache-dir /dev/null -- '*.py' ':!tests/'
}

require_packages "${build_packages[@]}" git clang-format clang-tidy clang-15 \
  libclang-rt-dev shellcheck flake8 mypy
cd "$root"
(($# > 0)) || set -- format tidy kernels circles shell python types

failed=()
for name; do
  echo "Lint: $name"
  "lint_$name" || failed+=("$name")
done
((${#failed[@]} == 0)) || die "Lint failed: ${failed[*]}"
