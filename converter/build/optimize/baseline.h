/* Putting the binaries of the first build back for a while.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_BASELINE_H
#define AFDO_BUILD_OPTIMIZE_BASELINE_H

#include "converter/build/optimize/folder.h"

#include <stdbool.h>
#include <sys/stat.h>

/* Keep a copy of the first build's BINARY in FOLDER.  */
struct error *baseline_save (struct work_folder *folder, const char *binary);

/* Return the path of that copy.  */
const char *baseline_path (struct work_folder *folder, const char *binary);

/* A binary of the new build, and names beside it for both versions.  */
struct binary_pair
{
  const char *path;
  const char *saved; /* The baseline's copy.  */
  char *old, *aside;
  struct stat status; /* Both versions have its time of modification.  */
};

/* The new binaries are in place after its deinit, however we end.  */
struct binary_swap
{
  struct binary_pair *pairs; /* An stb array.  */
  struct cleanup *cleanup;
};

/* Take those of the stb array BINARIES that differ from their copies.  */
void binary_swap_init (struct binary_swap *swap, struct work_folder *folder,
                       char *const *binaries);
void binary_swap_deinit (struct binary_swap *swap);

/* Call this once before the others.  */
struct error *binary_swap_prepare (struct binary_swap *swap);

/* Put the old binaries in the place of the new, or the reverse.  */
struct error *swap_binaries (struct binary_swap *swap, bool to_old);

/* Fail if a command has built one of the binaries again.  */
struct error *check_not_rebuilt (const struct binary_swap *swap,
                                 const char *step_name);

#endif
