/* The notes that say which profiles a binary was built with.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/stamps.h"

#include "common/profile/provenance.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "common/util/file-kind.h"
#include "converter/binary/elf-file.h"

#include <sys/stat.h>

bool
is_elf_file (const char *path)
{
  struct stat status;
  FILE *stream = stat (path, &status) == 0 && S_ISREG (status.st_mode)
                     ? fopen (path, "re")
                     : NULL;
  char magic[SELFMAG];
  bool is_elf = stream && fread (magic, sizeof magic, 1, stream) == 1
                && memcmp (magic, ELFMAG, sizeof magic) == 0;
  if (stream)
    fclose (stream);
  return is_elf;
}

static void
add_stamp (char ***stamps, const char *bytes, size_t size)
{
  AUTO_FREE char *text = xstrndup (bytes, size);
  ARRAY_FOR_EACH (known, *stamps)
    if (strcmp (*known, text) == 0)
      return;
  arrput (*stamps, xstrdup (text));
}

static void
read_notes (Elf_Data *data, char ***stamps)
{
  GElf_Nhdr note;
  size_t owner, text;
  for (size_t next = 0;
       data && (next = gelf_getnote (data, next, &note, &owner, &text));)
    if (note.n_type == STAMP_NOTE_TYPE
        && note.n_namesz == sizeof STAMP_NOTE_OWNER
        && memcmp ((char *)data->d_buf + owner, STAMP_NOTE_OWNER,
                   note.n_namesz)
               == 0)
      add_stamp (stamps, (char *)data->d_buf + text, note.n_descsz);
}

struct error *
stamps_read (const char *path, char ***stamps)
{
  SCOPED (elf_file) file = { 0 };
  struct error *err = elf_file_init (&file, path);
  if (err)
    return err;
  bool awaits_link = false;
  GElf_Shdr header;
  for (Elf_Scn *section = NULL;
       elf_file_next_section (&file, &section, &header);)
    if (header.sh_type == SHT_NOTE)
      read_notes (elf_getdata (section, NULL), stamps);
    else if (starts_with (elf_file_section_name (&file, &header), ".gnu.lto_"))
      awaits_link = true;

  /* Some tools strip the table of sections too.  */
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr (file.elf, i, &segment); i++)
    if (segment.p_type == PT_NOTE)
      read_notes (elf_getdata_rawchunk (file.elf, (int64_t)segment.p_offset,
                                        segment.p_filesz, ELF_T_NHDR),
                  stamps);
  if (*stamps)
    return NULL;
  if (awaits_link)
    return error_new (
        "%s: is an object for LTO, which shows no profile yet; " NAME_LINKED,
        path);
  return error_new (
      "%s: is a binary that was not built with the plugin and a profile that "
      "has samples of it; build it with the options of 'afdo flags PROFILE'",
      path);
}
