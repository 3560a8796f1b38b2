/* Build a package with a profile, as the command afdo-rebuild.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/rebuild/rebuild.h"

#include "common/util/base.h"
#include "converter/util/child.h"
#include "converter/util/command.h"
#include "converter/util/programs.h"
#include "converter/util/scratch.h"

int
rebuild (char **argv)
{
  /* Released last, since it holds back the signals that would end us.  */
  SCOPED (child) child = { 0 };
  SCOPED (scratch) work = { 0 };
  struct error *err = scratch_init (&work);
  if (err)
    return command_finish (err);

  AUTO_FREE char *script
      = program_own_part ("lib/afdo/rebuild/afdo-rebuild.sh");
  AUTO_ARRAY char **words = NULL;
  arrput (words, script);
  arrput (words, work.path);
  while (*++argv)
    arrput (words, *argv);
  arrput (words, NULL);
  err = child_init (&child, &(struct child_command){ .argv = words });
  if (err)
    return command_finish (err);
  child_wait (&child, -1);
  child_stop (&child);
  if (!child.interrupted)
    return child.status;
  command_note ("interrupted; whatever was built is unfinished or unchecked, "
                "so clean the tree and start again");
  raise (child.interrupted);
  return EXIT_BAD_INPUT;
}
