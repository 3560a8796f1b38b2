#!/bin/sh
# Act on the list in dependencies.txt.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   dependencies.sh install            install it on Debian, or else print it
#   dependencies.sh check COMPILER...  name the first header that is missing

set -eu

rows ()
{
  grep '^[^#]' "$(dirname "$0")/dependencies.txt"
}

apt_get ()
{
  set -- env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Install those of the packages given that are absent.
install_packages ()
{
  for package; do
    shift
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null \
      | grep -q 'ok installed' || set -- "$@" "$package"
  done
  [ $# -gt 0 ] || return 0
  echo "Installing $*"
  apt_get update
  apt_get install --no-install-recommends "$@"
}

install_all ()
{
  if ! grep -qsx ID=debian /etc/os-release; then
    echo "Install these with your package manager (Debian's names follow):"
    rows | while read -r package _ description; do
      echo "  $description ($package)"
    done
    return
  fi
  # The name of one package depends on the compiler's version.
  install_packages gcc
  version=$(/usr/bin/gcc -dumpversion)
  # shellcheck disable=SC2046 # One word for each package.
  install_packages $(rows | sed "s/ .*//; s/VERSION/$version/")
}

check_headers ()
{
  if ! "$@" -E -x c /dev/null >/dev/null; then
    echo "cannot run the compiler '$1'; run 'make deps', or set CC" >&2
    exit 1
  fi
  rows | while read -r package header description; do
    if [ "$header" != - ] && ! printf '#if !__has_include (<%s>)\n#error\n#endif\n' \
      "$header" | "$@" -E -x c - >/dev/null 2>&1; then
      echo "<$header> is missing; run 'make deps', or install" \
        "$description ($package)" >&2
      exit 1
    fi
  done
}

action=$1
shift
case $action in
  install) install_all ;;
  check) check_headers "$@" ;;
  *) exit 2 ;;
esac
