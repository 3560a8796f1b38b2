/* The code of vmlinux or a module, as Linux lays it out in memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/kernel-image.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/binary/module-layout.h"
#include "converter/input/address-space.h"
#include "converter/record/emulate/protocol.h"
#include "converter/record/perf-file.h"

#include <fts.h>
#include <sys/mman.h>
#include <sys/param.h>

/* More than x86-64 lets a kernel have.  */
#define MAX_IMAGE_SIZE (UINT64_C (1) << 30)

/* The fewest bytes that tell one page from another.  */
#define MIN_EVIDENCE 32

/* A comparison is given up once this many bytes are mostly different.  */
#define FIRST_IMPRESSION 256

/* Return the section .text of vmlinux.  The rest is freed after booting.  */
static struct placed_code *
vmlinux_layout (const struct elf_file *file, struct kernel_image *image)
{
  struct placed_code *layout = NULL;
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL;
       !layout && elf_file_next_section (file, &scn, &header);)
    {
      if (strcmp (elf_file_section_name (file, &header), ".text") != 0
          || header.sh_type != SHT_PROGBITS
          || !is_kernel_address (header.sh_addr))
        continue;
      const Elf_Data *data = elf_rawdata (scn, NULL);
      if (!data)
        break;
      struct placed_code text
          = { header.sh_addr % CODE_PAGE_SIZE, data->d_size, header.sh_offset,
              data->d_buf };
      image->link_address = header.sh_addr - text.position;
      image->mapping->offset = text.offset - text.position;
      arrput (layout, text);
    }
  return layout;
}

static struct error *
read_image (struct kernel_image **images, const char *path)
{
  SCOPED (elf_file) file = { 0 };
  struct error *err = elf_file_init (&file, path);
  if (err)
    return err;
  AUTO_FREE char *real_path = lrealpath (path);
  ARRAY_FOR_EACH (known, *images)
    if (strcmp (known->mapping->path, real_path) == 0)
      return NULL;

  struct kernel_image image = { .mapping = XCNEW (struct mapping_record),
                                .is_module = file.header.e_type == ET_REL };
  *image.mapping
      = (struct mapping_record){ .header = { PERF_RECORD_MMAP2,
                                             PERF_RECORD_MISC_KERNEL, 0 },
                                 .pid = KERNEL_PID,
                                 .protection = PROT_READ | PROT_EXEC };
  mapping_set_path (image.mapping, real_path);
  mapping_set_build_id (image.mapping, &file);
  AUTO_ARRAY struct placed_code *layout
      = (image.is_module ? module_layout (&file)
                         : vmlinux_layout (&file, &image));
  uint64_t end
      = layout ? arrlast (layout).position + arrlast (layout).size : 0;
  if (end > MAX_IMAGE_SIZE || (!end && !image.is_module))
    {
      kernel_image_deinit (&image);
      return error_new ("%s: it has no code of a kernel; give -b the vmlinux "
                        "and the modules that the kernel's build left",
                        path);
    }
  image.size = roundup (end, CODE_PAGE_SIZE);
  image.code = xcalloc (image.size, 1);
  ARRAY_FOR_EACH (part, layout)
    memcpy (image.code + part->position, part->bytes, part->size);
  arrput (*images, image);
  return NULL;
}

static int
compare_names (const FTSENT **a, const FTSENT **b)
{
  return strcmp ((*a)->fts_name, (*b)->fts_name);
}

/* Deeper files of the name vmlinux unpack the kernel.  */
static bool
is_image (const FTSENT *entry)
{
  return entry->fts_info == FTS_F
         && (ends_with (entry->fts_name, ".ko")
             || (entry->fts_level == 1
                 && strcmp (entry->fts_name, "vmlinux") == 0));
}

struct error *
kernel_images_read (struct kernel_image **images, const char *path)
{
  struct stat status;
  if (stat (path, &status) != 0 || !S_ISDIR (status.st_mode))
    return read_image (images, path);
  FTS *tree
      = fts_open ((char *[]){ (char *)path, NULL },
                  FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR, compare_names);
  if (!tree)
    return error_from_errno (path, "read");
  struct error *err = NULL;
  for (const FTSENT *entry; !err && (entry = fts_read (tree));)
    if (is_image (entry))
      err = read_image (images, entry->fts_path);
  fts_close (tree);
  return err;
}

/* Padding says nothing, nor do the zeros of a missing address.  */
static bool
is_evidence (unsigned char byte)
{
  return byte != 0 && byte != 0x90 && byte != 0xcc;
}

double
kernel_image_likeness (const struct kernel_image *image, uint64_t position,
                       const unsigned char *bytes)
{
  const unsigned char *own = image->code + position;
  size_t compared = 0, equal = 0, end = 0;
  for (size_t i = 0; i < CODE_PAGE_SIZE; i++)
    if (is_evidence (own[i]))
      {
        equal += own[i] == bytes[i];
        end = i + 1;
        if (++compared == FIRST_IMPRESSION && equal < compared / 4)
          return 0;
      }
  /* A module is not one that merely starts like it.  */
  for (size_t i = end; image->is_module && i < CODE_PAGE_SIZE; i++)
    compared += is_evidence (bytes[i]);
  return compared < MIN_EVIDENCE ? -1 : (double)equal / (double)compared;
}

void
kernel_image_deinit (struct kernel_image *image)
{
  free (image->mapping);
  free (image->code);
}
