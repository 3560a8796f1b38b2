/* The listing of a binary's code, with its source positions and its counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_DISASSEMBLY_H
#define AFDO_REPORT_DISASSEMBLY_H

#include "converter/binary/machine/listing.h"
#include "converter/input/recorded-binary.h"

#include <argp.h>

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
  bool show_probes;
  bool show_canonical_names;
  bool demangle;
  bool any_given; /* On the command line.  */
};

/* Its input is a struct disassembly_options.  */
extern const struct argp disassembly_argp;

/* Return INSTRUCTION as a listing has it.  The caller frees the result.  */
char *disassembly_text (struct binary *binary,
                        const struct instruction *instruction,
                        const struct disassembly_options *options);

struct listed_binary
{
  struct binary *binary;
  const struct recorded_binary *parts; /* An stb array, by kind of samples.  */
};

/* List the code of the stb array BINARIES on standard output.  Of one that has
   samples, list what ran, and give each block its counts.  */
struct error *disassembly_print (const struct listed_binary *binaries,
                                 const struct disassembly_options *options);

#endif
