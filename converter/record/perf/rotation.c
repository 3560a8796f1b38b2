/* The file that perf writes before it gives it the name FILE.TIMESTAMP.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/perf/rotation.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/cleanup.h"

#include <unistd.h>

static void
restore_path (void *data)
{
  const struct rotation *rotation = data;
  if (rotation->aside)
    rename (rotation->aside, rotation->path);
  else
    unlink (rotation->path);
}

struct error *
rotation_init (struct rotation *rotation, const char *path)
{
  rotation->path = path;
  if (access (path, F_OK) == 0)
    rotation->aside = xasprintf ("%s-before-%d", path, getpid ());
  rotation->cleanup = cleanup_register (restore_path, rotation);
  if (rotation->aside && rename (path, rotation->aside) != 0)
    return error_from_errno (path, "rename");
  return NULL;
}

void
rotation_deinit (struct rotation *rotation)
{
  if (rotation->path)
    restore_path (rotation);
  cleanup_cancel (rotation->cleanup);
  free (rotation->aside);
}
