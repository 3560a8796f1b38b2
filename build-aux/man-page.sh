#!/bin/sh
# Print the manual page of a command, made from its --help.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   man-page.sh BIN-DIRECTORY PROGRAM [SUBCOMMAND]

set -eu

if ! command -v help2man >/dev/null; then
  echo "help2man is missing; run 'make deps', or install it" >&2
  exit 1
fi

PATH=$(realpath "$1"):$PATH
shift
title=$(echo "$*" | tr ' ' -)
version=$(afdo --version)
version=${version##* }

# The first sentence after the usage lines.
summary=$("$@" --help | sed '/^Usage:/d; /^ /d' | tr '\n' ' ' \
  | sed 's/\. .*//; s/./\l&/')

# help2man takes a line for a heading only if it starts in the first column.
page=$(ARGP_HELP_FMT=header-col=0 help2man --no-info --include=/dev/stdin \
  --source="gcc-afdo $version" --version-string="$version" "$*" <<END
[NAME]
$title \\- $summary
[SEE ALSO]
.BR afdo (1),
.BR gcc (1),
.BR perf-record (1).
.PP
The manual is in
.I share/doc/gcc-afdo
under the installation's prefix.
END
)

# It takes the title from the program's name alone.
printf '%s\n' "$page" | sed "s/^\.TH [^ ]*/.TH \U$title/"
