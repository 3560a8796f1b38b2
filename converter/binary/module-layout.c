/* Where Linux loads the code of a module: one section after another, in the
   order of the file, but for those that it will free.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/module-layout.h"

#include "common/util/base.h"

#include <sys/param.h>

/* Whether FILE is for a kernel that can unload it.  */
static bool
can_be_unloaded (const struct elf_file *file)
{
  static const char word[] = " mod_unload ";
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    if (strcmp (elf_file_section_name (file, &header), ".modinfo") == 0)
      {
        const Elf_Data *data = elf_rawdata (scn, NULL);
        return (data && data->d_buf
                && memmem (data->d_buf, data->d_size, word, strlen (word)));
      }
  return false;
}

struct placed_code *
module_layout (const struct elf_file *file)
{
  struct placed_code *layout = NULL;
  bool keeps_exit = can_be_unloaded (file);
  uint64_t next = 0;
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    {
      const char *name = elf_file_section_name (file, &header);
      if (!(header.sh_flags & SHF_ALLOC) || !(header.sh_flags & SHF_EXECINSTR)
          || starts_with (name, ".init")
          || (starts_with (name, ".exit") && !keeps_exit))
        continue;
      const Elf_Data *data = elf_rawdata (scn, NULL);
      /* The loader decides the size of a table of stubs, so nothing after one
         can be placed.  */
      if (!data || header.sh_type != SHT_PROGBITS || strcmp (name, ".plt") == 0
          || header.sh_addralign > UINT32_MAX)
        break;
      next = roundup (next, MAX (header.sh_addralign, 1));
      struct placed_code code
          = { next, data->d_size, header.sh_offset, data->d_buf };
      if (code.size)
        arrput (layout, code);
      next += code.size;
    }
  return layout;
}
