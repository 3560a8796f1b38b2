/* Where in the source the code of one function came from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/source-map.h"

#include "converter/binary/internal.h"

void
source_map_deinit (struct source_map *map)
{
  ARRAY_FOR_EACH (scope, map->scopes)
    {
      arrfree (scope->ranges);
      arrfree (scope->label_lines);
      arrfree (scope->variable_lines);
    }
  arrfree (map->scopes);
  arrfree (map->spans);
  arrfree (map->rows);
}

uint32_t
source_map_scope_at (const struct source_map *map, uint64_t address)
{
  const struct source_span *span = LAST_UP_TO (map->spans, address);
  return span ? span->scope : 0;
}

const struct source_row *
source_map_row_at (const struct source_map *map, uint64_t address)
{
  const struct source_row *row = LAST_UP_TO (map->rows, address);
  /* A row of one part says nothing of the other.  */
  if (row)
    ARRAY_FOR_EACH (part, map->scopes[0].ranges)
      if (row->address >= part->start && address < part->end)
        return row;
  return NULL;
}
