/* Reading the pprof files that continuous profilers write.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/error.h"
#include "converter/input/event-name.h"
#include "converter/input/formats.h"
#include "converter/input/text-words.h"

#include "converter/input/pprof.pb-c.h"

#include <sys/param.h>

/* The file is held in memory.  This limit is on its size without gzip.  */
#define MAX_PPROF_SIZE ((size_t)64 << 20)

#define NO_COLUMN SIZE_MAX

struct pprof_reader
{
  struct collector *collector;
  Pprof__Profile *profile;
  struct map locations; /* By id.  */
  /* Which of a sample's values hold its count and the sum of its periods.  */
  size_t count_column, events_column;
};

static void
pprof_reader_deinit (struct pprof_reader *reader)
{
  pprof__profile__free_unpacked (reader->profile, NULL);
  map_deinit (&reader->locations);
}

static const char *
string_at (const Pprof__Profile *profile, uint64_t index)
{
  return index < profile->n_strings ? profile->strings[index] : "";
}

/* Return the unit of QUANTITY, if that is a measure of work.  */
static enum period_unit
unit_of (const Pprof__Profile *profile, const Pprof__Quantity *quantity)
{
  const char *name = string_at (profile, quantity->name);
  if (strcmp (string_at (profile, quantity->unit), "nanoseconds") == 0)
    return strcmp (name, "delay") == 0 ? PERIOD_UNKNOWN : PERIOD_NANOSECONDS;
  return strstr (name, "sample") ? PERIOD_UNKNOWN : event_name_unit (name);
}

static struct error *
choose_columns (struct pprof_reader *reader)
{
  const Pprof__Profile *profile = reader->profile;
  struct collector *collector = reader->collector;
  reader->count_column = reader->events_column = NO_COLUMN;
  for (size_t i = profile->n_quantities; i-- > 0;)
    if (strstr (string_at (profile, profile->quantities[i]->name), "sample"))
      reader->count_column = i;
    else if (unit_of (profile, profile->quantities[i]) != PERIOD_UNKNOWN)
      reader->events_column = i;

  if (reader->events_column != NO_COLUMN)
    collector->unit
        = unit_of (profile, profile->quantities[reader->events_column]);
  else if (reader->count_column == NO_COLUMN)
    return error_new (
        "%s: a pprof file of %s, not of time; give a CPU profile",
        collector->name, string_at (profile, profile->quantities[0]->name));
  else if (profile->period_quantity)
    collector->unit = unit_of (profile, profile->period_quantity);
  return NULL;
}

/* Mappings may come from many processes and overlap, so each is given a
   process of its own.  */
static uint32_t
pid_of_mapping (uint64_t id)
{
  return id % ANY_PID;
}

static void
add_mapping (const struct pprof_reader *reader, const Pprof__Mapping *mapping)
{
  const char *path = string_at (reader->profile, mapping->path);
  const char *id = string_at (reader->profile, mapping->build_id);
  struct mmap_event event
      = { .pid = pid_of_mapping (mapping->id),
          .start = mapping->start,
          .size = mapping->end - mapping->start,
          .offset = mapping->offset,
          .path = *path ? path : NULL,
          .build_id = *id && !id[strspn (id, HEX_DIGITS)] ? id : NULL };
  if (mapping->end > mapping->start)
    collector_map (reader->collector, &event);
  else
    collector_map_link_addresses (reader->collector, event.pid, event.path,
                                  event.build_id);
}

/* Return the value of SAMPLE in COLUMN; 0 if it is missing or negative.  */
static uint64_t
value_in (const Pprof__Sample *sample, size_t column)
{
  return column < sample->n_values ? MAX (sample->values[column], 0) : 0;
}

static struct error *
add_sample (const struct pprof_reader *reader, const Pprof__Sample *recorded)
{
  uint64_t period = reader->profile->period;
  struct sample sample
      = { .count = value_in (recorded, reader->count_column),
          .events = value_in (recorded, reader->events_column) };
  if (reader->events_column == NO_COLUMN)
    sample.events = saturating_multiply (sample.count, period);
  else if (reader->count_column == NO_COLUMN && sample.events)
    sample.count = period ? MAX (sample.events / period, 1) : 1;
  if (sample.count > MAX_STATED_COUNT)
    return error_new ("%s: a count is above the limit of 2^48; scale the "
                      "counts down",
                      reader->collector->name);

  const Pprof__Location *leaf = NULL;
  if (recorded->n_locations)
    leaf = map_find (&reader->locations, recorded->locations, sizeof leaf->id);
  if (leaf)
    {
      sample.pid = pid_of_mapping (leaf->mapping);
      sample.address = leaf->address;
    }
  if (sample.count)
    collector_add_sample (reader->collector, &sample);
  return NULL;
}

static struct error *
index_locations (struct pprof_reader *reader)
{
  const Pprof__Profile *profile = reader->profile;
  bool has_address = false;
  for (size_t i = 0; i < profile->n_locations; i++)
    {
      Pprof__Location *location = profile->locations[i];
      *map_slot (&reader->locations, &location->id, sizeof location->id)
          = location;
      has_address |= location->address != 0;
    }
  if (has_address || profile->n_locations == 0)
    return NULL;
  return error_new ("%s: this pprof file names functions but has no "
                    "addresses; export it before it is symbolized",
                    reader->collector->name);
}

struct error *
pprof_read (struct collector *collector, struct stream *stream)
{
  struct cursor file = stream_peek (stream, MAX_PPROF_SIZE + 1);
  if (file.size > MAX_PPROF_SIZE)
    return error_new (
        "%s: not a recording, or a pprof file above the limit of "
        "%" PRIu64 " MiB; give perf.data, or smaller files",
        stream->name, (uint64_t)MAX_PPROF_SIZE >> 20);
  SCOPED (pprof_reader) reader
      = { collector,
          .profile = pprof__profile__unpack (NULL, file.size, file.data) };
  const Pprof__Profile *profile = reader.profile;
  if (!profile || !profile->n_quantities || !profile->n_strings)
    return not_a_recording (stream, 0);

  struct error *err = choose_columns (&reader);
  if (!err)
    err = index_locations (&reader);
  for (size_t i = 0; !err && i < profile->n_mappings; i++)
    add_mapping (&reader, profile->mappings[i]);
  for (size_t i = 0; !err && i < profile->n_samples; i++)
    err = add_sample (&reader, profile->samples[i]);
  return err;
}
