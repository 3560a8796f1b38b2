/* Choosing what the index of our section lists.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/section.h"

#include "common/profile/name.h"
#include "common/util/base.h"

#include <limits.h>

struct indexer
{
  const struct profile *profile;
  struct section_reference *references;
  size_t function; /* The one being listed.  */
};

uint32_t
section_checksum (uint32_t crc, const void *bytes, size_t size)
{
  for (size_t done = 0, step; done < size; done += step)
    {
      step = size - done < INT_MAX ? size - done : INT_MAX;
      crc = xcrc32 ((const unsigned char *)bytes + done, (int)step, crc);
    }
  return crc;
}

uint32_t
section_key_hash (const char *key)
{
  return section_checksum (CHECKSUM_SEED, key, strlen (key));
}

uint32_t
section_file_hash (const char *path)
{
  const char *name = lbasename (path);
  return section_checksum (section_key_hash ("/"), name, strlen (name));
}

uint32_t
section_holder_hash (const char *key)
{
  return section_checksum (section_key_hash ("@"), key, strlen (key));
}

static void
list_under (struct indexer *indexer, uint32_t hash)
{
  arrput (indexer->references,
          ((struct section_reference){ hash, indexer->function }));
}

static void
list_as_holder (struct indexer *indexer, const struct instance *caller)
{
  ARRAY_FOR_EACH (inlined, caller->inlined)
    if (instance_was_sampled (indexer->profile, *inlined))
      {
        AUTO_FREE char *key = name_lookup_key ((*inlined)->id.name);
        list_under (indexer, section_holder_hash (key));
        list_as_holder (indexer, *inlined);
      }
}

static int
compare_references (const void *left, const void *right)
{
  const struct section_reference *a = left, *b = right;
  return a->hash != b->hash ? COMPARE (a->hash, b->hash)
                            : COMPARE (a->function, b->function);
}

struct section_reference *
section_references (const struct profile *profile)
{
  struct indexer indexer = { .profile = profile };
  for (; indexer.function < arrlenu (profile->functions); indexer.function++)
    {
      const struct instance *function = profile->functions[indexer.function];
      AUTO_FREE char *key = name_lookup_key (function->id.name);
      list_under (&indexer, section_key_hash (key));
      if (function->id.source)
        list_under (&indexer, section_file_hash (function->id.source));
      list_as_holder (&indexer, function);
    }

  AUTO_ARRAY struct section_reference *all = indexer.references;
  struct section_reference *distinct = NULL;
  ARRAY_SORT (all, compare_references);
  ARRAY_FOR_EACH (reference, all)
    if (!distinct || compare_references (&arrlast (distinct), reference) != 0)
      arrput (distinct, *reference);
  return distinct;
}
