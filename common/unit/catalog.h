/* The part of a profile that one compilation has asked for, by name.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UNIT_CATALOG_H
#define AFDO_UNIT_CATALOG_H

#include "common/format/profile-file.h"
#include "common/source/index.h"
#include "common/unit/body.h"

/* A function or an inlined call of the profile.  */
struct catalog_record
{
  const struct instance *instance;
  const struct instance *function; /* The one that holds it, or INSTANCE.  */
  const char *key;
  size_t rank; /* Its index in the catalog.  */
  /* The executions of its code points, without and with those within.  */
  double own_weight, weight;
};

struct catalog
{
  struct profile_reader reader;
  struct error *error; /* The first from loading.  */
  /* These are stb arrays.  Callers come before their inlined calls.  */
  struct catalog_record **records;
  struct declaration **declarations;

  const char *unit;  /* The path of the file being compiled.  */
  uint32_t compiler; /* The major version of the GCC that compiles it.  */
  bool no_recovery;  /* Take positions and names as they are.  */
  size_t unit_score; /* How much of that the best recorded path shares.  */
  size_t n_listed;   /* Of the reader's functions.  */
  struct source_index sources; /* As they are now.  */
  struct map keys, by_key, by_instance, asked, asked_holders, own_profiles;
};

/* Open PATH, and load the functions of each file with UNIT's base name.  */
struct error *catalog_init (struct catalog *catalog, const char *path,
                            const char *unit, uint32_t compiler);
void catalog_deinit (struct catalog *catalog);

/* Return a new declaration, which lives as long as CATALOG.  SYMBOL is null if
   the function has no assembler name.  */
const struct declaration *catalog_declare (struct catalog *catalog,
                                           const char *symbol,
                                           const char *plain_name,
                                           enum linkage linkage,
                                           const char *source, uint32_t line);

/* Load what the profile has under the names of FUNCTION.  */
void catalog_load (struct catalog *catalog,
                   const struct declaration *function);

/* Load the records with the lookup key KEY, and return them as an stb array
   that lasts until more is loaded.  */
struct catalog_record **catalog_group (struct catalog *catalog,
                                       const char *key);

/* Whether KEY is that of main, of which each program has its own.  */
bool is_main (const char *key);

/* Return how many trailing components the paths A and B share.  Build
   directories move, so the rest says nothing.  */
size_t shared_components (const char *a, const char *b);

/* Whether the recorded path UNIT is that of the file being compiled.  */
bool catalog_is_own_unit (const struct catalog *catalog, const char *unit);

/* Return the records that are of FUNCTION as an stb array, which the caller
   frees.  */
const struct catalog_record **
catalog_find (struct catalog *catalog, const struct declaration *function);

/* Likewise, but only those that are out of line and have counts.  */
const struct catalog_record **
catalog_own_profiles (struct catalog *catalog,
                      const struct declaration *function);

/* Return the heaviest of those, or null.  */
const struct catalog_record *
catalog_own_profile (struct catalog *catalog,
                     const struct declaration *function);

/* Return an out-of-line profile of TARGET that has counts, or null.  */
const struct catalog_record *
catalog_target_profile (struct catalog *catalog,
                        const struct identity *target);

const struct catalog_record *
catalog_record_of (const struct catalog *catalog,
                   const struct instance *instance);

/* Return the lookup key of NAME, a string of the profile.  */
const char *catalog_key (struct catalog *catalog, const char *name);

/* Whether ID, which the profile has at the place of a call of FUNCTION, names
   that function.  */
bool catalog_is_callee (struct catalog *catalog, const struct identity *id,
                        const struct declaration *function);

/* Whether ID names FUNCTION, with no context to go by.  */
bool catalog_names (struct catalog *catalog, const struct identity *id,
                    const struct declaration *function);

double catalog_executions (const struct catalog *catalog,
                           const struct counts *counts);

/* Likewise for their margin.  */
double catalog_margin (const struct catalog *catalog,
                       const struct counts *counts);

/* Return how often INSTANCE was entered.  */
double instance_entries (const struct catalog *catalog,
                         const struct instance *instance);

#endif
