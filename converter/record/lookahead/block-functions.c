/* Where a process has memcpy and its kin.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/block-functions.h"

#include "common/util/base.h"

#include <sys/mman.h>

static int
compare_addresses (const void *left, const void *right)
{
  return COMPARE (*(const uint64_t *)left, *(const uint64_t *)right);
}

void
block_functions_update (struct block_functions *functions,
                        const struct memory *memory,
                        const struct images *images)
{
  uint32_t hash = memory->code_hash + arrlenu (images->all);
  if (functions->hash == hash)
    return;
  functions->hash = hash;
  functions->n = 0;
  ARRAY_FOR_EACH (region, memory->regions)
    {
      if (!(region->protection & PROT_EXEC) || !region->inode)
        continue;
      AUTO_FREE char *path = memory_region_path (memory, region);
      const struct image *image
          = images_find_known (images, path, region->inode);
      if (!image)
        continue;
      uint64_t bias = region->start - region->offset - image->code_shift;
      ARRAY_FOR_EACH (address, image->block_functions)
        if (functions->n < MAX_BLOCK_FUNCTIONS)
          functions->addresses[functions->n++] = *address + bias;
    }
  qsort (functions->addresses, functions->n, sizeof *functions->addresses,
         compare_addresses);
}
