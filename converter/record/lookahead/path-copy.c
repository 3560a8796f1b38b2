/* Copying a path from the engine, which may have been subverted.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/path-copy.h"

#include <stddef.h>
#include <string.h>
#include <sys/mman.h>

static bool
lies_in_code (const struct memory *memory, const struct path_branch *branch)
{
  return (memory_allows (memory, branch->from, 1, PROT_EXEC)
          && memory_allows (memory, branch->to, 1, PROT_EXEC));
}

/* Keep only classes of values, at addresses of code.  */
static void
copy_values (struct branch_path *path, const struct branch_path *given,
             const struct memory *memory)
{
  uint32_t n = path->n_values;
  memcpy (path->values, given->values, n * sizeof *path->values);
  __atomic_signal_fence (__ATOMIC_SEQ_CST);
  path->n_values = 0;
  for (uint32_t i = 0; i < n; i++)
    if (value_record_is_valid (&path->values[i])
        && memory_allows (memory, path->values[i].address, 1, PROT_EXEC))
      path->values[path->n_values++] = path->values[i];
}

bool
path_copy (struct branch_path *path, const struct branch_path *given,
           const struct memory *memory)
{
  memcpy (path, given, offsetof (struct branch_path, branches));
  /* Check the copy, not what the engine may yet change.  */
  __atomic_signal_fence (__ATOMIC_SEQ_CST);
  if (path->n_branches > MAX_BRANCHES || path->n_values > MAX_VALUES
      || path->end >= N_PATH_ENDS)
    return false;
  copy_values (path, given, memory);
  memcpy (path->branches, given->branches,
          path->n_branches * sizeof *path->branches);
  __atomic_signal_fence (__ATOMIC_SEQ_CST);
  for (uint32_t i = 0; i < path->n_branches; i++)
    if (!lies_in_code (memory, &path->branches[i]))
      {
        path->n_branches = i;
        path->end = END_MEMORY;
      }
  return true;
}
