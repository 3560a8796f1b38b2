/* A private temporary directory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/scratch.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/cleanup.h"

#include <ftw.h>

#define MAX_OPEN_DIRECTORIES 16

static int
remove_entry (const char *path, const struct stat *status ATTRIBUTE_UNUSED,
              int type ATTRIBUTE_UNUSED, struct FTW *walk ATTRIBUTE_UNUSED)
{
  remove (path);
  return 0;
}

static void
remove_tree (void *path)
{
  nftw (path, remove_entry, MAX_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

struct error *
scratch_init (struct scratch *scratch)
{
  SCOPED (signal_block) block ATTRIBUTE_UNUSED = signal_block_all ();
  AUTO_FREE char *name = concat (choose_tmpdir (), "afdo-XXXXXX", NULL);
  if (!mkdtemp (name))
    return error_from_errno (name, "create");
  scratch->path = lrealpath (name);
  scratch->cleanup = cleanup_register (remove_tree, scratch->path);
  return NULL;
}

void
scratch_deinit (struct scratch *scratch)
{
  if (!scratch->path)
    return;
  remove_tree (scratch->path);
  cleanup_cancel (scratch->cleanup);
  free (scratch->path);
  *scratch = (struct scratch){ 0 };
}
