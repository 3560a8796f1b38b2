#!/bin/bash
# Stand in for cc1, cc1plus, f951 or lto1, and give the real one more options.
# SPDX-License-Identifier: GPL-3.0-or-later
#
# GCC's driver runs this when COMPILER_PATH names its directory.  The build
# never sees the added options, so it cannot save them in what it installs.
#
#   AFDO_PROFILE         the absolute path of the profile
#   AFDO_WORK_DIRECTORY  where to keep the options and the plugin's summaries
#
# "afdo optimize" names no profile, but puts files in that directory; see
# build/build.c.  It has this stand in for collect2 as well.

set -eu

work=${AFDO_WORK_DIRECTORY-}

# Succeed if a compilation with these arguments can use a profile.
wants_profile ()
{
  local argument
  for argument; do
    case $argument in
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
  local afdo=${0%/*}/../../../bin/afdo said
  mkdir -p "${1%/*}" "$work/summaries"
  if ! said=$({ "$afdo" merge --gcc "$COLLECT_GCC" -o "$1.afdo" -- "$AFDO_PROFILE" \
                  && "$afdo" flags --gcc "$COLLECT_GCC" --no-deps "$1.afdo" \
                       >"$1.$$"; } 2>&1); then
    rm -f "$1.$$"
    # A configure script hides what the compiler says, so keep a copy.
    printf '%s\n' "$said" | tee "$work/errors" >&2
    exit 1
  fi
  mv "$1.$$" "$1"
}

# Log the source among these arguments and where its headers are looked for,
# unless it is only being preprocessed.
log_source ()
{
  local argument previous='' searched=()
  [[ " $* " != *" -E "* || " $* " = *" -fpch-preprocess "* ]] || return 0
  for argument; do
    if [[ $previous != -dumpbase* && $argument != -*
          && ${argument,,} =~ \.(c|cc|cp|cpp|cxx|c\+\+|f|for|f9[05]|f0[38])$ ]]
    then
      [[ $argument = /* ]] || argument=$PWD/$argument
      # One write, so that parallel jobs do not mix their entries.
      printf '%s\0' "$(type -P "$COLLECT_GCC")" "$options" "$argument" "$level" \
        >>"$work/compilations"
    elif [[ $previous = -@(I|iquote|isystem|idirafter|include) ]]; then
      [[ $argument = /* ]] || argument=$PWD/$argument
      searched+=("$argument")
    fi
    previous=$argument
  done
  ((${#searched[@]} == 0)) || printf '%s\0' "${searched[@]}" >>"$work/searched"
}

# Run the linker with these arguments, less those that strip.
link_unstripped ()
{
  local argument arguments=() strip='-s|-S|--strip-all|--strip-debug'
  for argument; do
    if [[ $argument = @* && -f ${argument#@} ]]; then
      arguments+=("@$(mktemp -p "$work")")
      sed -E "/^($strip)\$/d" <"${argument#@}" >"${arguments[-1]#@}"
    elif [[ ! $argument =~ ^($strip)$ ]]; then
      arguments+=("$argument")
    fi
  done
  # After -g0, lto-wrapper would leave out what lto1 refers to.
  COLLECT_GCC_OPTIONS+=" '-g'" exec "$real" "${arguments[@]}"
}

# Print the program that the driver would have run without this directory.
find_real_program ()
{
  local directory directories kept=
  IFS=: read -ra directories <<<"${COMPILER_PATH-}"
  for directory in "${directories[@]}"; do
    [[ $directory/${0##*/} -ef $0 ]] || kept+=${kept:+:}$directory
  done
  COMPILER_PATH=$kept
  [[ $kept ]] || unset COMPILER_PATH
  exec "$COLLECT_GCC" -print-prog-name="${0##*/}"
}

# relocated-gcc.c sets this variable, and lets a run pass that has it.
real=${AFDO_REAL_PROGRAM-}
[[ ${real##*/} = "${0##*/}" ]] || real=$(find_real_program)
export AFDO_REAL_PROGRAM=$real
[[ ${0##*/} != collect2 ]] || link_unstripped "$@"

level=-O0
for argument; do
  [[ $argument != -O* ]] || level=$argument
done
options=$work/compilers/${real%/*}/options

[[ ! -e $work/compilations ]] || log_source "$@"
[[ ! -e $work/recording-options ]] || set -- "$@" "@$work/recording-options"
if [[ ${AFDO_PROFILE-} || -e $options ]] && wants_profile "$@"; then
  [[ $options -nt ${AFDO_PROFILE-} ]] || write_options "$options"
  set -- "$@" "@$options" "-fplugin-arg-afdo-summary=$work/summaries"
fi
exec "$real" "$@"
