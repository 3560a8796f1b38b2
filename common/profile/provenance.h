/* Which profile this is, and where it came from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROFILE_PROVENANCE_H
#define AFDO_PROFILE_PROVENANCE_H

#include "common/profile/profile.h"

#include <stddef.h>

/* How an id is printed.  */
#define PRI_PROFILE_ID "016" PRIx64

/* A unit that a profile has changed gets an ELF note of this owner and type,
   which holds the result of profile_stamp.  */
#define STAMP_NOTE_OWNER "afdo"
#define STAMP_NOTE_TYPE 0x100

/* Return ID, at first 0, continued over the SIZE bytes at BYTES.  */
uint64_t id_add_bytes (uint64_t id, const void *bytes, size_t size);

/* Return a hash of all that a compiler can use of the sorted PROFILE.  */
uint64_t profile_hash (const struct profile *profile);

/* Return that hash, or what stands for it in the file that PROFILE was read
   from.  Then PROFILE need not have been read whole.  */
uint64_t profile_id (const struct profile *profile);

/* Give LABEL to every origin of PROFILE, or else to a new one.  */
void profile_set_label (struct profile *profile, const char *label);

/* Return a printable phrase for ORIGIN, which the caller frees.  */
char *origin_describe (const struct profile_origin *origin);

/* Return a line with the id of PROFILE, and one for each of its first few
   origins.  The caller frees the result.  */
char *profile_stamp (const struct profile *profile);

#endif
