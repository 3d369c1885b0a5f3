#!/usr/bin/env bash
# Runs the tests on other versions of GStreamer than Debian's, with a newer
# PoCL and compiler, all from conda-forge. A first argument such as 1.24 picks
# one version. The others are those of `./run.sh test`.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

command -v micromamba >/dev/null || die "This check needs micromamba on PATH."

# Ubuntu 24.04 has 1.24. Before 1.28.3, 1.28 loses detections when it copies
# an analytics meta.
versions=(1.24 1.28.1)
if [[ ${1-} == 1.* ]]; then
  versions=("$1")
  shift
fi

test_on() (
  local folder=$root/build-conda/$1
  local prefix=$folder/environment
  local options=(--yes --quiet --prefix "$prefix" --override-channels
    --channel conda-forge)

  if [[ ! -f $prefix/lib/pkgconfig/gstreamer-analytics-1.0.pc ]]; then
    micromamba create "${options[@]}" "gstreamer=$1" "gst-plugins-base=$1" \
      "gst-plugins-good=$1" 'pocl-cpu>=7' ocl-icd opencl-headers c-compiler \
      meson pkg-config expat zlib
    # Its 1.24 wants a libsndfile that clashes with gst-plugins-good's. The
    # tests need only its libraries.
    micromamba install "${options[@]}" --no-deps "gst-plugins-bad=$1"
  fi

  # Activation scripts read unset variables.
  set +u
  eval "$(micromamba shell activate --shell bash --prefix "$prefix")"
  set -u

  export OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors
  gst-launch-1.0 --version
  build_and_test "$folder/build" -Danalytics=enabled "${@:2}"
)

for version in "${versions[@]}"; do
  test_on "$version" "$@"
done
