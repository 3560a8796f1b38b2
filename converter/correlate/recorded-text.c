/* Debug information has no checksum of the source, so a file's time and its
   layout must vouch for it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/recorded-text.h"

#include "common/source/fingerprint.h"
#include "common/util/base.h"

#include <sys/param.h>

struct fingerprint_reader
{
  struct profile *profile;
  struct timespec built;
  struct source_index index;
  struct map fingerprints; /* By file and line.  */
};

static void
fingerprint_reader_deinit (struct fingerprint_reader *reader)
{
  source_index_deinit (&reader->index);
  map_deinit (&reader->fingerprints);
}

static bool
is_older (const struct source_file *file, struct timespec time)
{
  struct timespec changed = file->text.changed;
  return changed.tv_sec != time.tv_sec ? changed.tv_sec < time.tv_sec
                                       : changed.tv_nsec < time.tv_nsec;
}

/* Return the fingerprint at LINE of FILE, or "" if it is not known.  */
static const char *
read_fingerprint (struct fingerprint_reader *reader,
                  const struct source_file *file, uint32_t line)
{
  ARRAY_FOR_EACH (header, file->visible)
    if (!is_older (*header, reader->built))
      return "";
  SCOPED (fingerprint) fingerprint;
  fingerprint_init (&fingerprint, &reader->index, file, line);
  AUTO_FREE char *encoded = fingerprint_encode (&fingerprint);
  return map_intern (&reader->profile->strings, encoded);
}

/* Return the number of lines from the definition of INSTANCE to the last of
   its positions in FILE.  */
static uint32_t
count_lines (const struct instance *instance, const struct source_file *file)
{
  int64_t limit = arrlen (file->text.running_digests) - instance->id.line;
  int32_t last = 0;
  ARRAY_FOR_EACH (point, instance->points)
    if (point->at.line < limit)
      last = MAX (last, point->at.line);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    if ((*inlined)->call.line < limit)
      last = MAX (last, (*inlined)->call.line);
  return last + 1;
}

static void
add_text (struct fingerprint_reader *reader, struct instance *instance)
{
  ARRAY_FOR_EACH (inlined, instance->inlined)
    add_text (reader, *inlined);
  const struct identity *id = &instance->id;
  const struct source_file *file
      = id->source && id->line ? source_index_open (&reader->index, id->source)
                               : NULL;
  if (!file || !is_older (file, reader->built)
      || !source_text_fits (&file->text, instance, id->line))
    return;
  instance->digest = source_text_digest (&file->text, id->line,
                                         count_lines (instance, file));
  const uintptr_t key[] = { (uintptr_t)file, id->line };
  const char **fingerprint
      = (const char **)map_slot (&reader->fingerprints, key, sizeof key);
  if (!*fingerprint)
    *fingerprint = read_fingerprint (reader, file, id->line);
  instance->fingerprint = **fingerprint ? *fingerprint : NULL;
}

void
add_recorded_text (struct profile *profile, struct timespec built)
{
  SCOPED (fingerprint_reader) reader = { .profile = profile, .built = built };
  ARRAY_FOR_EACH (function, profile->functions)
    add_text (&reader, *function);
}

static void
drop_fingerprints (const struct profile *profile, struct instance **instances)
{
  ARRAY_FOR_EACH (instance, instances)
    {
      if (!instance_was_sampled (profile, *instance))
        (*instance)->fingerprint = NULL;
      drop_fingerprints (profile, (*instance)->inlined);
    }
}

void
drop_unsampled_fingerprints (struct profile *profile)
{
  drop_fingerprints (profile, profile->functions);
}
