/* The listing of a binary's code, with its source positions and its counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_DISASSEMBLY_H
#define AFDO_DISASSEMBLY_H

#include "converter/correlate/execution.h"

/* Zeroed options give a plain listing of everything.  */
struct disassembly_options
{
  /* An stb array of the functions to show, with their clones and parts.  A
     name may be mangled or not, and may leave out the parameters.  */
  const char **functions;
  enum syntax syntax;
  bool preview; /* Show only PREVIEW_LENGTH instructions, and the last few.  */
  size_t preview_length;
  bool show_source_locations;
  bool show_canonical_names;
  bool demangle;
};

/* List the code of BINARY.  RECORDED is an stb array of its samples of each
   kind.  If there are any, list what ran, and give each block its counts.  */
struct error *disassembly_write (struct binary *binary,
                                 const struct recorded_binary *recorded,
                                 const struct disassembly_options *options,
                                 FILE *stream);

#endif
