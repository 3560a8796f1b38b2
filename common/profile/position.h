/* Places in the source, and the functions that hold them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROFILE_POSITION_H
#define AFDO_PROFILE_POSITION_H

#include <stdint.h>

/* A place within a function.  */
struct position
{
  int32_t line;           /* Counted from the function's own line.  */
  uint32_t column;        /* 0 if unknown.  */
  uint32_t discriminator; /* Without GCC 16's copy and multiplicity bits.  */
};

/* What tells one source function from another.  */
struct identity
{
  /* The canonical linkage name.  Debug information has only the plain name
     of an inlined C++ function with internal linkage.  */
  const char *name;
  /* The main source file of the translation unit, for a function with
     internal linkage; else null.  */
  const char *unit;
  /* Where the function is defined; null and 0 if unknown.  */
  const char *source;
  uint32_t line;
};

/* Return the line of a position in FUNCTION that lies at LINE of FILE.  The
   lines of each file that the body includes are moved to a band of their own,
   by a multiple of POSITION_BAND.  */
#define POSITION_BAND (1 << 20)
int32_t position_line (const struct identity *function, const char *file,
                       uint32_t line);

/* Total orders, for sorting and for equality.  */
int position_compare (const struct position *a, const struct position *b);
int identity_compare (const struct identity *a, const struct identity *b);

#endif
