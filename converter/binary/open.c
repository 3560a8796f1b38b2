/* Opening a binary with its debug files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/internal.h"

#include "common/util/error.h"
#include "converter/binary/file-kinds.h"
#include "converter/binary/machine/decoder.h"
#include "converter/binary/units.h"

#include <sys/stat.h>

#include <elfutils/libdwelf.h>

static const char *
machine_name (unsigned machine)
{
  static const struct
  {
    unsigned machine;
    const char *name;
  } names[] = { { EM_386, "x86" },
                { EM_X86_64, "x86-64" },
                { EM_ARM, "Arm" },
                { EM_AARCH64, "AArch64" },
                { EM_PPC, "PowerPC" },
                { EM_PPC64, "PowerPC" },
                { EM_S390, "IBM Z" },
                { EM_RISCV, "RISC-V" },
                { EM_MIPS, "MIPS" },
                { EM_SPARCV9, "SPARC" },
                { EM_LOONGARCH, "LoongArch" },
                { EM_BPF, "BPF" } };
  for (size_t i = 0; i < ARRAY_SIZE (names); i++)
    if (names[i].machine == machine)
      return names[i].name;
  return "an unknown processor";
}

static struct error *
explain_architecture (const struct elf_file *file)
{
  const GElf_Ehdr *header = &file->header;
  return error_new (
      "%s: unsupported architecture (ELF machine %u): it is %s%s code for %s; "
      "build for 64-bit x86 or little-endian AArch64",
      file->path, header->e_machine,
      header->e_ident[EI_CLASS] == ELFCLASS64 ? "64-bit" : "32-bit",
      header->e_ident[EI_DATA] == ELFDATA2LSB ? "" : " big-endian",
      machine_name (header->e_machine));
}

static struct error *
read_program (struct binary *binary, const char *path)
{
  struct error *err = elf_file_init (&binary->program, path);
  if (err)
    return err;
  const GElf_Ehdr *header = &binary->program.header;
  if (header->e_type == ET_CORE)
    return error_new (NO_CODE "it is a core dump; " NAME_PROGRAM, path);
  if (header->e_ident[EI_CLASS] == ELFCLASS64
      && header->e_ident[EI_DATA] == ELFDATA2LSB)
    binary->decoder = decoder_new (header->e_machine);
  if (!binary->decoder)
    return explain_architecture (&binary->program);
  binary->relocatable = header->e_type == ET_REL;
  if (binary->relocatable)
    relocatable_lay_out (&binary->program);
  return sections_read (binary);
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
  arrfree (binary->cache->patch_sites);
  arrfree (binary->cache->thunks);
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
  return binary->program.header.e_machine == EM_AARCH64;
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
