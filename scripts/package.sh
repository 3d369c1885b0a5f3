#!/usr/bin/env bash
# Builds the Debian package into build-package/ and checks it with lintian.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

require_packages "${build_packages[@]}" build-essential debhelper lintian

# dpkg-buildpackage litters the sources and writes beside them: give it a copy.
folder=$root/build-package
rm -rf "$folder"
copy_sources "$folder/source"
(cd "$folder/source" && dpkg-buildpackage --build=binary --no-sign)
rm -rf "$folder/source"
lintian --fail-on error "$folder"/*.changes

echo "Install it with: sudo apt-get install" "$folder"/gstreamer1.0-opencl_*.deb
