/* What every C file uses: allocation, arrays and scoped cleanup.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_BASE_H
#define AFDO_UTIL_BASE_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Otherwise libiberty.h declares a basename that conflicts with glibc's.  */
#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

#define STBDS_REALLOC(context, block, size) xrealloc (block, size)
#define STBDS_FREE(context, block) free (block)
#include <stb/stb_ds.h>

/* Declare a struct TYPE that TYPE_deinit releases at the end of its scope.
   Every such function accepts a zeroed or half-built object.  */
#define SCOPED(type) __attribute__ ((cleanup (type##_deinit))) struct type

/* Mark a pointer to be freed at the end of its scope.  */
#define AUTO_FREE __attribute__ ((cleanup (free_pointer_at)))

/* Likewise for an stb array.  */
#define AUTO_ARRAY __attribute__ ((cleanup (free_array_at)))

/* Point ITEM at each element of the stb array ARRAY in turn.  */
#define ARRAY_FOR_EACH(item, array)                                           \
  for (__auto_type item = (array);                                            \
       (item) && (item) < (array) + arrlen (array); (item)++)

/* Free the stb array ARRAY, and what each of its elements points to.  */
#define ARRAY_FREE_ALL(array)                                                 \
  do                                                                          \
    {                                                                         \
      ARRAY_FOR_EACH (owned_, array)                                          \
        free ((void *)*owned_);                                               \
      arrfree (array);                                                        \
    }                                                                         \
  while (0)

/* Sort the stb array ARRAY, which is null when empty.  */
#define ARRAY_SORT(array, compare)                                            \
  ((array) ? qsort (array, arrlenu (array), sizeof *(array), compare)         \
           : (void)0)

/* Of the N values of INDEX from 0, return the first for which IS_BEFORE is
   false, or else N.  It must be false for all later ones too.  */
#define PARTITION_POINT(index, n, is_before)                                  \
  ({                                                                          \
    size_t low_ = 0, high_ = (n);                                             \
    while (low_ < high_)                                                      \
      {                                                                       \
        const size_t index = low_ + (high_ - low_) / 2;                       \
        if (is_before)                                                        \
          low_ = (index) + 1;                                                 \
        else                                                                  \
          high_ = (index);                                                    \
      }                                                                       \
    low_;                                                                     \
  })

/* -1, 0 or 1 as A is below, equal to or above B.  */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int
compare_uint32 (const void *left, const void *right)
{
  return COMPARE (*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Return a copy of TEXT with "?" for each character that would command a
   terminal, or break a line or a column.  */
char *printable (const char *text);

static inline void
free_pointer_at (void *variable)
{
  free (*(void **)variable);
}

static inline void
free_array_at (void *variable)
{
  /* The variable has another type, so a cast would break aliasing rules.  */
  char *array;
  memcpy (&array, variable, sizeof array);
  arrfree (array);
}

static inline bool
starts_with (const char *text, const char *prefix)
{
  return strncmp (text, prefix, strlen (prefix)) == 0;
}

static inline bool
ends_with (const char *text, const char *suffix)
{
  size_t length = strlen (text), suffix_length = strlen (suffix);
  return (length >= suffix_length
          && strcmp (text + length - suffix_length, suffix) == 0);
}

static inline uint64_t
saturating_add (uint64_t a, uint64_t b)
{
  uint64_t sum;
  return __builtin_add_overflow (a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t
saturating_multiply (uint64_t a, uint64_t b)
{
  uint64_t product;
  return __builtin_mul_overflow (a, b, &product) ? UINT64_MAX : product;
}

#endif
