/* Reading headings such as "[main:1 @ foo]", which name a calling context.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FORMAT_TEXT_CONTEXTS_H
#define AFDO_FORMAT_TEXT_CONTEXTS_H

#include "common/format/text-scan.h"

/* The innermost frame of a context.  */
struct scanned_context
{
  char *symbol;            /* As it is written.  */
  struct instance *caller; /* Null for a function.  */
  struct position call;
  size_t depth;  /* The number of frames.  */
  void **latest; /* The place for its instance in the map.  */
};

/* Read TEXT, a context in brackets or the name of a function.  Namesakes are
   spelled alike, so the caller is the latest instance under its spelling in
   the map CONTEXTS.  One that has not been seen is added to the profile.  */
struct scanned_context scan_context (struct scanner *scanner, char *text,
                                     struct map *contexts);

enum instance_kind scan_instance_kind (struct scanner *scanner,
                                       const char *text);

#endif
