/* Follow a function that has moved within its file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/follow.h"

#include "common/profile/name.h"
#include "common/util/base.h"
#include "converter/util/display.h"

#include <unistd.h>

static bool
is_readable (const char *path)
{
  return source_is_regular (path) && access (path, R_OK) == 0;
}

char *
locate_source (const char *path, const char *const *directories)
{
  ARRAY_FOR_EACH (directory, directories)
    for (const char *tail = path; tail && *tail; tail = strchr (tail + 1, '/'))
      {
        AUTO_FREE char *candidate = concat (*directory, "/", tail, NULL);
        if (is_readable (candidate))
          return xstrdup (candidate);
      }
  return is_readable (path) ? xstrdup (path) : NULL;
}

void
follower_deinit (struct follower *follower)
{
  ARRAY_FOR_EACH (text, follower->texts)
    source_text_deinit (*text);
  ARRAY_FREE_ALL (follower->texts);
  map_deinit (&follower->by_path);
}

/* Return the text of the recorded PATH, or null.  */
static const struct source_text *
text_of (struct follower *follower, const char *path)
{
  void **slot = map_slot_string (&follower->by_path, path);
  if (!*slot)
    {
      *slot = XCNEW (struct source_text);
      arrput (follower->texts, *slot);
      AUTO_FREE char *found = locate_source (path, follower->directories);
      if (found)
        source_text_init (*slot, found);
    }
  const struct source_text *text = *slot;
  return text->running_digests ? text : NULL;
}

static uint32_t
follow_digest (const struct source_text *text, const struct instance *instance)
{
  if (source_text_has_digest (text, instance, instance->id.line))
    return instance->id.line;
  uint32_t found = 0, n_found = 0;
  for (uint32_t line = 1; line < arrlenu (text->running_digests); line++)
    if (source_text_has_digest (text, instance, line))
      {
        found = line;
        n_found++;
      }
  return n_found == 1 ? found : 0;
}

/* Return the hash of the name by which the source calls the function NAME.  */
static uint32_t
hash_of_name (const char *name)
{
  AUTO_FREE char *shown = display_name (name, false);
  const char *colon = strrchr (shown, ':'), *last = colon ? colon + 1 : shown;
  return token_hash (last, strcspn (last, "<["));
}

/* Whether LINE of TEXT has a token with HASH.  A qualified name may go on in
   the next line.  */
static bool
line_has_token (const struct source_text *text, uint32_t line, uint32_t hash)
{
  for (size_t i = source_text_find (text, line, 0);
       i < arrlenu (text->code) && text->code[i].line == line; i++)
    if (text->code[i].hash == hash)
      return true;
    else if (text->code[i].kind == TOKEN_SCOPE && i + 1 < arrlenu (text->code))
      line = text->code[i + 1].line;
  return false;
}

/* Whether parameters and a body follow the name TOKEN of TEXT.  */
static bool
begins_definition (const struct source_text *text, const struct token *token)
{
  const struct token *end = text->code + arrlen (text->code);
  if (++token == end || token->kind != '(')
    return false;
  token = skip_brackets (token, end);
  while (token < end && token->kind == TOKEN_NAME)
    token++;
  return token < end && token->kind == '{';
}

/* Without a digest, go by the function's name and its columns.  */
static uint32_t
follow_layout (const struct source_text *text, const struct instance *instance)
{
  uint32_t name = hash_of_name (instance->id.name);
  bool fits = source_text_fits (text, instance, instance->id.line);
  if (line_has_token (text, instance->id.line, name))
    return fits ? instance->id.line : 0;

  /* The name may come from a macro, or be that of several functions.  */
  uint32_t moved_line = 0;
  uint32_t n_definitions = 0;
  ARRAY_FOR_EACH (token, text->code)
    if (token->hash == name && begins_definition (text, token))
      {
        moved_line = token->line;
        n_definitions++;
      }
  if (n_definitions == 1 && source_text_fits (text, instance, moved_line))
    return moved_line;
  bool has_left = n_definitions == 1 && !name_is_mangled (instance->id.name);
  return fits && !has_left ? instance->id.line : 0;
}

uint32_t
follow_instance (struct follower *follower, const struct instance *instance)
{
  const struct source_text *text = text_of (follower, instance->id.source);
  if (!text)
    return instance->id.line;
  return instance->digest ? follow_digest (text, instance)
                          : follow_layout (text, instance);
}
