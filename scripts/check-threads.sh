#!/usr/bin/env bash
# Runs the stress test and the handlers' tests under ThreadSanitizer, on both
# paths of memory.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

folder=$root/build-threads
tests=$folder/tests/robustness

require_packages "${test_packages[@]}" pocl-opencl-icd
configure "$folder" -Dtests=enabled -Ddemo=disabled -Doptimization=1 \
  -Db_sanitize=thread -Db_lundef=false
ninja -C "$folder" gst/libgstopencl.so tests/robustness/{stress,handlers,libtsan-glib.so}

# Some other plugins misuse their locks as they load.
stock=$(pkg-config --variable=pluginsdir gstreamer-1.0)
mkdir -p "$folder/stock"
ln -sf "$stock"/libgst{coreelements,videotestsrc}.so "$folder/stock"

export GST_PLUGIN_SYSTEM_PATH_1_0=$folder/stock
export GST_PLUGIN_PATH_1_0=$folder/gst GST_REGISTRY_1_0=$folder/registry.bin
export GST_REGISTRY_FORK=no OCL_ICD_VENDORS=pocl.icd G_SLICE=always-malloc
# The libraries are not instrumented, so what they do through libc is left out.
export TSAN_OPTIONS=halt_on_error=1:ignore_interceptors_accesses=1:detect_deadlocks=0
export STRESS_SECONDS=${STRESS_SECONDS:-10}

# run_programs FORCE
run_programs() {
  local program
  # ThreadSanitizer needs its addresses where it expects them.
  for program in stress handlers; do
    GST_CL_FORCE=$1 setarch --addr-no-randomize env \
      LD_PRELOAD="$(cc -print-file-name=libtsan.so) $tests/libtsan-glib.so" "$tests/$program"
  done
}

run_programs cpu-kernels &
cpu=$!
run_programs gpu-kernels,discrete-memory,fences &
wait_for_all $cpu $!
