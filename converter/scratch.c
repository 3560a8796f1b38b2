/* A private temporary directory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/scratch.h"

#include "common/base.h"
#include "common/error.h"
#include "converter/cleanup.h"

#include <ftw.h>

#define MAX_OPEN_DIRECTORIES 16

struct error *
scratch_init (struct scratch *scratch)
{
  AUTO_FREE char *name = concat (choose_tmpdir (), "afdo-XXXXXX", NULL);
  if (!mkdtemp (name))
    return error_from_errno (name, "create");
  scratch->path = lrealpath (name);
  cleanup_remember (scratch->path);
  return NULL;
}

static int
remove_entry (const char *path, const struct stat *status ATTRIBUTE_UNUSED,
              int type ATTRIBUTE_UNUSED, struct FTW *walk ATTRIBUTE_UNUSED)
{
  return remove (path);
}

void
scratch_deinit (struct scratch *scratch)
{
  if (!scratch->path)
    return;
  nftw (scratch->path, remove_entry, MAX_OPEN_DIRECTORIES,
        FTW_DEPTH | FTW_PHYS);
  cleanup_forget (scratch->path);
  free (scratch->path);
  scratch->path = NULL;
}
