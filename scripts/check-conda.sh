#!/usr/bin/env bash
# Runs the tests on conda-forge's GStreamer, PoCL and compiler, which are newer
# than Debian's. Arguments are those of `./run.sh test`.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

command -v micromamba >/dev/null || die "This check needs micromamba on PATH."

prefix=$root/build-conda/environment

if [[ ! -f $prefix/lib/pkgconfig/gstreamer-analytics-1.0.pc ]]; then
  micromamba create --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge gstreamer=1.28 gst-plugins-base gst-plugins-good \
    gst-plugins-bad 'pocl-cpu>=7' ocl-icd opencl-headers c-compiler meson \
    pkg-config expat zlib
fi

# Activation scripts read unset variables.
set +u
eval "$(micromamba shell activate --shell bash --prefix "$prefix")"
set -u

export OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors
gst-launch-1.0 --version
build_and_test "$root/build-conda/build" -Danalytics=enabled "$@"
