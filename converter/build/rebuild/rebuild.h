/* Build a package with a profile, as the command afdo-rebuild.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_REBUILD_REBUILD_H
#define AFDO_BUILD_REBUILD_REBUILD_H

/* Run afdo-rebuild.sh on the arguments in ARGV, and return the exit status.  A
   script alone cannot see to it that its build ends when it does.  */
int rebuild (char **argv);

#endif
