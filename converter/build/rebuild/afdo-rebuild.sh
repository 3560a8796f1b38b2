#!/bin/bash
# Build a distribution's package with a profile, and check the result.
# SPDX-License-Identifier: GPL-3.0-or-later
#
# rebuild.c runs this with a scratch directory before the arguments.

set -euo pipefail

work=$1
shift
prefix=${0%/lib/afdo/rebuild/*}
afdo=$prefix/bin/afdo

# What a build leaves behind if it saves its options or its environment.
leak='-fplugin=[^ ]*afdo|-fauto-profile=|AFDO_PROFILE|lib/afdo/rebuild'

usage ()
{
  cat <<'END'
Usage: afdo-rebuild PROFILE [COMMAND...]
  or:  afdo-rebuild --check PACKAGE...
Build an unmodified source package with a profile.  Run it in the unpacked
source.  COMMAND is 'dpkg-buildpackage --build=binary --no-sign' by default.

Each optimizing run of GCC gets the plugin and PROFILE, and the flags that the
build sees do not change.  Afterwards, the share of the profile that matched is
printed, and any Debian packages that were built are checked.

Options:
      --check                Only check that no file in each PACKAGE, a .deb or
                             a directory, names the plugin or the profile
  -?, --help                 Give this help list
  -V, --version              Print program version

The exit status is that of COMMAND if it fails, 1 if the profile was not used
or a check fails, and 2 for bad usage.
END
}

note ()
{
  printf 'afdo-rebuild: %s\n' "$*" >&2
}

fail ()
{
  note "$@"
  exit 1
}

bad_usage ()
{
  note "$1; see 'afdo-rebuild --help'"
  exit 2
}

# Print the files below the directory $1 that name the plugin or the profile.
# Documentation may speak of them.
find_leaks ()
(
  cd -- "$1"
  export LC_ALL=C
  find . -regex '\./usr/share/\(doc\|info\|man\)' -prune -o -type f \
    \( -name '*.gz' -exec zgrep -lE -e "$leak" {} + \
       -o -exec grep -lE -e "$leak" {} + \) | sort || true
)

check_packages ()
{
  local package root file leaks=0
  for package; do
    root=$package
    if [[ ! -d $package ]]; then
      root=$(mktemp -d -p "$work")
      dpkg-deb --extract -- "$package" "$root" \
        || fail "$package: cannot unpack it; give a .deb or a directory"
    fi
    file=$(find "$(realpath -- "$root")" ! -type l ! -readable -print -quit)
    [[ ! $file ]] || fail "$file: cannot read it, so cannot check it"
    while IFS= read -r file; do
      note "$package: ${file#.} names the plugin or the profile"
      leaks=$((leaks + 1))
    done < <(find_leaks "$root")
  done
  ((leaks == 0)) \
    || fail "the build saved its options or its environment; keep afdo's" \
            "options out of its flags, and remove any such record from it"
  note "no file names the plugin or the profile; packages checked: $#"
}

check_built_packages ()
{
  local file packages=()
  if [[ debian/files -nt $work/start ]]; then
    while read -r file _; do
      [[ $file != *deb ]] || packages+=("../$file")
    done <debian/files
  fi
  if ((${#packages[@]} > 0)); then
    check_packages "${packages[@]}"
  else
    note "no Debian package was built here; check the result with --check"
  fi
}

# Run the command that follows the profile $1.
build ()
{
  local profile status=0
  profile=$(realpath -- "$1")
  shift
  # ccache cannot see the options, and would return objects made without them.
  AFDO_PROFILE=$profile AFDO_WORK_DIRECTORY=$work CCACHE_DISABLE=1 \
    COMPILER_PATH=$prefix/lib/afdo/rebuild${COMPILER_PATH:+:$COMPILER_PATH} \
    "$@" || status=$?
  if [[ -e $work/errors ]]; then
    cat "$work/errors" >&2
    note "a compiler of this build could not be given the profile"
    exit $((status ? status : 1))
  elif ((status != 0)); then
    note "$1 failed with status $status"
    exit $status
  fi
}

report_matching ()
{
  [[ -d $work/summaries ]] \
    || fail "the build made no optimizing run of the system's GCC, so the" \
            "profile was not used; start from a clean tree, with -O2"
  # The profile may be of a whole system.
  "$afdo" check --partial --top=5 --threshold=1 "$work/summaries" \
    || fail "$1 does not fit this source; record a binary of this package"
}

rebuild ()
{
  local profile=$1
  shift
  [[ ${1-} != -- ]] || shift
  if (($# == 0)); then
    [[ -e debian/rules ]] \
      || fail "there is no debian/rules here; go to the unpacked source" \
              "package, or give a build command"
    set -- dpkg-buildpackage --build=binary --no-sign
  fi
  # Refuse a bad profile before the build cleans anything.
  "$afdo" show -- "$profile" >/dev/null
  touch "$work/start"
  build "$profile" "$@"
  report_matching "$profile"
  check_built_packages
}

case ${1-} in
  '-?' | --help) usage ;;
  -V | --version) "$afdo" --version ;;
  --check)
    (($# > 1)) || bad_usage "give the packages to check"
    check_packages "${@:2}"
    ;;
  '') bad_usage "give a profile" ;;
  -*) bad_usage "unknown option $1" ;;
  *) rebuild "$@" ;;
esac
