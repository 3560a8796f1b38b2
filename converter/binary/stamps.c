/* The notes that say which profiles a binary was built with.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/stamps.h"

#include "common/profile/provenance.h"
#include "common/util/base.h"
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
  GElf_Shdr header;
  for (Elf_Scn *section = NULL;
       elf_file_next_section (&file, &section, &header);)
    if (header.sh_type == SHT_NOTE)
      read_notes (elf_getdata (section, NULL), stamps);

  /* Some tools strip the table of sections too.  */
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr (file.elf, i, &segment); i++)
    if (segment.p_type == PT_NOTE)
      read_notes (elf_getdata_rawchunk (file.elf, (int64_t)segment.p_offset,
                                        segment.p_filesz, ELF_T_NHDR),
                  stamps);
  return NULL;
}
