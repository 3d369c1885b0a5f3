#!/usr/bin/env bash
# Runs the C suites under AddressSanitizer, UndefinedBehaviorSanitizer and
# LeakSanitizer. Arguments are those of `./run.sh test`.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

folder=$root/build-sanitizers

require_packages "${test_packages[@]}" pocl-opencl-icd
build_tests "$folder" -Ddemo=disabled -Doptimization=1 \
  -Db_sanitize=address,undefined -Db_lundef=false "$@"

# GStreamer's plugin scanner cannot load an instrumented plugin on its own.
GST_PLUGIN_PATH_1_0=$folder/gst GST_REGISTRY_1_0=$folder/tests/registry.bin \
  LD_PRELOAD=$(cc -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 \
  gst-inspect-1.0 opencl >/dev/null

# Other drivers have leaks of their own.
export OCL_ICD_VENDORS=pocl.icd G_SLICE=always-malloc G_DEBUG=gc-friendly
export LSAN_OPTIONS=suppressions=$root/tests/lsan.supp:print_suppressions=0:${LSAN_OPTIONS-}
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
export RANDOM_CASES=${RANDOM_CASES:-30}

# Python drives the suites that are left out, and it is not instrumented.
run_built_tests "$folder" --no-suite bench --no-suite docs --no-suite ffmpeg \
  --no-suite opencv "$@"
