/* Choosing what the index of our section lists.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/section.h"

#include "common/base.h"
#include "common/name.h"

#include <limits.h>

/* A compilation that wants a callee's inlined counts loads the functions that
   hold them.  These limits keep it from loading the whole program.  */
#define MAX_HOLDERS 8
#define ENOUGH_OF_INLINED_WEIGHT 0.95

/* The weight that one function has in inlined instances of one key.  */
struct holder
{
  struct reference reference;
  uint64_t weight;
};

struct indexer
{
  const struct profile *profile;
  struct reference *references;
  struct holder *holders;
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

static uint32_t
name_hash (const char *name)
{
  AUTO_FREE char *key = name_lookup_key (name);
  return section_key_hash (key);
}

static void
find_holders (struct indexer *indexer, size_t function,
              const struct instance *caller)
{
  ARRAY_FOR_EACH (inlined, caller->inlined)
    {
      struct counts total = instance_total (*inlined);
      counts_add (&total, &(*inlined)->entry);
      uint64_t weight = profile_executions (indexer->profile, &total);
      if (!weight)
        continue;
      struct holder holder
          = { { name_hash ((*inlined)->id.name), function }, weight };
      arrput (indexer->holders, holder);
      find_holders (indexer, function, *inlined);
    }
}

static int
compare_references (const void *left, const void *right)
{
  const struct reference *a = left, *b = right;
  return a->hash != b->hash ? COMPARE (a->hash, b->hash)
                            : COMPARE (a->function, b->function);
}

/* Within each key, put the heaviest holder first.  */
static int
compare_holders (const void *left, const void *right)
{
  const struct holder *a = left, *b = right;
  if (a->reference.hash == b->reference.hash && a->weight != b->weight)
    return COMPARE (b->weight, a->weight);
  return compare_references (&a->reference, &b->reference);
}

/* Return HOLDERS with one entry for each key and function.  */
static struct holder *
add_up_holders (struct holder *holders)
{
  struct holder *sums = NULL;
  ARRAY_SORT (holders, compare_references);
  ARRAY_FOR_EACH (holder, holders)
    if (sums && compare_references (&arrlast (sums), holder) == 0)
      arrlast (sums).weight
          = saturating_add (arrlast (sums).weight, holder->weight);
    else
      arrput (sums, *holder);
  ARRAY_SORT (sums, compare_holders);
  return sums;
}

static void
list_heaviest_holders (struct indexer *indexer)
{
  AUTO_ARRAY struct holder *holders = add_up_holders (indexer->holders);
  for (size_t first = 0, end = 0; first < arrlenu (holders); first = end)
    {
      double wanted = 0;
      for (; end < arrlenu (holders)
             && holders[end].reference.hash == holders[first].reference.hash;
           end++)
        wanted += (double)holders[end].weight * ENOUGH_OF_INLINED_WEIGHT;
      for (size_t i = first; i < end && i < first + MAX_HOLDERS && wanted > 0;
           i++)
        {
          arrput (indexer->references, holders[i].reference);
          wanted -= (double)holders[i].weight;
        }
    }
}

static void
list_function (struct indexer *indexer, uint32_t hash, size_t function)
{
  arrput (indexer->references, ((struct reference){ hash, function }));
}

struct reference *
section_references (const struct profile *profile)
{
  struct indexer indexer = { .profile = profile };
  for (size_t i = 0; i < arrlenu (profile->functions); i++)
    {
      const struct instance *function = profile->functions[i];
      list_function (&indexer, name_hash (function->id.name), i);
      if (function->id.source)
        list_function (&indexer, section_file_hash (function->id.source), i);
      find_holders (&indexer, i, function);
    }
  list_heaviest_holders (&indexer);
  arrfree (indexer.holders);
  ARRAY_SORT (indexer.references, compare_references);
  return indexer.references;
}
