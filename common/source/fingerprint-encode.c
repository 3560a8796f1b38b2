/* A fingerprint as the string that a profile stores; see docs/file-format.md.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/source/fingerprint.h"

#include "common/util/base.h"

#include <libiberty/safe-ctype.h>

#define NAME_LETTER 'N'
#define HEX_DIGITS "0123456789abcdef"

static void
put_number (char **text, char letter, uint32_t number)
{
  char word[sizeof "N12345678"];
  int length = snprintf (word, sizeof word, "%c%" PRIx32, letter, number);
  memcpy (arraddnptr (*text, length), word, length);
}

static void
put_phrase (char **text, char letter, const struct phrase *phrase)
{
  put_number (text, letter, phrase->form);
  ARRAY_FOR_EACH (name, phrase->names)
    put_number (text, ',', *name);
}

char *
fingerprint_encode (const struct fingerprint *fingerprint)
{
  AUTO_ARRAY char *text = NULL;
  ARRAY_FOR_EACH (name, fingerprint->names)
    {
      put_number (&text, NAME_LETTER, name->key);
      if (name->definition.form)
        put_phrase (&text, '=', &name->definition);
    }
  ARRAY_FOR_EACH (clause, fingerprint->clauses)
    put_phrase (&text, clause->kind, &clause->phrase);
  arrput (text, '\0');
  return xstrdup (text);
}

/* Step over a letter and the number after it.  */
static uint32_t
take_number (const char **text)
{
  uint32_t number = 0;
  for (++*text; **text && strchr (HEX_DIGITS, **text); ++*text)
    number = 16 * number + (strchr (HEX_DIGITS, **text) - HEX_DIGITS);
  return number;
}

/* Raise *N_NAMES to the number of names that the result needs.  */
static struct phrase
take_phrase (const char **text, size_t *n_names)
{
  struct phrase phrase = { take_number (text), NULL };
  while (**text == ',')
    {
      uint32_t name = take_number (text);
      arrput (phrase.names, name);
      if (name >= *n_names)
        *n_names = (size_t)name + 1;
    }
  return phrase;
}

bool
fingerprint_decode (struct fingerprint *fingerprint, const char *text)
{
  *fingerprint = (struct fingerprint){ 0 };
  size_t n_names = 0;
  while (*text == NAME_LETTER)
    {
      uint32_t name = fingerprint_add_name (fingerprint, take_number (&text));
      if (name + 1 != arrlenu (fingerprint->names)
          || fingerprint->names[name].definition.form
          || fingerprint->names[name].definition.names)
        return false;
      if (*text == '=')
        fingerprint->names[name].definition = take_phrase (&text, &n_names);
    }
  while (ISUPPER (*text))
    {
      struct clause clause = { .kind = *text };
      clause.phrase = take_phrase (&text, &n_names);
      arrput (fingerprint->clauses, clause);
    }
  return !*text && n_names <= arrlenu (fingerprint->names);
}
