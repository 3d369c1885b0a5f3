#!/usr/bin/env bash
# Compiles the GPU's kernels for Intel and AMD GPUs, and starts every filter on
# Intel's GPU driver. Neither needs the hardware. Arguments narrow the first
# part and leave out the second; `driver` alone runs only the second.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

folder=$root/build-vendors
intel=$folder/intel

# Installing it would add a driver to the system, so it is only unpacked, with
# whatever it needs that the system lacks.
unpack_intel_driver() {
  local partial=$intel.partial package packages

  rm -rf "$partial"
  mkdir -p "$partial"
  mapfile -t packages < <(apt-get --simulate --reinstall --no-install-recommends \
    install intel-opencl-icd | awk '/^Inst / { print $2 }')
  ((${#packages[@]} > 0)) ||
    die "apt cannot find intel-opencl-icd. Run apt-get update, on x86-64."
  (cd "$partial" && apt-get -qq download "${packages[@]}")
  for package in "$partial"/*.deb; do
    dpkg-deb --extract "$package" "$partial"
  done
  mv "$partial" "$intel"
}

with_intel_driver() {
  LD_LIBRARY_PATH=$intel/usr/lib/x86_64-linux-gnu PATH=$intel/usr/bin:$PATH "$@"
}

compile_kernels() {
  ROCM_DEVICE_LIBS=$(dirname "$(dpkg-query -L rocm-device-libs | grep /ocml.bc)")
  VENDOR_VERSIONS=$(dpkg-query -W clang-15 rocm-device-libs && ls "$intel")
  PRINT_PROGRAM=$build/tests/vendors/print-program
  export ROCM_DEVICE_LIBS VENDOR_VERSIONS PRINT_PROGRAM
  ninja -C "$build" tests/vendors/print-program
  with_intel_driver "$root/scripts/vendors.py" --cache "$folder/results" "$@"
}

# The driver builds and enqueues, and so checks every call. No kernel runs.
start_on_intel_driver() {
  local chain

  require_packages "${stock_packages[@]}"
  ninja -C "$build" gst/libgstopencl.so tests/filters/print-filters
  chain=$("$build/tests/filters/print-filters" | sed 's/$/ !/')

  # shellcheck disable=SC2086
  with_intel_driver env NEOReadDebugKeys=1 SetCommandStreamReceiver=1 \
    ProductFamilyOverride=tgllp AUBDumpCaptureFileName=/dev/null UseAubStream=0 \
    OCL_ICD_VENDORS="$(find "$intel" -name libigdrcl.so)" GST_CL_DEVICE=gpu \
    GST_PLUGIN_PATH_1_0="$build/gst" GST_REGISTRY_1_0="$folder/registry.bin" \
    timeout 600 gst-launch-1.0 --quiet videotestsrc num-buffers=10 ! \
    video/x-raw,format=NV12,colorimetry=bt601 ! $chain \
    videoconvert ! video/x-raw,format=RGB ! fakesink
  echo "Vendors: the chain started on Intel's GPU driver"
}

command -v apt-get >/dev/null || die "This check needs Debian's packages."
require_packages "${build_packages[@]}" python3 clang-15 rocm-device-libs
configure "$build" -Dtests=enabled >/dev/null
[[ -d $intel ]] || unpack_intel_driver

case $* in
  '')
    start_on_intel_driver
    compile_kernels
    ;;
  driver) start_on_intel_driver ;;
  *) compile_kernels "$@" ;;
esac
