/* The files that processes run, each read once.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/images.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/binary/elf-file.h"
#include "converter/record/lookahead/block-symbols.h"
#include "converter/record/lookahead/cpu.h"

#include <elfutils/libdwelf.h>
#include <sys/stat.h>

static void
read_symbols (struct image *image, const struct elf_file *file, uint32_t type)
{
  Elf_Scn *section = elf_file_section_of_type (file, type);
  GElf_Shdr header;
  Elf_Data *data = section ? elf_getdata (section, NULL) : NULL;
  if (!data || !gelf_getshdr (section, &header))
    return;
  GElf_Sym symbol;
  for (int i = (int)header.sh_info; gelf_getsym (data, i, &symbol); i++)
    {
      const char *name
          = elf_strptr (file->elf, header.sh_link, symbol.st_name);
      if (!name)
        continue;
      image->calls_ptrace |= strcmp (name, "ptrace") == 0;
      image->checks_leaks |= (strcmp (name, "__asan_init") == 0
                              || strcmp (name, "__lsan_init") == 0);
    }
}

static void
read_image (struct image *image, const char *path)
{
  SCOPED (elf_file) file = { 0 };
  error_free (elf_file_init (&file, path));
  GElf_Ehdr header;
  if (!file.elf || !gelf_getehdr (file.elf, &header))
    return;
  image->is_native = (header.e_machine == CPU_ELF_MACHINE
                      && header.e_ident[EI_CLASS] == ELFCLASS64);

  const void *id;
  ssize_t size = dwelf_elf_gnu_build_id (file.elf, &id);
  if (size > 0 && (size_t)size <= sizeof image->build_id)
    memcpy (image->build_id, id, image->build_id_size = size);

  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr (file.elf, i, &segment); i++)
    if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
      image->code_shift = segment.p_vaddr - segment.p_offset;
  read_symbols (image, &file, SHT_DYNSYM);
  read_symbols (image, &file, SHT_SYMTAB);
  if (image->is_native)
    image->block_functions = block_functions_in_file (&file);
}

struct image_key
{
  uint64_t device, inode, seconds, nanoseconds;
};

/* Set *KEY for the file at PATH, if it is one that images_find accepts.  */
static bool
find_key (const char *path, ino_t inode, struct image_key *key)
{
  struct stat file;
  if (stat (path, &file) != 0 || !S_ISREG (file.st_mode)
      || (inode && file.st_ino != inode))
    return false;
  /* A program that is built again may get the same inode.  */
  *key = (struct image_key){ file.st_dev, file.st_ino, file.st_ctim.tv_sec,
                             file.st_ctim.tv_nsec };
  return true;
}

const struct image *
images_find_known (const struct images *images, const char *path, ino_t inode)
{
  struct image_key key;
  return find_key (path, inode, &key)
             ? map_find (&images->by_identity, &key, sizeof key)
             : NULL;
}

const struct image *
images_find (struct images *images, const char *path, ino_t inode)
{
  struct image_key key;
  if (!find_key (path, inode, &key))
    return NULL;
  void **slot = map_slot (&images->by_identity, &key, sizeof key);
  if (!*slot)
    {
      struct image image = { 0 };
      read_image (&image, path);
      /* A path in /proc is gone with its process.  */
      if (!image.is_native && !find_key (path, inode, &key))
        return NULL;
      *slot = xmemdup (&image, sizeof image, sizeof image);
      arrput (images->all, *slot);
    }
  return *slot;
}

void
images_deinit (struct images *images)
{
  ARRAY_FOR_EACH (image, images->all)
    arrfree ((*image)->block_functions);
  ARRAY_FREE_ALL (images->all);
  map_deinit (&images->by_identity);
}
