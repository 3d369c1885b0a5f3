#!/usr/bin/env bash
# Runs every kernel in both shapes on oclgrind, which finds accesses out of
# bounds, data races and misuse of the API.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

folder=$build/oclgrind

# list_kernels OTHER_SHAPE: those in all files but the other shape's. A name
# follows its kind, in a definition or in the arguments of a macro.
list_kernels() {
  find "$root/kernels" -name '*.cl' ! -name "*-$1.cl" -exec \
    grep -Phoz '(?<!define )\b[A-Z]+_KERNEL,?\s+\K\w+(?= \(|[,)])' {} + |
    tr '\0' '\n' | sort -u
}

# simulate SHAPE FORCE SUITE
simulate() {
  local name=$folder/$1-$3${CK_RUN_CASE:+-$CK_RUN_CASE}
  local log=$name.log output=$name.txt

  # Each forked test would start the log anew. The optimiser makes intrinsics
  # that oclgrind lacks.
  CK_FORK=no GST_CL_FORCE=$2 GST_CL_DEVICE=oclgrind oclgrind --check-api \
    --data-races --num-threads 1 --log "$log" \
    --build-options '-cl-opt-disable -include tests/pixels/oclgrind.cl' \
    "$build/tests/pixels/$3" >"$output" ||
    die "$(head -n 60 "$log"; tail -n 5 "$output")"

  # Oclgrind exits with 0 whatever it finds.
  [[ -f $log && ! -s $log ]] || die "$(head -n 60 "$log")"
}

# check_shape SHAPE OTHER_SHAPE FORCE
check_shape() {
  local missed yuv

  CK_RUN_CASE=yuv simulate "$1" "$3" kernels &
  yuv=$!
  {
    CK_RUN_CASE=others simulate "$1" "$3" kernels
    GST_CHECKS='each_example_*' simulate "$1" "$3" shade
  } &
  wait_for_all $yuv $!

  missed=$(comm -23 <(list_kernels "$2") \
    <(sed -n 's/^Launched //p' "$folder/$1"-kernels-*.txt | sort -u))
  [[ -z $missed ]] ||
    die "Add an OWN_KERNEL example in tests/filters/ for these $1 kernels: $missed"
  echo "Oclgrind: $(list_kernels "$2" | wc -l) $1 kernels ran without a fault"
}

require_packages "${build_packages[@]}" oclgrind
configure "$build" -Dtests=enabled
ninja -C "$build" gst/libgstopencl.so tests/pixels/kernels tests/pixels/shade
rm -rf "$folder"
mkdir "$folder"
cd "$root"
export GST_PLUGIN_PATH_1_0=$build/gst GST_PLUGIN_SYSTEM_PATH_1_0=
export GST_REGISTRY_1_0=$folder/registry.bin
# A cached binary has lost the build options and the line numbers.
export GST_CL_CACHE=0

check_shape cpu gpu cpu-kernels &
cpu=$!
check_shape gpu cpu gpu-kernels,discrete-memory &
wait_for_all $cpu $!
