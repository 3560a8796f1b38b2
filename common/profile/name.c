/* Canonical function names.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/name.h"

#include "common/util/base.h"

#include <libiberty/demangle.h>

/* The demangler takes stack in proportion to the length of a name.  */
#define MAX_DEMANGLED_LENGTH 16384

static const struct suffix
{
  const char *text;
  bool needs_number, is_fragment;
} suffixes[] = {
  { ".part", true, true },         { ".__part", true, true },
  { ".cold", false, true },        { ".isra", true, false },
  { ".constprop", true, false },   { ".lto_priv", true, false },
  { ".localalias", false, false }, { ".llvm", true, false },
};

bool
name_is_mangled (const char *name)
{
  return starts_with (name, "_Z");
}

static bool
ends_component (char c)
{
  return c == '\0' || c == '.' || c == '@';
}

/* Return the length of the ".N" at TEXT, or 0 if there is none.  */
static size_t
serial_number_length (const char *text)
{
  size_t digits = *text == '.' ? strspn (text + 1, "0123456789") : 0;
  return digits && ends_component (text[1 + digits]) ? 1 + digits : 0;
}

/* If an optimiser's suffix is at *TEXT, step over it and return it.  */
static const struct suffix *
take_suffix (const char **text)
{
  if (**text != '.')
    return NULL;
  for (size_t i = 0; i < ARRAY_SIZE (suffixes); i++)
    {
      size_t length = strlen (suffixes[i].text);
      if (strncmp (*text, suffixes[i].text, length) != 0
          || !ends_component ((*text)[length]))
        continue;
      size_t number = serial_number_length (*text + length);
      if (number || !suffixes[i].needs_number)
        {
          *text += length + number;
          return &suffixes[i];
        }
    }
  return NULL;
}

char *
name_canonical (const char *symbol)
{
  char *name = xmalloc (strlen (symbol) + 1), *end = name;
  while (*symbol && (end == name || *symbol != '@'))
    if (end == name || !take_suffix (&symbol))
      *end++ = *symbol++;
  *end = '\0';
  return name;
}

bool
name_is_fragment (const char *symbol)
{
  while ((symbol = strchr (symbol, '.')))
    {
      const struct suffix *suffix = take_suffix (&symbol);
      if (!suffix)
        symbol++;
      else if (suffix->is_fragment)
        return true;
    }
  return false;
}

/* Whether the mangled NAME has reached a constructor or destructor of its own
   at DIGIT, rather than an identifier that looks like one.  The demangler gets
   only that much, as it would not see past an ABI tag.  */
static bool
chooses_variant (const char *name, const char *digit)
{
  AUTO_FREE char *head = xasprintf ("%.*s2%sEv", (int)(digit - name), name,
                                    digit[-1] == 'I' ? "v" : "");
  return digit[-1] == 'D' ? is_gnu_v3_mangled_dtor (head) != 0
                          : is_gnu_v3_mangled_ctor (head) != 0;
}

/* Return the digit that says which variant NAME is, if it is a constructor or
   a destructor other than the deleting one.  */
static const char *
find_variant_digit (const char *name)
{
  if (!name_is_mangled (name) || strlen (name) > MAX_DEMANGLED_LENGTH)
    return NULL;
  for (const char *next = name; (next = strpbrk (next, "CD")); next++)
    {
      bool inherited = next[0] == 'C' && next[1] == 'I';
      const char *digit = next + 1 + inherited;
      if (*digit >= '1' && *digit <= '5'
          && (inherited || (digit[1] && strchr ("EIB", digit[1])))
          && chooses_variant (name, digit))
        return digit;
    }
  return NULL;
}

char *
name_variant (const char *name, char variant)
{
  const char *digit = find_variant_digit (name);
  if (!digit)
    return NULL;
  char *result = xstrdup (name);
  result[digit - name] = variant;
  return result;
}

/* Return the length of the plain NAME without its template arguments.  */
static size_t
length_before_arguments (const char *name)
{
  static const char *const operators[]
      = { "operator<=>", "operator<<=", "operator<<",
          "operator<=",  "operator<",   "<" };
  size_t length = strcspn (name, "<");
  if (!name[length])
    return length;
  for (size_t i = 0; i < ARRAY_SIZE (operators); i++)
    if (starts_with (name, operators[i]))
      {
        length = strlen (operators[i]);
        length += strcspn (name + length, "<");
        break;
      }
  return name[length] && name[length - 1] == ' ' ? length - 1 : length;
}

char *
name_lookup_key (const char *name)
{
  if (name_is_mangled (name))
    {
      char *base = name_variant (name, '2');
      return base ? base : xstrdup (name);
    }
  char *key = xstrndup (name, length_before_arguments (name));
  char *dot = strchr (key, '.');
  if (dot && dot > key && !dot[serial_number_length (dot)])
    *dot = '\0';
  return key;
}
