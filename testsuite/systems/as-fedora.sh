#!/bin/sh
# Build the RPMs on Debian, with libiberty's headers as Fedora has them.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   as-fedora.sh TARBALL DIRECTORY
#
# Run it as root.

set -eu

# shellcheck disable=SC2016 # For the inner shell.
exec unshare --mount sh -euc '
  mount -t tmpfs none /usr/local/include
  for name in ansidecl.h demangle.h libiberty.h; do
    cp /usr/include/libiberty/$name /usr/local/include
  done
  mount -t tmpfs none /usr/include/libiberty
  rpmbuild --quiet --nodeps --define "_topdir $2" -tb "$1"
  rpm --query --package --queryformat "%{NEVRA}\n" "$2"/RPMS/*/*.rpm' \
  sh "$1" "$(realpath -m "$2")"
