/* The files that processes run, each read once.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_IMAGES_H
#define AFDO_RECORD_LOOKAHEAD_IMAGES_H

#include "common/util/map.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A program or a library.  Of another file, all is zero.  */
struct image
{
  bool is_native; /* The engine can follow its code.  */
  bool calls_ptrace, checks_leaks;
  uint8_t build_id_size, build_id[20];
  uint64_t code_shift;       /* The address of its code, less the offset.  */
  uint64_t *block_functions; /* See block_functions_in_file.  */
};

/* A zeroed set is empty.  */
struct images
{
  struct map by_identity;
  struct image **all; /* An stb array.  */
};

/* Return the image of the file at PATH.  Return null if there is none, or if
   INODE is neither its number nor 0.  */
const struct image *images_find (struct images *images, const char *path,
                                 ino_t inode);

/* Likewise, but quickly: return null too if it has not been read yet.  */
const struct image *images_find_known (const struct images *images,
                                       const char *path, ino_t inode);

void images_deinit (struct images *images);

#endif
