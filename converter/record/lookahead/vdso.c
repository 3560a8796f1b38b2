/* The code and data that the kernel maps into each process, to tell the time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/vdso.h"

#include "common/util/base.h"

#include <sys/auxv.h>
#include <sys/uio.h>
#include <unistd.h>

const struct region *
vdso_region (const struct memory *memory)
{
  for (size_t i = arrlenu (memory->regions); i-- > 0;)
    if (strcmp (memory->regions[i].name, "[vdso]") == 0)
      return &memory->regions[i];
  return NULL;
}

static bool
is_data (const struct region *region)
{
  return region && starts_with (region->name, "[vvar");
}

struct span
vdso_span (const struct memory *memory)
{
  const struct region *code = vdso_region (memory), *first = code;
  if (!CPU_FOLLOWS_CLOCK || !code)
    return (struct span){ 0 };
  while (is_data (memory_region_at (memory, first->start - 1)))
    first--;
  return (struct span){ first->start, code->end };
}

/* Another process's data cannot be read, but ours is the same.  The kernel
   makes the copy, since touching a page that it does not use gives SIGBUS.  */
bool
vdso_read_page (const struct memory *memory, uint64_t address, void *to)
{
  if (!is_data (memory_region_at (memory, address))
      || !span_holds (vdso_span (memory), address))
    return false;
  uintptr_t own
      = getauxval (AT_SYSINFO_EHDR) - (vdso_region (memory)->start - address);
  const struct iovec from = { (void *)own, COPY_PAGE_SIZE };
  const struct iovec copy = { to, COPY_PAGE_SIZE };
  return (process_vm_writev (getpid (), &from, 1, &copy, 1, 0)
          == COPY_PAGE_SIZE);
}
