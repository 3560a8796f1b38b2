/* The sections of a binary, by address and by file offset.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/internal.h"

#include "common/util/error.h"
#include "converter/binary/file-kinds.h"
#include "converter/binary/module-layout.h"

static const char *
why_no_code (const struct elf_file *file)
{
  if (file->header.e_shoff == 0)
    return "its section table was stripped or packed; name the file as the "
           "linker wrote it";
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    if (starts_with (elf_file_section_name (file, &header), ".gnu.lto_"))
      return "it is an LTO object; " NAME_LINKED;
  if (elf_file_debug_section (file, "info.dwo"))
    return "it is split debug information (.dwo or .dwp); " NAME_LINKED;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    if ((header.sh_flags & SHF_EXECINSTR) && header.sh_type != SHT_NOBITS)
      return "it has only data; " NAME_PROGRAM;
  return "it is a separate debug file; name the program itself, and the "
         "directory of its debug file with --debug-dir";
}

struct error *
sections_read (struct binary *binary)
{
  const struct elf_file *file = &binary->program;
  bool has_code = false;
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    {
      if (!(header.sh_flags & SHF_ALLOC) || header.sh_type != SHT_PROGBITS
          || header.sh_size == 0)
        continue;
      const char *name = elf_file_section_name (file, &header);
      Elf_Data *data = elf_rawdata (scn, NULL);
      if (!data || header.sh_addr + data->d_size < header.sh_addr)
        return error_new ("%s: section %s: it lies outside the file; copy or "
                          "build the file again",
                          file->path, name);
      struct loaded_section section
          = { .address = header.sh_addr,
              .size = data->d_size,
              .offset = header.sh_offset,
              .bytes = data->d_buf,
              .is_code = header.sh_flags & SHF_EXECINSTR,
              .has_stubs
              = starts_with (name, ".plt") || strcmp (name, ".iplt") == 0 };
      arrput (binary->sections, section);
      has_code |= section.is_code;
    }
  ARRAY_SORT (binary->sections, compare_addresses);
  return has_code ? NULL
                  : error_new (NO_CODE "%s", file->path, why_no_code (file));
}

const struct loaded_section *
binary_section_at (const struct binary *binary, uint64_t address)
{
  const struct loaded_section *section
      = LAST_UP_TO (binary->sections, address);
  return section && address - section->address < section->size ? section
                                                               : NULL;
}

bool
binary_is_code (const struct binary *binary, uint64_t address)
{
  const struct loaded_section *section = binary_section_at (binary, address);
  return section && section->is_code;
}

const unsigned char *
binary_bytes (const struct binary *binary, uint64_t address, uint64_t size)
{
  const struct loaded_section *section = binary_section_at (binary, address);
  if (!section || size > section->size - (address - section->address))
    return NULL;
  return section->bytes + (address - section->address);
}

bool
binary_module_layout (const struct binary *binary, struct placed_code **layout)
{
  *layout = binary->relocatable ? module_layout (&binary->program) : NULL;
  return binary->relocatable;
}

bool
binary_address_of_offset (const struct binary *binary, uint64_t offset,
                          uint64_t *address)
{
  ARRAY_FOR_EACH (section, binary->sections)
    if (section->is_code && offset - section->offset < section->size)
      {
        *address = section->address + (offset - section->offset);
        return true;
      }
  return false;
}

bool
binary_offset_is_stub (const struct binary *binary, uint64_t offset)
{
  uint64_t address;
  if (!binary_address_of_offset (binary, offset, &address))
    return false;
  const struct loaded_section *section = binary_section_at (binary, address);
  return section && section->has_stubs;
}

bool
binary_offset_of_address (const struct binary *binary, uint64_t address,
                          uint64_t *offset)
{
  const struct loaded_section *section = binary_section_at (binary, address);
  if (!section || !section->is_code)
    return false;
  *offset = section->offset + (address - section->address);
  return true;
}
