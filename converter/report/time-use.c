/* Where the time of recordings went.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/time-use.h"

#include "common/profile/name.h"
#include "common/util/base.h"
#include "common/util/params.h"
#include "converter/binary/source-map.h"

#include <math.h>

static struct time_part *
find_part (struct time_use *time, struct time_part part)
{
  part.binary = map_intern (&time->strings, part.binary);
  part.function = map_intern (&time->strings, part.function);
  part.unit = map_intern (&time->strings, part.unit);
  part.amount = 0;
  const uintptr_t key[] = { part.place, (uintptr_t)part.binary,
                            (uintptr_t)part.function, (uintptr_t)part.unit };
  void **slot = map_slot (&time->by_key, key, sizeof key);
  if (!*slot)
    {
      *slot = xmemdup (&part, sizeof part, sizeof part);
      arrput (time->parts, *slot);
    }
  return *slot;
}

static void
add_part (struct time_use *time, struct time_part part)
{
  if (part.amount <= 0)
    return;
  find_part (time, part)->amount += part.amount;
  time->total += part.amount;
}

static const struct sample_total *
total_of (const struct recorded_binary *samples)
{
  return samples->with_branches.samples ? &samples->with_branches
                                        : &samples->plain;
}

/* Return the addresses where the samples of a binary were taken.  */
static const struct tally_entry *
moments_of (const struct time_use *time, const struct recorded_binary *samples)
{
  if (time->has_looks && total_of (samples)->looked_ahead)
    return samples->times;
  return samples->addresses ? samples->addresses : samples->stack_addresses;
}

/* Return the nanoseconds of MOMENT, one of SAMPLES, if those are known.  */
static double
amount_of (const struct recorded_binary *samples,
           const struct tally_entry *moment)
{
  if (!moment->events)
    return (double)moment->count;
  return (double)moment->events
         / (total_of (samples)->unit == PERIOD_CYCLES
                ? params.cycles_per_nanosecond
                : 1);
}

static bool
measures_time (const struct time_use *time,
               const struct recorded_binary *samples)
{
  const struct sample_total *total = total_of (samples);
  return (total->unit == PERIOD_NANOSECONDS || total->unit == PERIOD_CYCLES
          || (time->has_looks && total->looked_ahead));
}

void
time_use_add_recording (struct time_use *time,
                        const struct recording *recording)
{
  time->has_looks = recording->kernel_time || recording->unmapped_time;
  ARRAY_FOR_EACH (samples, recording->binaries)
    time->has_looks |= samples->times != NULL;
  double amount = 0, count = 0;
  ARRAY_FOR_EACH (samples, recording->binaries)
    {
      time->is_not_time |= !measures_time (time, samples);
      ARRAY_FOR_EACH (moment, moments_of (time, samples))
        {
          amount += amount_of (samples, moment);
          count += (double)moment->count;
          time->samples = saturating_add (time->samples, moment->count);
        }
    }

  /* Other recordings keep no periods for samples that lie nowhere.  */
  double unmapped = time->has_looks
                        ? (double)recording->unmapped_time
                        : (double)recording->skipped[DROP_NO_MAPPING].samples
                              * amount / fmax (count, 1);
  add_part (time, (struct time_part){ TIME_NO_FILE, .amount = unmapped });
  add_part (time, (struct time_part){
                      TIME_KERNEL, .amount = (double)recording->kernel_time });
}

/* Return the part for all of SAMPLES, which are not rebuilt.  */
static struct time_part
foreign_part (const struct recorded_binary *samples)
{
  const char *path = samples->path;
  if (samples->origin == ORIGIN_MODULE
      || (path && strcmp (path, KERNEL_PATH) == 0))
    return (struct time_part){ .place = TIME_KERNEL };
  if (!path || path_is_anonymous (path))
    return (struct time_part){ .place = TIME_NO_FILE };
  return (struct time_part){ TIME_OTHER_BINARY, .binary = lbasename (path) };
}

static double **
address_slot (struct time_use *time, const struct binary *binary,
              uint64_t address)
{
  const uint64_t key[] = { (uintptr_t)binary, address };
  return (double **)map_slot (&time->by_address, key, sizeof key);
}

/* Complete PART, which lies at OFFSET of BINARY, and add it.  */
static void
add_located (struct time_use *time, struct binary *binary, uint64_t offset,
             struct time_part part)
{
  uint64_t address;
  const struct symbol *symbol
      = binary_address_of_offset (binary, offset, &address)
            ? binary_symbol_at (binary, address)
            : NULL;
  AUTO_FREE char *name = symbol ? name_canonical (symbol->name) : NULL;
  struct identity id = { .name = name };
  if (part.place == TIME_REBUILT && binary_offset_is_stub (binary, offset))
    part.place = TIME_STUBS;
  else if (part.place == TIME_REBUILT
           && !(symbol && symbol_is_from_gcc (binary, symbol)
                && symbol_identity (binary, symbol, &id)))
    part.place = TIME_NOT_COMPILED;
  else if (part.place == TIME_REBUILT)
    {
      double **amount = address_slot (time, binary, address);
      if (!*amount)
        *amount = XCNEW (double);
      **amount += part.amount;
    }
  part.function = id.name;
  part.unit = id.unit;
  add_part (time, part);
}

void
time_use_add_binary (struct time_use *time, struct binary *binary,
                     const struct recorded_binary *samples, bool is_rebuilt)
{
  struct time_part part = foreign_part (samples);
  if (is_rebuilt)
    part = (struct time_part){
      TIME_REBUILT, .binary = lbasename (samples->path ? samples->path
                                                       : binary_path (binary))
    };
  ARRAY_FOR_EACH (moment, moments_of (time, samples))
    {
      part.amount = amount_of (samples, moment);
      if (binary)
        add_located (time, binary, moment->from, part);
      else
        add_part (time, part);
    }
}

void
time_use_add (struct time_use *to, const struct time_use *from)
{
  ARRAY_FOR_EACH (part, from->parts)
    add_part (to, **part);
  to->samples = saturating_add (to->samples, from->samples);
  to->is_not_time |= from->is_not_time;
}

void
time_use_deinit (struct time_use *time)
{
  ARRAY_FREE_ALL (time->parts);
  map_deinit (&time->strings);
  map_deinit (&time->by_key);
  map_deinit_with (&time->by_address, free_pointer_at);
}

double
time_use_at (const struct time_use *time, const struct binary *binary,
             uint64_t address)
{
  const uint64_t key[] = { (uintptr_t)binary, address };
  const double *amount = map_find (&time->by_address, key, sizeof key);
  return amount ? *amount : 0;
}
