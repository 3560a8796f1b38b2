#!/bin/sh
# Act on the list in dependencies.txt.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   dependencies.sh list GOAL...       print what those goals of make need
#   dependencies.sh install GOAL...    install that with apt or dnf, or print it
#   dependencies.sh check COMPILER...  name the first part that is missing
#
# GCC_VERSION may name another of Debian's compilers than the default.

set -euf

# shellcheck source=/dev/null
case $(. "${OS_RELEASE:-/etc/os-release}" && echo "${ID-} ${ID_LIKE-}") in
  debian*) system=debian ;;
  *fedora* | *rhel*) system=fedora ;;
  *) system=other ;;
esac 2>/dev/null

# Print this system's package, the part to check and the description, for each
# row that the goals given need.
rows ()
{
  grep '^[^#]' "$(dirname "$0")/dependencies.txt" \
    | grep -E "^([^ ]+ +){3}([^ ]+,)?($(echo any "$@" | tr ' ' '|'))[ ,]" \
    | while read -r package fedora part _ description; do
      case $system:$package in
        fedora:*) package=$fedora ;;
        debian:*']') [ "${package#*!}" != "$(dpkg --print-architecture)]" ] \
                       || continue ;;
      esac
      [ "$package" = - ] || echo "${package%[[]*} $part $description"
    done
}

list_all ()
{
  rows "$@" | while read -r package _ description; do
    echo "  $description ($package)"
  done
}

packages ()
{
  rows "$@" | sed 's/ .*//'
}

# Print each of the alternatives in $1, as in A|B.
alternatives ()
{
  echo "$1" | tr '|' '\n'
}

as_root ()
{
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

apt_get ()
{
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o Dpkg::Use-Pty=0 -o DPkg::Lock::Timeout=300 "$@"
}

# shellcheck disable=SC2016 # For dpkg-query.
debian_has ()
{
  alternatives "$1" | xargs dpkg-query -W -f '${Status}\n' 2>/dev/null \
    | grep -q 'ok installed'
}

debian_install ()
{
  apt_get update
  for package; do
    shift
    known=$(alternatives "$package" | xargs apt-cache show 2>/dev/null \
              | sed -n 's/^Package: //p' | head -n 1)
    set -- "$@" "${known:-$package}"
  done
  apt_get install --no-install-recommends "$@"
}

fedora_has ()
{
  rpm --quiet --query --whatprovides "$1"
}

# RHEL lacks some tools that only a few tests need.  If it lacks a header,
# "make" says which.
fedora_install ()
{
  as_root dnf -q -y --setopt=install_weak_deps=False --setopt=strict=False \
    install "$@"
}

# Install those of the packages given that are absent.
install_packages ()
{
  for package; do
    shift
    "${system}_has" "$package" || set -- "$@" "$package"
  done
  [ $# -gt 0 ] || return 0
  echo "Installing $*"
  "${system}_install" "$@"
}

# shellcheck disable=SC2046 # One word for each package.
install_all ()
{
  case $system in
    debian)
      # The names of some packages depend on the compiler's version.
      install_packages gcc
      version=${GCC_VERSION:-$(/usr/bin/gcc -dumpversion)}
      install_packages $(packages "$@" | sed "s/VERSION/$version/") ;;
    fedora)
      install_packages diffutils findutils gawk $(packages "$@" | sort -u) ;;
    *)
      echo "Install these with your package manager (Debian's names follow):"
      list_all "$@" ;;
  esac
}

# Is $1 there?  It is a header for the compiler that follows, or a program.
have ()
{
  parts=$(alternatives "$1")
  shift
  for part in $parts; do
    case $part in
      -) ;;
      *.h) printf '#if !__has_include (<%s>)\n#error\n#endif\n' "$part" \
             | "$@" -E -x c - ;;
      *) command -v "$part" ;;
    esac >/dev/null 2>&1 && return
  done
}

check_all ()
{
  if ! have stdio.h "$@"; then
    echo "there is no working compiler '$1'; run 'make deps', or set CC" >&2
    exit 1
  fi
  rows | while read -r package wanted description; do
    if ! have "$wanted" "$@"; then
      echo "${wanted##*|} is missing; run 'make deps', or install" \
        "$description ($package)" >&2
      [ $system != fedora ] \
        || echo 'on RHEL, first enable the repositories CRB and EPEL' >&2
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
