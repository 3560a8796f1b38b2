/* An ELF file with its symbols and debug information.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/internal.h"

#include "common/util/error.h"
#include "converter/binary/file-kinds.h"
#include "converter/binary/machine/decoder.h"
#include "converter/binary/search.h"
#include "converter/binary/units.h"

#include <sys/stat.h>

#include <elfutils/libdwelf.h>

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
  return has_code ? NULL : explain_lack_of_code (file);
}

static struct error *
read_program (struct binary *binary, const char *path)
{
  struct error *err = elf_file_init (&binary->program, path);
  if (err)
    return err;
  const GElf_Ehdr *header = &binary->program.header;
  if (header->e_type == ET_CORE)
    return explain_lack_of_code (&binary->program);
  if (header->e_ident[EI_CLASS] == ELFCLASS64
      && header->e_ident[EI_DATA] == ELFDATA2LSB)
    binary->decoder = decoder_new (header->e_machine);
  if (!binary->decoder)
    return explain_architecture (&binary->program);
  binary->relocatable = header->e_type == ET_REL;
  if (binary->relocatable)
    binary->text = relocatable_lay_out (&binary->program);
  return read_sections (binary);
}

static struct error *
read_dwarf (struct elf_file *file, bool relocatable)
{
  struct error *err = elf_file_prepare_dwarf (file);
  if (!err && relocatable)
    err = relocatable_fix_dwarf (file);
  return err ? err : elf_file_read_dwarf (file);
}

static struct error *
read_debug_info (struct binary *binary, const struct debug_search *search)
{
  struct error *err;
  struct elf_file *debug = &binary->program;
  binary->debug_drop_reason = DROP_NO_DEBUG_INFO;
  if (!elf_file_has_dwarf (debug))
    {
      debug = &binary->separate;
      if ((err = search_debug_file (&binary->program, search, debug)))
        return err;
      if (binary->relocatable)
        relocatable_lay_out (debug);
    }
  binary->debug_drop_reason = DROP_BAD_DEBUG_INFO;
  if ((err = read_dwarf (debug, binary->relocatable))
      || (err = search_shared_file (debug, search, &binary->shared)))
    return err;
  if (binary->shared.elf)
    {
      if ((err = read_dwarf (&binary->shared, false)))
        return err;
      dwarf_setalt (debug->dwarf, binary->shared.dwarf);
    }
  return unit_index_new (binary);
}

struct error *
binary_open (const char *path, const struct debug_search *search,
             struct binary **result)
{
  struct binary *binary = XCNEW (struct binary);
  binary->cache = XCNEW (struct binary_cache);
  struct error *err = read_program (binary, path);
  if (!err)
    {
      binary->debug_error = read_debug_info (binary, search);
      err = symbols_read (binary);
    }
  if (err)
    binary_close (binary);
  else
    *result = binary;
  return err;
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
  map_deinit (&binary->fixed_line_tables);
  map_deinit (&binary->mapped_symbols);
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

bool
binary_is_aarch64 (const struct binary *binary)
{
  GElf_Ehdr header;
  return gelf_getehdr (binary->program.elf, &header)
         && header.e_machine == EM_AARCH64;
}

static struct timespec
time_of (const struct elf_file *file)
{
  struct stat status;
  return fstat (file->descriptor, &status) == 0 ? status.st_mtim
                                                : (struct timespec){ 0 };
}

struct timespec
binary_time (const struct binary *binary)
{
  struct timespec own = time_of (&binary->program);
  struct timespec debug
      = binary->separate.elf ? time_of (&binary->separate) : own;
  return debug.tv_sec < own.tv_sec ? debug : own;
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

enum drop_reason
binary_debug_drop_reason (const struct binary *binary)
{
  return binary->debug_error ? binary->debug_drop_reason : DROP_NO_DEBUG_INFO;
}

bool
binary_was_built_without_debug_info (const struct binary *binary)
{
  GElf_Word checksum;
  return (!elf_file_has_dwarf (binary_debug_file (binary))
          && !dwelf_elf_gnu_debuglink (binary->program.elf, &checksum));
}

const struct elf_file *
binary_debug_file (const struct binary *binary)
{
  return binary->separate.elf ? &binary->separate : &binary->program;
}

const struct section *
binary_section_at (const struct binary *binary, uint64_t address)
{
  const struct section *section = LAST_UP_TO (binary->sections, address);
  return section && address - section->address < section->size ? section
                                                               : NULL;
}

bool
binary_is_code (const struct binary *binary, uint64_t address)
{
  const struct section *section = binary_section_at (binary, address);
  return section && section->is_code;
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
binary_module_text (const struct binary *binary, uint64_t *address,
                    uint64_t *size)
{
  if (!binary->relocatable)
    return false;
  const struct section *text = binary_section_at (binary, binary->text);
  *address = binary->text;
  *size = text ? text->size : 0;
  return true;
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
