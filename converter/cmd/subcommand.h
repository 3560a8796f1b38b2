/* What each file cmd/NAME.c defines, as NAME_command.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CMD_SUBCOMMAND_H
#define AFDO_CMD_SUBCOMMAND_H

#include "common/util/error.h"
#include "converter/util/command.h"

#include <argp.h>

/* Only one is ever run, so each keeps its arguments in variables of its own
   file.  */
struct subcommand
{
  const char *name;
  const char *summary; /* One line for "afdo --help".  */
  struct argp argp;
  unsigned argp_flags;
  /* Not null for the tools of compat/, which are run through links of their
     names.  They have no summary, and only the help in ARGP.  */
  const struct old_flag *old_flags;
  struct error *(*run) (void);
};

#endif
