/* The code of vmlinux or a module, as Linux lays it out in memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_KERNEL_IMAGE_H
#define AFDO_RECORD_EMULATE_KERNEL_IMAGE_H

#include "converter/record/records.h"

#include <stdbool.h>

struct kernel_image
{
  /* Its path, its build id, and what of the file CODE starts with.  */
  struct mapping_record *mapping;
  bool is_module;
  unsigned char *code; /* Whole pages.  */
  uint64_t size;
  uint64_t link_address; /* Of CODE, in vmlinux.  */
};

/* Add to the stb array *IMAGES the file at PATH; or, from the directory there,
   its vmlinux and the modules at any depth.  */
struct error *kernel_images_read (struct kernel_image **images,
                                  const char *path);

/* Return how much the page of BYTES is like the one at POSITION in IMAGE, from
   0 to 1; or -1 if they have too little to tell by.  */
double kernel_image_likeness (const struct kernel_image *image,
                              uint64_t position, const unsigned char *bytes);

void kernel_image_deinit (struct kernel_image *image);

#endif
