/* Positions and identities, and their order.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/position.h"

#include "common/util/base.h"

#include <libiberty/hashtab.h>

#define N_BANDS 1000

int32_t
position_line (const struct identity *function, const char *file,
               uint32_t line)
{
  uint32_t offset = line - function->line;
  if (!file || !function->source || file == function->source)
    return (int32_t)offset;
  /* Directories differ between builds.  */
  const char *name = lbasename (file);
  if (strcmp (name, lbasename (function->source)) != 0)
    offset += (1 + htab_hash_string (name) % N_BANDS) * POSITION_BAND;
  return (int32_t)offset;
}

int
position_compare (const struct position *a, const struct position *b)
{
  if (a->line != b->line)
    return COMPARE (a->line, b->line);
  if (a->column != b->column)
    return COMPARE (a->column, b->column);
  return COMPARE (a->discriminator, b->discriminator);
}

/* Null comes before every string.  */
static int
compare_strings (const char *a, const char *b)
{
  if (a == b)
    return 0;
  return a && b ? strcmp (a, b) : COMPARE (a != NULL, b != NULL);
}

int
identity_compare (const struct identity *a, const struct identity *b)
{
  int order = compare_strings (a->name, b->name);
  if (!order)
    order = compare_strings (a->unit, b->unit);
  if (!order)
    order = compare_strings (a->source, b->source);
  return order ? order : COMPARE (a->line, b->line);
}
