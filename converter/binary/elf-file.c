/* An open ELF file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/elf-file.h"

#include "common/base.h"
#include "common/error.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

/* ELFCOMPRESS_ZSTD, which glibc before 2.37 does not define.  */
#define COMPRESSION_ZSTD 2

char *
build_id_text (const void *bytes, size_t size)
{
  char *text = XCNEWVEC (char, 2 * size + 1);
  for (size_t i = 0; i < size; i++)
    snprintf (text + 2 * i, 3, "%02x", ((const unsigned char *)bytes)[i]);
  return text;
}

static struct error *
read_header (struct elf_file *file)
{
  struct stat status;
  if (fstat (file->descriptor, &status) != 0 || !S_ISREG (status.st_mode))
    return error_new ("%s: not a regular file; name the program or library "
                      "that was recorded",
                      file->path);

  /* A private mapping, since section headers and relocated bytes change.  */
  elf_version (EV_CURRENT);
  file->elf = elf_begin (file->descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
  GElf_Ehdr header;
  if (!gelf_getehdr (file->elf, &header))
    return error_new ("%s: not an ELF file; name the program or library that "
                      "was recorded, not a script or an archive",
                      file->path);
  uint64_t size = status.st_size;
  uint64_t table_size = (uint64_t)header.e_shnum * header.e_shentsize;
  if (saturating_add (header.e_shoff, table_size) > size)
    return error_new ("%s: offset %#" PRIx64 ": the file ends before its "
                      "section table does; copy it again",
                      file->path, size);

  const void *id;
  ssize_t id_size = dwelf_elf_gnu_build_id (file->elf, &id);
  if (id_size > 0)
    file->build_id = build_id_text (id, id_size);
  return NULL;
}

struct error *
elf_file_init (struct elf_file *file, const char *path)
{
  /* Opening a named pipe must not wait for a writer.  */
  int descriptor = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return error_from_errno (path, "open");
  *file
      = (struct elf_file){ .path = xstrdup (path), .descriptor = descriptor };
  struct error *err = read_header (file);
  if (err)
    elf_file_deinit (file);
  return err;
}

void
elf_file_deinit (struct elf_file *file)
{
  if (!file->path)
    return;
  dwarf_end (file->dwarf);
  elf_end (file->elf);
  close (file->descriptor);
  ARRAY_FREE_ALL (file->buffers);
  free (file->build_id);
  free (file->path);
  *file = (struct elf_file){ 0 };
}

bool
elf_file_next_section (const struct elf_file *file, Elf_Scn **section,
                       GElf_Shdr *header)
{
  *section = elf_nextscn (file->elf, *section);
  return gelf_getshdr (*section, header);
}

Elf_Scn *
elf_file_section_of_type (const struct elf_file *file, uint32_t type)
{
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    if (header.sh_type == type)
      return scn;
  return NULL;
}

const char *
elf_file_section_name (const struct elf_file *file, const GElf_Shdr *header)
{
  size_t names;
  const char *name = NULL;
  if (elf_getshdrstrndx (file->elf, &names) == 0)
    name = elf_strptr (file->elf, names, header->sh_name);
  return name ? name : "";
}

/* Return what follows ".debug_" or ".zdebug_" in the name of a debug section
   with contents; for any other section, null.  */
static const char *
debug_section_kind (const struct elf_file *file, const GElf_Shdr *header)
{
  const char *name = elf_file_section_name (file, header);
  bool is_debug
      = starts_with (name, ".debug_") || starts_with (name, ".zdebug_");
  return is_debug && header->sh_type != SHT_NOBITS ? strchr (name, '_') + 1
                                                   : NULL;
}

Elf_Scn *
elf_file_debug_section (const struct elf_file *file, const char *kind)
{
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    {
      const char *own = debug_section_kind (file, &header);
      if (own && strcmp (own, kind) == 0)
        return scn;
    }
  return NULL;
}

bool
elf_file_has_dwarf (const struct elf_file *file)
{
  return elf_file_debug_section (file, "info");
}

static bool
is_needed (const char *kind)
{
  static const char *const needed[]
      = { "abbrev", "addr",     "info", "line",        "line_str",
          "ranges", "rnglists", "str",  "str_offsets", "types" };
  for (size_t i = 0; i < ARRAY_SIZE (needed); i++)
    if (strcmp (kind, needed[i]) == 0)
      return true;
  return false;
}

/* Replace the contents of SECTION with their SIZE decompressed bytes, which
   libelf before 0.189 cannot do.  */
static bool
decompress_zstd (struct elf_file *file, Elf_Scn *section, GElf_Shdr *header,
                 size_t size)
{
  Elf_Data *data = elf_getdata (section, NULL);
  size_t skip = gelf_fsize (file->elf, ELF_T_CHDR, 1, EV_CURRENT);
  /* Not xmalloc: a damaged SIZE is bad input, not a lack of memory.  */
  void *buffer = malloc (size);
  if (!buffer)
    return false;
  arrput (file->buffers, buffer);
  if (ZSTD_decompress (buffer, size, (char *)data->d_buf + skip,
                       data->d_size - skip)
      != size)
    return false;
  data->d_buf = buffer;
  data->d_size = header->sh_size = size;
  data->d_type = ELF_T_BYTE;
  header->sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
  return gelf_update_shdr (section, header);
}

static bool
decompress (struct elf_file *file, Elf_Scn *section, GElf_Shdr *header)
{
  GElf_Chdr compression;
  if (elf_file_section_name (file, header)[1] == 'z')
    return elf_compress_gnu (section, 0, 0) >= 0;
  if (!(header->sh_flags & SHF_COMPRESSED))
    return true;
  if (!gelf_getchdr (section, &compression))
    return false;
  if (compression.ch_type == COMPRESSION_ZSTD)
    return decompress_zstd (file, section, header, compression.ch_size);
  return elf_compress (section, 0, 0) >= 0;
}

struct error *
elf_file_prepare_dwarf (struct elf_file *file)
{
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    {
      const char *kind = debug_section_kind (file, &header);
      if (kind && !is_needed (kind))
        {
          /* Otherwise libdw would decompress it.  */
          header.sh_type = SHT_NOBITS;
          gelf_update_shdr (scn, &header);
        }
      else if (kind && !decompress (file, scn, &header))
        return error_new ("%s: section %s: cannot decompress it; copy or "
                          "build the file again",
                          file->path, elf_file_section_name (file, &header));
    }
  return NULL;
}

struct error *
elf_file_read_dwarf (struct elf_file *file)
{
  file->dwarf = dwarf_begin_elf (file->elf, DWARF_C_READ, NULL);
  if (!file->dwarf)
    return error_new ("%s: cannot read the debug information: %s; copy or "
                      "build the file again",
                      file->path, dwarf_errmsg (-1));
  return NULL;
}
