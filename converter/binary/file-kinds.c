/* Saying what a file is, where it is no ELF file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/file-kinds.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <elf.h>
#include <unistd.h>

struct error *
explain_not_elf (const char *path, int descriptor)
{
  char start[FILE_KIND_BYTES];
  ssize_t size = pread (descriptor, start, sizeof start, 0);
  if (size < 0)
    return error_from_errno (path, "read");
  if (size == 0)
    return error_new ("%s: the file is empty; copy or build it again", path);
  if (size >= SELFMAG && memcmp (start, ELFMAG, SELFMAG) == 0)
    return error_new ("%s: its ELF header is damaged or cut short; copy or "
                      "build the file again",
                      path);
  const struct file_kind *kind = file_kind_of (start, size);
  if (!kind)
    return error_new ("%s: not an ELF file; " NAME_PROGRAM, path);
  return error_new ("%s: not an ELF file, but %s; %s", path, kind->name,
                    kind->binary_advice ? kind->binary_advice : NAME_PROGRAM);
}
