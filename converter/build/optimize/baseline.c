/* Putting the binaries of the first build back for a while.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/baseline.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/build/optimize/file-state.h"
#include "converter/util/cleanup.h"
#include "converter/util/output.h"

#include <fcntl.h>
#include <unistd.h>

/* A recording knows a binary that has no build id by its name.  */
const char *
baseline_path (struct work_folder *folder, const char *binary)
{
  return folder_file (folder, BASELINE_PREFIX "%08" PRIx32 "/%s",
                      (uint32_t)digest_bytes (0, binary, strlen (binary)),
                      lbasename (binary));
}

struct error *
baseline_save (struct work_folder *folder, const char *binary)
{
  const char *saved = baseline_path (folder, binary);
  unlink (saved);
  output_make_directories (saved);
  return output_copy (binary, saved);
}

static bool
same_time (const struct stat *a, const struct stat *b)
{
  return (a->st_mtim.tv_sec == b->st_mtim.tv_sec
          && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec);
}

/* Put the new binaries of the struct binary_swap DATA back, whatever the state
   of the swap, and remove the old ones.  */
static void
undo_swap (void *data)
{
  const struct binary_swap *swap = data;
  ARRAY_FOR_EACH (pair, swap->pairs)
    {
      rename (pair->aside, pair->path);
      unlink (pair->old);
    }
}

/* Only what the second build wrote again is ours to move.  */
void
binary_swap_init (struct binary_swap *swap, struct work_folder *folder,
                  char *const *binaries)
{
  *swap = (struct binary_swap){ 0 };
  ARRAY_FOR_EACH (path, binaries)
    {
      struct binary_pair pair
          = { .path = *path, .saved = baseline_path (folder, *path) };
      if (stat (*path, &pair.status) != 0
          || files_are_alike (*path, pair.saved))
        continue;
      pair.old = concat (*path, ".afdo-old", NULL);
      pair.aside = concat (*path, ".afdo-new", NULL);
      arrput (swap->pairs, pair);
      unlink (pair.old);
      unlink (pair.aside);
    }
}

struct error *
binary_swap_prepare (struct binary_swap *swap)
{
  swap->cleanup = cleanup_register (undo_swap, swap);
  ARRAY_FOR_EACH (pair, swap->pairs)
    {
      struct error *err = output_copy (pair->saved, pair->old);
      if (err)
        return err;
      /* The command may be "make check", which must find nothing to do.  */
      const struct timespec times[]
          = { pair->status.st_atim, pair->status.st_mtim };
      utimensat (AT_FDCWD, pair->old, times, 0);
    }
  return NULL;
}

struct error *
swap_binaries (struct binary_swap *swap, bool to_old)
{
  ARRAY_FOR_EACH (pair, swap->pairs)
    if (rename (pair->path, to_old ? pair->aside : pair->old) != 0
        || rename (to_old ? pair->old : pair->aside, pair->path) != 0)
      return error_from_errno (pair->path, "replace");
  return NULL;
}

void
binary_swap_deinit (struct binary_swap *swap)
{
  undo_swap (swap);
  cleanup_cancel (swap->cleanup);
  ARRAY_FOR_EACH (pair, swap->pairs)
    {
      free (pair->old);
      free (pair->aside);
    }
  arrfree (swap->pairs);
}

struct error *
check_not_rebuilt (const struct binary_swap *swap, const char *step_name)
{
  ARRAY_FOR_EACH (pair, swap->pairs)
    {
      struct stat status;
      if (stat (pair->path, &status) != 0
          || !same_time (&status, &pair->status))
        return error_new ("%s: the %s command builds this each time, so it "
                          "cannot be timed; give --test a command that only "
                          "runs it, or give --rounds 0",
                          pair->path, step_name);
    }
  return NULL;
}
