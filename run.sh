#!/usr/bin/env bash
# Installs what is missing, builds, and runs the demo, tests or benchmark.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/scripts/common.sh"

usage() {
  cat <<'END'
Usage: ./run.sh COMMAND

  demo [FILE | URI | /dev/videoN]  Show the original beside the filters
  test [-DOPTION=VALUE] [ARGS]     Run the tests; ARGS go to `meson test`
  bench [ARGS]                     Run the benchmark; see `bench --help`
  score [SETTINGS]                 Compare cldenoise's pictures with FFmpeg's
  steadiness [SVG]                 Compare clstabilize with vid.stab
  package                          Build the Debian package
  check NAME                       Run a checker: lint, sanitizers, threads,
                                   oclgrind, rusticl, vendors, intel, install
                                   or conda

On Debian and Ubuntu, each command first installs the packages that it lacks.
END
}

run_demo() {
  local decoders=()
  (($# == 0)) || decoders=(gstreamer1.0-libav)
  require_packages "${build_packages[@]}" "${stock_packages[@]}" \
    gstreamer1.0-x fonts-dejavu-core "${decoders[@]}"
  require_driver
  configure "$build"
  meson compile -C "$build" gstopencl gst-cl-demo
  exec_with_plugin "$build/demo/gst-cl-demo" "$@"
}

run_tests() {
  require_packages "${test_packages[@]}"
  require_driver
  build_and_test "$build" "$@"
}

# The build speaks on stderr, so that the results can be piped.
run_benchmark() {
  {
    require_packages "${build_packages[@]}" "${stock_packages[@]}"
    require_driver
    configure "$build" -Dtests=enabled
    meson compile -C "$build"
  } >&2
  exec_with_plugin "$build/tests/bench/gst-cl-bench" "$@"
}

# run_score SCRIPT PACKAGE [ARGUMENT...]
run_score() {
  {
    require_packages "${build_packages[@]}" "${stock_packages[@]}" ffmpeg \
      opencv-doc "$2"
    require_driver
    configure "$build"
    meson compile -C "$build" gstopencl
  } >&2
  exec_with_plugin "$root/tests/bench/$1" "${@:3}"
}

exec_with_plugin() {
  GST_PLUGIN_PATH=$build/gst${GST_PLUGIN_PATH:+:$GST_PLUGIN_PATH} exec "$@"
}

run_checker() {
  local script=$root/scripts/check-${1-}.sh
  [[ -x $script ]] || refuse
  exec "$script" "${@:2}"
}

refuse() {
  usage >&2
  exit 2
}

case ${1-} in
  demo) run_demo "${@:2}" ;;
  test) run_tests "${@:2}" ;;
  bench) run_benchmark "${@:2}" ;;
  score) run_score denoise_score.py python3-numpy "${@:2}" ;;
  steadiness) run_score stabilize_score.py python3-opencv "${@:2}" ;;
  package) exec "$root/scripts/package.sh" ;;
  check) run_checker "${@:2}" ;;
  help | -h | --help) usage ;;
  *) refuse ;;
esac
