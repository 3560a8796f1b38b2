#!/bin/sh
# Run a command on a copy of the sources, in a minimal Debian of its own.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   in-debian.sh RELEASE ROOT COMMAND
#
# Run it as root, at the top of a checkout.  ROOT is made if it does not exist,
# and keeps its packages and build/ for the next run.

set -eu

release=$1 root=$(realpath -m "$2") command=$3
sources=/src/gcc-afdo

if [ "$(id -u)" -ne 0 ]; then
  echo "$0: only root can install and enter another system" >&2
  exit 1
fi

if [ ! -e "$root" ]; then
  mkdir -p "$root.part"
  mmdebstrap --quiet --mode=root --variant=minbase --include=make "$release" \
    "$root.part"
  # Packages must start no services.
  printf '#!/bin/sh\nexit 101\n' >"$root.part/usr/sbin/policy-rc.d"
  chmod +x "$root.part/usr/sbin/policy-rc.d"
  mkdir -p "$root.part$sources"
  mv "$root.part" "$root"
elif [ ! -d "$root$sources" ]; then
  echo "$root: not a root that this script made; name another" >&2
  exit 1
fi

find "$root$sources" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
git ls-files -z --cached --others --exclude-standard \
  | tar -c --null -T - --ignore-failed-read | tar -x -C "$root$sources"
cp /etc/hosts /etc/resolv.conf "$root/etc"

# The mounts end with the namespace.  Unlike chroot, pivot_root leaves the tests
# free to make namespaces of their own.
# shellcheck disable=SC2016 # For the inner shell.
exec unshare --mount sh -euc '
  mount --bind "$1" "$1"
  cd "$1"
  for folder in dev proc sys; do mount --rbind "/$folder" "$folder"; done
  pivot_root . mnt
  cd "$2"
  umount --lazy /mnt
  exec env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin sh -c "$3"' \
  sh "$root" "$sources" "$command"
