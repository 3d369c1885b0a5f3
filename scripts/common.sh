# What every script needs: the folders, the packages and a configured build.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

build_packages=(gcc libc6-dev meson ninja-build pkg-config libgstreamer1.0-dev
  libgstreamer-plugins-base1.0-dev ocl-icd-opencl-dev)
stock_packages=(gstreamer1.0-tools gstreamer1.0-plugins-base
  gstreamer1.0-plugins-good)
test_packages=("${build_packages[@]}" "${stock_packages[@]}" locales
  libgstreamer-plugins-bad1.0-0 python3-gi python3-numpy gir1.2-gstreamer-1.0)

die() {
  echo "$*" >&2
  exit 1
}

# wait_for_all PID...: fails if any of them does, but only once all have ended.
wait_for_all() {
  local job status=0
  for job; do
    wait "$job" || status=1
  done
  return $status
}

is_installed() {
  [[ $(dpkg-query -W -f '<${db:Status-Status}>' "$1" 2>/dev/null) == *'<installed>'* ]]
}

require_packages() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)

  if ! command -v apt-get >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages: $*"
    return
  fi
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID == 0)); then
    echo "Installing the missing packages: ${missing[*]}"
  elif command -v sudo >/dev/null; then
    echo "Installing the missing packages through sudo: ${missing[*]}"
    as_root=(sudo "${as_root[@]}")
  else
    die "Packages are missing. As root, run: apt-get install ${missing[*]}"
  fi
  # One unreachable source need not be the one that has our packages.
  "${as_root[@]}" apt-get -qq update || true
  "${as_root[@]}" apt-get -q -y -o DPkg::Lock::Timeout=600 \
    install --no-install-recommends "${missing[@]}"
}

# A driver can be installed and still have no device, as Mesa's often is.
require_driver() {
  require_packages clinfo
  if ! command -v clinfo >/dev/null; then
    echo "It also needs your GPU's OpenCL driver, or PoCL for the CPU."
  elif [[ $(clinfo --list 2>/dev/null) != *'Device #'* ]]; then
    echo "No OpenCL device was found. PoCL runs the filters on the CPU."
    require_packages pocl-opencl-icd
  fi
}

# configure FOLDER [-DOPTION=VALUE...]
configure() {
  if [[ ! -f $1/build.ninja ]]; then
    meson setup "$1" "$root" "${@:2}"
  elif (($# > 1)); then
    meson configure "$@"
  fi
}

# These two take FOLDER [ARGUMENT...]. An argument -DOPTION=VALUE is for the
# build, and any other is for `meson test`.
build_tests() {
  local argument options=(-Dtests=enabled)
  for argument in "${@:2}"; do
    [[ $argument != -D* ]] || options+=("$argument")
  done
  configure "$1" "${options[@]}"
  meson compile -C "$1"
}

run_built_tests() {
  local argument arguments=()
  for argument in "${@:2}"; do
    [[ $argument == -D* ]] || arguments+=("$argument")
  done
  # Many tests spend part of their time waiting.
  MESON_TESTTHREADS=${MESON_TESTTHREADS:-$(($(nproc) + 1))} \
    meson test -C "$1" --no-rebuild --print-errorlogs "${arguments[@]}"
}

build_and_test() {
  build_tests "$@"
  run_built_tests "$@"
}

# Copies the sources, with any uncommitted changes, into the new FOLDER.
copy_sources() {
  mkdir -p "$1"
  tar -C "$root" -c --exclude=./.git --exclude='./build*' . | tar -C "$1" -x
}
