/* Names, text and numbers as the reports show them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_DISPLAY_H
#define AFDO_UTIL_DISPLAY_H

#include "common/util/json.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Return NAME demangled, with its parameters if WITH_PARAMETERS.  The caller
   frees the result.  */
char *display_name (const char *name, bool with_parameters);

/* Whether WANTED is the canonical NAME, or either of its demangled forms.  */
bool display_name_matches (const char *name, const char *wanted);

/* Print TEXT, made printable.  */
void display_text (FILE *stream, const char *text);

/* Likewise print the demangled NAME, and the base name of UNIT if any.  */
void display_function (FILE *stream, const char *name, const char *unit);

/* Return SIZE BYTES in hexadecimal.  The caller frees the result.  */
char *build_id_text (const void *bytes, size_t size);

/* PART as a percentage of WHOLE, or 0 if that is 0.  */
double percentage (uint64_t part, uint64_t whole);

/* Whether PERCENT, printed with two decimals, is below LEAST.  */
bool percentage_is_below (double percent, double least);

/* Print VALUE and a newline, and release VALUE.  */
void json_print (FILE *stream, json_t *value);

#endif
