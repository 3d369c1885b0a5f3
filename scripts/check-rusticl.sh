#!/usr/bin/env bash
# Runs the random pixel tests on Mesa's Rusticl, as a second kernel compiler.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

require_packages "${test_packages[@]}" mesa-opencl-icd libclc-15

build_tests "$build"

export OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe GST_CL_DEVICE=rusticl
export RANDOM_CASES=${RANDOM_CASES:-80}
export GST_PLUGIN_PATH_1_0=$build/gst GST_REGISTRY_1_0=$build/tests/registry.bin

# Compiling takes most of the time, so each element has a process of its own.
"$build/tests/filters/print-filters" | cut -d ' ' -f 1 |
  xargs -P "$(nproc)" -I {} env RANDOM_ELEMENT={} "$build/tests/pixels/random"
