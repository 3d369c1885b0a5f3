#!/usr/bin/env bash
# Runs the pixel suites on Intel's CPU runtime, as a third kernel compiler.
# Arguments are those of `./run.sh test`.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

prefix=$root/build-intel/environment

if ! compgen -G "$prefix/etc/OpenCL/vendors/*.icd" >/dev/null; then
  command -v micromamba >/dev/null || die "This check needs micromamba on PATH."
  micromamba create --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge intel-opencl-rt
fi

require_packages "${test_packages[@]}"
build_tests "$build" "$@"

export OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors GST_CL_DEVICE=intel
run_built_tests "$build" --suite pixels --logbase intel "$@"
