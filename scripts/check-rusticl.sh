#!/usr/bin/env bash
# Runs the random pixel tests on Mesa's Rusticl, as a second kernel compiler.
# Only the GPU's shape runs: llvmpipe cuts a work-item short after 65535 turns
# of its loops, and the CPU's shape gives one work-item many rows.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

require_packages "${test_packages[@]}" mesa-opencl-icd libclc-15

export OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe GST_CL_DEVICE=rusticl
build_and_test "$build" --logbase rusticl random-gpu-kernels
