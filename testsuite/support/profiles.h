/* Profiles for unit tests: random ones, and their files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_TEST_PROFILES_H
#define AFDO_TEST_PROFILES_H

#include "common/format/profile-file.h"
#include "common/util/fields.h"

/* Fill the empty PROFILE with up to N_FUNCTIONS functions, drawing on RANDOM.
   Two such profiles overlap, and use all of the model between them.  */
void random_profile (struct profile *profile, unsigned n_functions,
                     uint64_t (*random) (void));

/* Sort PROFILE and return its text form, which the caller frees.  */
char *profile_as_text (struct profile *profile);

/* Sort PROFILE and append its gcov file for GCC_MAJOR to FILE.  */
void profile_as_gcov (struct profile *profile, unsigned gcc_major,
                      struct buffer *file);

/* Replace the file PATH by SIZE BYTES.  */
void save_bytes (const char *path, const void *bytes, size_t size);

/* Read TEXT into the empty PROFILE, by way of the file "text".  */
struct error *profile_from_text (const char *text, struct profile *profile);

#endif
