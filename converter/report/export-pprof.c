/* A profile as pprof reads it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/export.h"

#include "common/profile/lines.h"
#include "common/util/base.h"
#include "common/util/utf8.h"
#include "converter/input/pprof.pb-c.h"
#include "converter/report/weight.h"
#include "converter/util/display.h"

#include <sys/param.h>
#include <zlib.h>

/* Have zlib write the header of gzip.  */
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)

/* The arrays are stb arrays.  */
struct pprof_writer
{
  const struct profile *profile;
  char **strings;
  Pprof__Function **functions;
  Pprof__Location **locations;
  Pprof__Sample **samples;
  struct map string_numbers, function_ids;
  void **blocks; /* All that the messages point to.  */
};

/* A line of an instance, and the calls that lead there.  */
struct frame
{
  const struct instance *instance;
  struct position at;
  const struct frame *caller;
};

static void
pprof_writer_deinit (struct pprof_writer *writer)
{
  ARRAY_FREE_ALL (writer->strings);
  ARRAY_FREE_ALL (writer->blocks);
  arrfree (writer->functions);
  arrfree (writer->locations);
  arrfree (writer->samples);
  map_deinit (&writer->string_numbers);
  map_deinit (&writer->function_ids);
}

/* Return a copy of the SIZE bytes at BYTES, which WRITER owns.  */
static void *
keep (struct pprof_writer *writer, const void *bytes, size_t size)
{
  arrput (writer->blocks, xmemdup (bytes, size, size));
  return arrlast (writer->blocks);
}

static uint64_t
string_number (struct pprof_writer *writer, const char *text)
{
  uintptr_t *count = (uintptr_t *)map_slot_string (&writer->string_numbers,
                                                   text ? text : "");
  if (!*count)
    {
      arrput (writer->strings, valid_utf8 (text ? text : ""));
      *count = arrlenu (writer->strings);
    }
  return *count - 1;
}

static uint64_t
function_id (struct pprof_writer *writer, const struct identity *id)
{
  const uintptr_t key[]
      = { (uintptr_t)id->name, (uintptr_t)id->source, id->line };
  uintptr_t *known
      = (uintptr_t *)map_slot (&writer->function_ids, key, sizeof key);
  if (!*known)
    {
      AUTO_FREE char *name = display_name (id->name, false);
      Pprof__Function function = PPROF__FUNCTION__INIT;
      function.id = *known = arrlenu (writer->functions) + 1;
      function.name = string_number (writer, name);
      function.linkage_name = string_number (writer, id->name);
      function.source = string_number (writer, id->source);
      function.line = id->line;
      arrput (writer->functions, keep (writer, &function, sizeof function));
    }
  return *known;
}

static Pprof__Line *
line_of (struct pprof_writer *writer, const struct frame *frame)
{
  const struct identity *id = &frame->instance->id;
  Pprof__Line line = PPROF__LINE__INIT;
  line.function = function_id (writer, id);
  /* The profile does not name a file that a body includes.  */
  if (id->line && frame->at.line < POSITION_BAND / 2)
    line.line = MAX ((int64_t)id->line + frame->at.line, 0);
  return keep (writer, &line, sizeof line);
}

/* Add a location for *FRAME and those that it was inlined into, and step over
   them.  Return its id.  */
static uint64_t
add_location (struct pprof_writer *writer, const struct frame **frame)
{
  AUTO_ARRAY Pprof__Line **lines = NULL;
  for (bool is_inlined = true; *frame && is_inlined; *frame = (*frame)->caller)
    {
      arrput (lines, line_of (writer, *frame));
      is_inlined = (*frame)->instance->kind == INSTANCE_INLINED;
    }
  Pprof__Location location = PPROF__LOCATION__INIT;
  location.id = arrlenu (writer->locations) + 1;
  location.n_lines = arrlenu (lines);
  location.lines = keep (writer, lines, location.n_lines * sizeof (void *));
  arrput (writer->locations, keep (writer, &location, sizeof location));
  return location.id;
}

static void
add_sample (struct pprof_writer *writer, const struct frame *frame,
            uint64_t count)
{
  AUTO_ARRAY uint64_t *ids = NULL;
  while (frame)
    {
      uint64_t id = add_location (writer, &frame);
      arrput (ids, id);
    }
  int64_t value = (int64_t)MIN (count, INT64_MAX);
  Pprof__Sample sample = PPROF__SAMPLE__INIT;
  sample.n_locations = arrlenu (ids);
  sample.locations = keep (writer, ids, sample.n_locations * sizeof *ids);
  sample.n_values = 1;
  sample.values = keep (writer, &value, sizeof value);
  arrput (writer->samples, keep (writer, &sample, sizeof sample));
}

static void
add_instance (struct pprof_writer *writer, const struct instance *instance,
              const struct frame *caller)
{
  SCOPED (lines) lines;
  lines_init (&lines, writer->profile, instance->points, true);
  ARRAY_FOR_EACH (line, lines.items)
    if (line->count)
      add_sample (writer, &(struct frame){ instance, line->at, caller },
                  plain_executions (writer->profile, line->count));
  ARRAY_FOR_EACH (inlined, instance->inlined)
    add_instance (writer, *inlined,
                  &(struct frame){ instance, (*inlined)->call, caller });
}

static void
write_gzip (FILE *stream, uint8_t *bytes, size_t size)
{
  z_stream zlib = { .next_in = bytes, .avail_in = size };
  if (deflateInit2 (&zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                    MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY)
      != Z_OK)
    xmalloc_failed (size);
  zlib.avail_out = deflateBound (&zlib, size);
  AUTO_FREE uint8_t *packed = xmalloc (zlib.avail_out);
  zlib.next_out = packed;
  deflate (&zlib, Z_FINISH);
  fwrite (packed, 1, zlib.total_out, stream);
  deflateEnd (&zlib);
}

void
export_pprof (const struct profile *profile, FILE *stream)
{
  SCOPED (pprof_writer) writer = { .profile = profile };
  string_number (&writer, "");
  Pprof__Quantity quantity = PPROF__QUANTITY__INIT;
  quantity.name = string_number (&writer, "executions");
  quantity.unit = string_number (&writer, "count");
  ARRAY_FOR_EACH (function, profile->functions)
    add_instance (&writer, *function, NULL);

  Pprof__Profile message = PPROF__PROFILE__INIT;
  message.n_quantities = 1;
  message.quantities = (Pprof__Quantity *[]){ &quantity };
  message.n_samples = arrlenu (writer.samples);
  message.samples = writer.samples;
  message.n_locations = arrlenu (writer.locations);
  message.locations = writer.locations;
  message.n_functions = arrlenu (writer.functions);
  message.functions = writer.functions;
  message.n_strings = arrlenu (writer.strings);
  message.strings = writer.strings;
  AUTO_FREE uint8_t *bytes
      = xmalloc (pprof__profile__get_packed_size (&message));
  write_gzip (stream, bytes, pprof__profile__pack (&message, bytes));
}
