#!/bin/bash
# Stand in for cc1, cc1plus, f951 or lto1, and give the real one the profile.
# SPDX-License-Identifier: GPL-3.0-or-later
#
# GCC's driver runs this when COMPILER_PATH names its directory.  The build
# never sees the added options, so it cannot save them in what it installs.
#
#   AFDO_PROFILE         the absolute path of the profile
#   AFDO_WORK_DIRECTORY  where to keep the options and the plugin's summaries

set -eu

# Succeed if a compilation with these arguments can use a profile.
wants_profile ()
{
  local argument level=-O0
  for argument; do
    case $argument in
      -O*) level=$argument ;;
      -E | -fauto-profile | -fauto-profile=* | -fbranch-probabilities \
        | -fprofile-use | -fprofile-use=* | -fprofile-generate* \
        | -fprofile-arcs | -ftest-coverage | -fcondition-coverage \
        | -fpath-coverage) return 1 ;;
    esac
  done
  [[ $level != -O[0g] ]]
}

# Write this compiler's options to the file $1.  The profile is put in the gcov
# form, of which each compilation reads only the part that it needs.
write_options ()
{
  local afdo=${0%/*}/../../../bin/afdo errors=$AFDO_WORK_DIRECTORY/errors
  mkdir -p "${1%/*}" "$AFDO_WORK_DIRECTORY/summaries"
  if ! { "$afdo" merge --gcc "$COLLECT_GCC" -o "$1.afdo" -- "$AFDO_PROFILE" \
           && "$afdo" flags --gcc "$COLLECT_GCC" --no-deps "$1.afdo"; } \
         >"$1.$$" 2>"$errors.$$"; then
    # A configure script hides what the compiler says, so keep a copy.
    tee "$errors" <"$errors.$$" >&2
    exit 1
  fi
  mv "$1.$$" "$1"
}

# Take this directory out of COMPILER_PATH, and keep the user's own.
hide_self ()
{
  local directory directories kept=
  IFS=: read -ra directories <<<"${COMPILER_PATH-}"
  for directory in "${directories[@]}"; do
    [[ $directory/${0##*/} -ef $0 ]] || kept+=${kept:+:}$directory
  done
  COMPILER_PATH=$kept
  [[ $kept ]] || unset COMPILER_PATH
}

hide_self
compiler=$("$COLLECT_GCC" -print-prog-name="${0##*/}")

if [[ ${AFDO_PROFILE-} ]] && wants_profile "$@"; then
  options=$AFDO_WORK_DIRECTORY/compilers${compiler%/*}/options
  [[ $options -nt $AFDO_PROFILE ]] || write_options "$options"
  set -- "$@" "@$options" \
    "-fplugin-arg-afdo-summary=$AFDO_WORK_DIRECTORY/summaries"
fi
exec "$compiler" "$@"
