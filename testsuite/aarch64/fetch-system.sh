#!/bin/sh
# Unpack Debian's packages for AArch64, without changing this machine.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   fetch-system.sh DIRECTORY
#
# DIRECTORY gets a kernel, "guest" with what runs there, and "sysroot" with
# what afdo is built against.

set -eu

rm -rf "$1"
mkdir -p "$1/apt/lists/partial"
cd "$1"
: >apt/status

# Run the apt program $1 with lists and a cache of its own.
foreign ()
{
  program=$1
  shift
  "$program" -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
    -o Dir::State="$PWD/apt" -o Dir::State::status="$PWD/apt/status" \
    -o Dir::Cache="$PWD/apt" -o Debug::NoLocking=1 \
    -o APT::Sandbox::User="$(id -un)" "$@"
}

# Unpack in $1 the packages that follow, and all that they need.
unpack ()
{
  directory=$1
  shift
  mkdir -p apt/archives/partial
  foreign apt-get install --download-only --no-install-recommends "$@"
  for package in apt/archives/*.deb; do
    dpkg-deb --extract "$package" "$directory"
  done
}

foreign apt-get update
unpack guest busybox libcapstone4 libdw1 libjansson4 libprotobuf-c1 libzstd1 \
  libzydis4.0 lua5.4
rm -r guest/usr/share
unpack sysroot libcapstone-dev libdw-dev libiberty-dev libjansson-dev \
  libprotobuf-c-dev libstb-dev libzstd-dev libzydis-dev zlib1g-dev
find sysroot -lname '/*' | while read -r link; do
  ln -sfr "sysroot$(readlink "$link")" "$link"
done

kernel=$(foreign apt-cache show linux-image-cloud-arm64 \
           | sed -n 's/^Depends: \([^ ]*\).*/\1/p' | head -n 1)
foreign apt-get download "$kernel"
dpkg-deb --fsys-tarfile "$kernel"_*.deb \
  | tar -xO --wildcards '*/vmlinuz-*' >kernel.part
rm -r apt ./*.deb
mv kernel.part kernel
