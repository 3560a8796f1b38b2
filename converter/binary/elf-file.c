/* An open ELF file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/elf-file.h"

#include "common/util/base.h"
#include "common/util/cursor.h"
#include "common/util/error.h"
#include "converter/binary/file-kinds.h"
#include "converter/util/display.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

/* ELFCOMPRESS_ZSTD, which glibc before 2.37 does not define.  */
#define COMPRESSION_ZSTD 2

static struct error *
section_error (const struct elf_file *file, const GElf_Shdr *header,
               const char *action, const char *cause)
{
  return error_new ("%s: section %s: cannot %s it: %s; copy or build the file "
                    "again",
                    file->path, elf_file_section_name (file, header), action,
                    cause);
}

/* Replace the contents of SECTION with their SIZE decompressed bytes, which
   libelf cannot do before 0.189, or if it was built without zstd.  Return the
   cause of a failure, or null.  */
static const char *
decompress_zstd (struct elf_file *file, Elf_Scn *section, GElf_Shdr *header,
                 size_t size)
{
  Elf_Data *raw = elf_rawdata (section, NULL);
  Elf_Data *data = elf_getdata (section, NULL);
  if (!raw || !data)
    return elf_errmsg (-1);
  size_t skip = gelf_fsize (file->elf, ELF_T_CHDR, 1, EV_CURRENT);
  /* Not xmalloc: a damaged SIZE is bad input, not a lack of memory.  */
  void *buffer = malloc (size);
  if (!buffer)
    return "its stated size is too large";
  arrput (file->buffers, buffer);
  size_t result = ZSTD_decompress (buffer, size, (char *)raw->d_buf + skip,
                                   raw->d_size - skip);
  if (result != size)
    return (ZSTD_isError (result) ? ZSTD_getErrorName (result)
                                  : "its stated size is wrong");
  /* Which of the two libdw reads depends on its version.  */
  raw->d_buf = data->d_buf = buffer;
  raw->d_size = data->d_size = header->sh_size = size;
  raw->d_type = data->d_type = ELF_T_BYTE;
  header->sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
  return gelf_update_shdr (section, header) ? NULL : elf_errmsg (-1);
}

static struct error *
decompress (struct elf_file *file, Elf_Scn *section, GElf_Shdr *header)
{
  int status = 0;
  if (header->sh_flags & SHF_COMPRESSED)
    status = elf_compress (section, 0, 0);
  else if (starts_with (elf_file_section_name (file, header), ".zdebug_"))
    status = elf_compress_gnu (section, 0, 0);
  if (status >= 0)
    return NULL;
  const char *cause = elf_errmsg (-1);
  GElf_Chdr compression;
  if (gelf_getchdr (section, &compression)
      && compression.ch_type == COMPRESSION_ZSTD)
    cause = decompress_zstd (file, section, header, compression.ch_size);
  return cause ? section_error (file, header, "decompress", cause) : NULL;
}

/* Load SECTION if it is a table, so that reading its entries cannot fail.  */
static struct error *
load_table (struct elf_file *file, Elf_Scn *section, GElf_Shdr *header)
{
  uint32_t type = header->sh_type;
  if (type != SHT_SYMTAB && type != SHT_DYNSYM && type != SHT_SYMTAB_SHNDX
      && type != SHT_RELA)
    return NULL;
  struct error *err = decompress (file, section, header);
  if (!err && !elf_getdata (section, NULL))
    return section_error (file, header, "read", elf_errmsg (-1));
  return err;
}

static struct error *
check_sections (struct elf_file *file, uint64_t file_size)
{
  /* A number of sections that e_shnum cannot hold is in the first.  */
  const GElf_Ehdr *top = &file->header;
  size_t count = 0, names;
  if (elf_getshdrnum (file->elf, &count) != 0 || count < top->e_shnum
      || (top->e_shoff && count == 0))
    return error_new ("%s: offset %#" PRIx64 ": the file ends before its "
                      "section table does; copy it again",
                      file->path, file_size);
  struct error *err = NULL;
  for (size_t i = 1; !err && i < count; i++)
    {
      GElf_Shdr header;
      Elf_Scn *section = elf_getscn (file->elf, i);
      if (!gelf_getshdr (section, &header)
          || elf_getshdrstrndx (file->elf, &names) != 0
          || !elf_strptr (file->elf, names, header.sh_name))
        return error_new ("%s: section %zu: cannot read its name: %s; copy or "
                          "build the file again",
                          file->path, i, elf_errmsg (-1));
      if (header.sh_type != SHT_NOBITS && header.sh_size
          && saturating_add (header.sh_offset, header.sh_size) > file_size)
        return section_error (file, &header, "read",
                              "it lies outside the file");
      err = load_table (file, section, &header);
    }
  return err;
}

/* libdw does not read .debug_sup.  */
static struct error *
read_supplement (struct elf_file *file)
{
  GElf_Shdr header;
  Elf_Scn *section = elf_file_debug_section (file, "sup");
  if (!gelf_getshdr (section, &header))
    return NULL;
  struct error *err = decompress (file, section, &header);
  if (err)
    return err;
  const Elf_Data *data = elf_getdata (section, NULL);
  if (!data)
    return section_error (file, &header, "read", elf_errmsg (-1));

  struct cursor cur
      = { file->path, header.sh_offset, data->d_buf, .size = data->d_size };
  cursor_take (&cur, 2, "the version of .debug_sup");
  bool is_self = cursor_number (&cur, 1, "the flag of .debug_sup");
  size_t name_start = cur.pos;
  while (cursor_number (&cur, 1, "the file name in .debug_sup"))
    continue;
  /* This ULEB128 number takes one byte for any real checksum.  */
  size_t size = cursor_number (&cur, 1, "the checksum in .debug_sup");
  const void *checksum
      = cursor_take (&cur, size, "the checksum in .debug_sup");
  if (!cur.error)
    file->supplement = (struct supplement){
      is_self, is_self ? NULL : (const char *)cur.data + name_start,
      size ? build_id_text (checksum, size) : NULL
    };
  return cur.error;
}

static struct error *
read_header (struct elf_file *file)
{
  struct stat status;
  if (fstat (file->descriptor, &status) != 0 || !S_ISREG (status.st_mode))
    return error_new ("%s: not a regular file; " NAME_PROGRAM, file->path);

  /* A private mapping, since section headers and relocated bytes change.  */
  elf_version (EV_CURRENT);
  file->elf = elf_begin (file->descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
  if (!gelf_getehdr (file->elf, &file->header))
    return explain_not_elf (file->path, file->descriptor);
  struct error *err = check_sections (file, status.st_size);
  if (err || (err = read_supplement (file)))
    return err;

  /* A file whose note is damaged is matched like one without a build id.  */
  const void *id;
  ssize_t id_size = dwelf_elf_gnu_build_id (file->elf, &id);
  if (file->supplement.is_self && file->supplement.checksum)
    file->build_id = xstrdup (file->supplement.checksum);
  else if (id_size > 0)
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
  free (file->supplement.checksum);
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

struct error *
elf_file_prepare_dwarf (struct elf_file *file)
{
  struct error *err = NULL;
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL;
       !err && elf_file_next_section (file, &scn, &header);)
    {
      const char *kind = debug_section_kind (file, &header);
      if (kind && !is_needed (kind))
        {
          /* Otherwise libdw would decompress it.  */
          header.sh_type = SHT_NOBITS;
          gelf_update_shdr (scn, &header);
        }
      else if (kind)
        err = decompress (file, scn, &header);
    }
  return err;
}

struct error *
elf_file_read_dwarf (struct elf_file *file)
{
  if (!elf_file_has_dwarf (file))
    return NULL;
  file->dwarf = dwarf_begin_elf (file->elf, DWARF_C_READ, NULL);
  if (!file->dwarf)
    return error_new ("%s: cannot read the debug information: %s; copy or "
                      "build the file again",
                      file->path, dwarf_errmsg (-1));
  return NULL;
}
