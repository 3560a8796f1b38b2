/* An ELF file with its symbols and debug information.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/internal.h"

#include "common/error.h"
#include "converter/binary/decoder.h"
#include "converter/binary/search.h"
#include "converter/binary/units.h"

static int
compare_sections (const void *left, const void *right)
{
  const struct section *a = left, *b = right;
  return COMPARE (a->address, b->address);
}

static struct error *
read_sections (struct binary *binary)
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
      struct section section = { .address = header.sh_addr,
                                 .size = data->d_size,
                                 .offset = header.sh_offset,
                                 .bytes = data->d_buf,
                                 .is_code = header.sh_flags & SHF_EXECINSTR,
                                 .has_stubs = starts_with (name, ".plt")
                                              || strcmp (name, ".iplt") == 0 };
      arrput (binary->sections, section);
      has_code |= section.is_code;
    }
  ARRAY_SORT (binary->sections, compare_sections);
  if (!has_code)
    return error_new ("%s: no section holds code, as in a separate debug "
                      "file; name the program itself, and the directory of "
                      "its debug file with --debug-dir",
                      file->path);
  return NULL;
}

static struct error *
read_program (struct binary *binary, const char *path)
{
  struct error *err = elf_file_init (&binary->program, path);
  if (err)
    return err;
  GElf_Ehdr header;
  gelf_getehdr (binary->program.elf, &header);
  if (header.e_ident[EI_CLASS] == ELFCLASS64
      && header.e_ident[EI_DATA] == ELFDATA2LSB)
    binary->decoder = decoder_new (header.e_machine);
  if (!binary->decoder)
    return error_new ("%s: unsupported architecture (ELF machine %u); build "
                      "for 64-bit x86 or little-endian AArch64",
                      path, header.e_machine);
  binary->relocatable = header.e_type == ET_REL;
  if (binary->relocatable)
    binary->origin = relocatable_lay_out (&binary->program);
  return read_sections (binary);
}

static struct error *
read_dwarf (struct elf_file *file, bool relocatable)
{
  struct error *err = elf_file_prepare_dwarf (file);
  if (!err && relocatable)
    relocatable_fix_dwarf (file);
  return err ? err : elf_file_read_dwarf (file);
}

static struct error *
read_debug_info (struct binary *binary, const struct debug_search *search)
{
  struct error *err;
  struct elf_file *debug = &binary->program;
  if (!elf_file_has_dwarf (debug))
    {
      debug = &binary->separate;
      if ((err = search_debug_file (&binary->program, search, debug)))
        return err;
      if (binary->relocatable)
        relocatable_lay_out (debug);
    }
  if ((err = read_dwarf (debug, binary->relocatable))
      || (err = search_shared_file (debug, search, &binary->shared)))
    return err;
  if (binary->shared.elf)
    {
      if ((err = read_dwarf (&binary->shared, false)))
        return err;
      dwarf_setalt (debug->dwarf, binary->shared.dwarf);
    }
  return unit_index_new (binary, debug, &binary->units);
}

struct error *
binary_open (const char *path, const struct debug_search *search,
             struct binary **result)
{
  struct binary *binary = XCNEW (struct binary);
  binary->cache = XCNEW (struct binary_cache);
  struct error *err = read_program (binary, path);
  if (err)
    {
      binary_close (binary);
      return err;
    }
  binary->debug_error = read_debug_info (binary, search);
  symbols_read (binary);
  *result = binary;
  return NULL;
}

void
binary_close (struct binary *binary)
{
  if (!binary)
    return;
  arrfree (binary->cache->relocations);
  free (binary->cache->returns);
  free (binary->cache);
  map_deinit (&binary->strings);
  map_deinit (&binary->file_names);
  ARRAY_FOR_EACH (symbol, binary->symbols)
    arrfree (symbol->aliases);
  arrfree (binary->symbols);
  arrfree (binary->sections);
  decoder_free (binary->decoder);
  unit_index_free (binary->units);
  error_free (binary->debug_error);
  elf_file_deinit (&binary->separate);
  elf_file_deinit (&binary->program);
  elf_file_deinit (&binary->shared);
  free (binary);
}

const char *
binary_path (const struct binary *binary)
{
  return binary->program.path;
}

const char *
binary_build_id (const struct binary *binary)
{
  return binary->program.build_id;
}

struct error *
binary_check_debug_info (const struct binary *binary)
{
  if (binary->debug_error)
    return error_new ("%s", binary->debug_error->message);
  if (!binary->symbols)
    return error_new ("%s: no symbol table; name the file as it was before "
                      "it was stripped",
                      binary_path (binary));
  return NULL;
}

const struct section *
binary_section_at (const struct binary *binary, uint64_t address)
{
  const struct section *section = LAST_UP_TO (binary->sections, address);
  return section && address - section->address < section->size ? section
                                                               : NULL;
}

const unsigned char *
binary_bytes (const struct binary *binary, uint64_t address, uint64_t size)
{
  const struct section *section = binary_section_at (binary, address);
  if (!section || size > section->size - (address - section->address))
    return NULL;
  return section->bytes + (address - section->address);
}

bool
binary_address_of_offset (const struct binary *binary, uint64_t offset,
                          uint64_t *address)
{
  ARRAY_FOR_EACH (section, binary->sections)
    {
      /* The loader places the other sections of a module as it likes.  */
      if (binary->relocatable && section->address != binary->origin)
        continue;
      uint64_t start = binary->origin ? section->address - binary->origin
                                      : section->offset;
      if (section->is_code && offset - start < section->size)
        {
          *address = section->address + (offset - start);
          return true;
        }
    }
  return false;
}

bool
binary_offset_is_stub (const struct binary *binary, uint64_t offset)
{
  uint64_t address;
  if (!binary_address_of_offset (binary, offset, &address))
    return false;
  const struct section *section = binary_section_at (binary, address);
  return section && section->has_stubs;
}

bool
binary_offset_of_address (const struct binary *binary, uint64_t address,
                          uint64_t *offset)
{
  const struct section *section = binary_section_at (binary, address);
  if (!section || !section->is_code)
    return false;
  *offset = section->offset + (address - section->address);
  return true;
}
