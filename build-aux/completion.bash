# Bash completion for afdo.  It asks --help, so it knows every option.
# SPDX-License-Identifier: GPL-3.0-or-later

# Print the commands that afdo, the program $1, has.
_afdo_commands ()
{
  "$1" --help | sed -n '/Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p'
}

# Print the long options of the command given, with "=" where a value must follow.
_afdo_options ()
{
  "$@" --help 2>/dev/null | grep -oE '^ {2,6}(-[^ ]+,? )+' | grep -oE -- '--[a-z0-9_-]+=?'
}

_afdo ()
{
  local program=${1/#\~/$HOME} current=$2 choices=()
  local command=("$program")
  ((COMP_CWORD == 1)) || command+=("${COMP_WORDS[1]}")

  # After "--" comes the user's own command line.
  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    [[ $3 != -- ]] || choices=(-A command)
  elif [[ $current == -* ]]; then
    choices=(-W "$(_afdo_options "${command[@]}")")
  elif ((COMP_CWORD == 1)); then
    choices=(-W "$(_afdo_commands "$program")")
  fi
  mapfile -t COMPREPLY < <(compgen "${choices[@]}" -- "$current")
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
  return 0
}

# With nothing to offer, fall back on file names.
complete -o default -F _afdo afdo
