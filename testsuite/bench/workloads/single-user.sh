#!/bin/sh
# Run the statements of a file on a fresh copy of the database in cluster.tar.
# Usage: single-user.sh POSTGRES FILE
# SPDX-License-Identifier: GPL-3.0-or-later

set -e
data=$(mktemp -d)
trap 'rm -r "$data"' EXIT
statements=$2
set -- "$1" --single -F -D "$data" -c exit_on_error=on postgres
if [ "$(id -u)" = 0 ]; then
  # The server does not run as root.
  set -- setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"
fi
tar -xf cluster.tar -C "$data"
"$@" <"$statements"
