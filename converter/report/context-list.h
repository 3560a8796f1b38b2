/* The calling contexts of a profile, from the hottest down.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_CONTEXT_LIST_H
#define AFDO_REPORT_CONTEXT_LIST_H

#include "common/profile/profile.h"

struct listed_context
{
  char *path; /* Such as "main:1 @ foo", with demangled names.  */
  const struct instance *instance;
  /* Its weight is without that of the contexts within it.  */
  uint64_t weight, entry;
};

struct context_list
{
  struct listed_context *items; /* An stb array.  */
};

/* List the contexts of PROFILE that have weight.  With WITH_BASES, list the
   base profiles of its functions among them.  */
void context_list_init (struct context_list *list,
                        const struct profile *profile, bool with_bases);
void context_list_deinit (struct context_list *list);

#endif
