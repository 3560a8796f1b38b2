#!/bin/sh
# Act on the list in dependencies.txt.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   dependencies.sh list GOAL...       print what those goals of make need
#   dependencies.sh install GOAL...    install that on Debian, or else print it
#   dependencies.sh check COMPILER...  name the first part that is missing

set -eu

# Print the rows that the goals given need.
rows ()
{
  grep '^[^#]' "$(dirname "$0")/dependencies.txt" \
    | grep -E "^([^ ]+ +){2}([^ ]+,)?($(echo any "$@" | tr ' ' '|'))[ ,]"
}

list_all ()
{
  rows "$@" | while read -r package _ _ description; do
    echo "  $description ($package)"
  done
}

apt_get ()
{
  set -- env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o Dpkg::Use-Pty=0 -o DPkg::Lock::Timeout=300 "$@"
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
    list_all "$@"
    return
  fi
  # The name of one package depends on the compiler's version.
  install_packages gcc
  version=$(/usr/bin/gcc -dumpversion)
  # shellcheck disable=SC2046 # One word for each package.
  install_packages $(rows "$@" | sed "s/ .*//; s/VERSION/$version/")
}

# Is $1 there?  It is a header for the compiler that follows, or a program.
have ()
{
  part=$1
  shift
  case $part in
    -) ;;
    *.h) printf '#if !__has_include (<%s>)\n#error\n#endif\n' "$part" \
           | "$@" -E -x c - ;;
    *) command -v "$part" ;;
  esac >/dev/null 2>&1
}

check_all ()
{
  if ! have stdio.h "$@"; then
    echo "there is no working compiler '$1'; run 'make deps', or set CC" >&2
    exit 1
  fi
  rows | while read -r package part _ description; do
    if ! have "$part" "$@"; then
      echo "$part is missing; run 'make deps', or install $description" \
        "($package)" >&2
      exit 1
    fi
  done
}

action=$1
shift
case $action in
  list) list_all "$@" ;;
  install) install_all "$@" ;;
  check) check_all "$@" ;;
  *) exit 2 ;;
esac
