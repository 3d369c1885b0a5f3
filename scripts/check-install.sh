#!/usr/bin/env bash
# Installs the last commit by each route, removes the sources, and compares
# what the filters then make with what the build tree's make.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# Shows what a command says only if it fails.
quietly() {
  "$@" >output.txt 2>&1 || die "$(cat output.txt)"
}

# run_chain OUTPUT LAUNCHER...
run_chain() {
  "${@:2}" videotestsrc num-buffers=3 ! video/x-raw,format=NV12,colorimetry=bt601 ! \
    "${filters[@]}" filesink location="$1"
}

# expect_chain ROUTE LAUNCHER...
expect_chain() {
  run_chain "$1.raw" "${@:2}"
  cmp expected.raw "$1.raw"
  echo "Install: $1 works"
}

# install_from SOURCES [OPTION...]: into ./prefix. Optimising only takes time.
install_from() {
  quietly meson setup "$1/build" "$1" --prefix="$PWD/prefix" --libdir=lib \
    --buildtype=plain "${@:2}"
  quietly meson install -C "$1/build"
  rm -rf "$1"
}

unpack_tarball() {
  mkdir -p "$1"
  tar -x -f gst-opencl-*.tar.gz -C "$1" --strip-components=1
}

require_packages "${build_packages[@]}" "${stock_packages[@]}" git
require_driver
configure "$build" -Dtests=enabled
meson compile -C "$build" gstopencl print-filters
mapfile -t filters < <("$build/tests/filters/print-filters" | sed 's/$/ !/' | xargs -n 1)
((${#filters[@]} > 0)) || die "There are no filters to run."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# An installed copy of the plugin must not stand in for the one under test.
mkdir stock
ln -s "$(pkg-config --variable=pluginsdir gstreamer-1.0)"/libgst{coreelements,videotestsrc}.so stock
export GST_PLUGIN_SYSTEM_PATH=$PWD/stock GST_REGISTRY=$PWD/registry.bin
unset "${!GST_PLUGIN_PATH@}" GST_PLUGIN_SYSTEM_PATH_1_0

run_chain expected.raw gst-launch-1.0 -q --gst-plugin-path="$build/gst"
[[ -s expected.raw ]] || die "The chain made no frames."

git -c advice.detachedHead=false clone -q "file://$root" clone
quietly meson setup clone/build-dist clone -Dtests=disabled
quietly meson dist -C clone/build-dist --no-tests --formats=gztar
mv clone/build-dist/meson-dist/*.tar.gz .
install_from clone -Dtests=disabled
for example in "$root"/docs/examples/*.cl; do
  cmp "$example" "prefix/share/gst-opencl/examples/${example##*/}"
done
expect_chain git gst-launch-1.0 -q --gst-plugin-path=prefix/lib/gstreamer-1.0
rm -r prefix

unpack_tarball tarball
install_from tarball -Dtests=disabled
expect_chain tarball gst-launch-1.0 -q --gst-plugin-path=prefix/lib/gstreamer-1.0
rm -r prefix

unpack_tarball tarball
cp -r tarball/tests/install application
install_from tarball -Dtests=disabled -Ddefault_library=static
cp -r application parent
install_from application --pkg-config-path="$PWD/prefix/lib/gstreamer-1.0/pkgconfig"
rm -r prefix/lib
expect_chain static prefix/bin/static-chain
rm -r prefix

unpack_tarball parent/subprojects/gst-opencl
install_from parent --force-fallback-for=gstopencl
expect_chain subproject prefix/bin/static-chain
