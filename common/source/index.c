/* Find headers and declarations without the compiler's help.  The converter
   has none, and the plugin must come to the same results.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/source/index.h"

#include "common/util/base.h"

/* A function with a body of no more tokens is read like a macro.  Inlining may
   leave no trace of it.  */
#define MAX_DEFINITION_TOKENS 64

/* Where a header is looked for, from the directory of its includer.  */
static const char *const header_directories[] = {
  "/", "/include/", "/../", "/../include/", "/../../", "/../../include/"
};

/* Note that FILE, the latest to be read, declares the name TOKEN.  */
static struct source_name *
declare (struct source_index *index, const struct source_file *file,
         const struct token *token)
{
  uint32_t key = name_key (token);
  void **slot = map_slot (&index->by_name, &key, sizeof key);
  struct source_name *name = *slot;
  if (name && name->file == file)
    return name;
  name = XNEW (struct source_name);
  *name = (struct source_name){ file, NULL, *slot };
  arrput (index->names, name);
  return *slot = name;
}

static void
define (struct source_index *index, const struct source_file *file,
        const struct token *token, const struct token *end)
{
  struct source_name *name = declare (index, file, token);
  arrput (name->definitions, ((struct token_span){ token + 1, end }));
}

/* Return the first token from TOKEN on that is one of STOPS, or closes a
   bracket that opened earlier.  */
static const struct token *
skip_to (const struct token *token, const struct token *end, const char *stops)
{
  while (token < end && !token_closes (token)
         && !(token->kind < TOKEN_OTHER && strchr (stops, token->kind)))
    token = skip_brackets (token, end);
  return token;
}

/* Whether the body from TOKEN up to END is short, and returns a value.  */
static bool
computes_value (const struct token *token, const struct token *end)
{
  if (end - token > MAX_DEFINITION_TOKENS)
    return false;
  for (; token + 1 < end; token++)
    if (token->kind == TOKEN_RETURN && token[1].kind != ';')
      return true;
  return false;
}

/* Read a declaration from its parenthesis TOKEN, or from the name before that,
   and return what follows it.  */
static const struct token *
index_function (struct source_index *index, const struct source_file *file,
                const struct token *token, const struct token *end)
{
  const struct token *name = token;
  /* The earlier ones are attributes.  */
  for (; token < end && token->kind != ';' && token->kind != '{'
         && token->kind != '=' && !token_closes (token);
       token = skip_brackets (token, end))
    if (token->kind == TOKEN_NAME)
      {
        declare (index, file, token);
        if (token + 1 < end && token[1].kind == '(')
          name = token;
      }
  if (token == end || token->kind != '{')
    return token;
  const struct token *after = skip_brackets (token, end);
  if (name->kind == TOKEN_NAME && computes_value (token, after))
    define (index, file, name, after);
  return after;
}

static void
index_file (struct source_index *index, const struct source_file *file)
{
  const struct source_text *text = &file->text;
  ARRAY_FOR_EACH (macro, text->macros)
    if (macro->name < macro->end)
      define (index, file, &text->directives[macro->name],
              &text->directives[macro->end - 1] + 1);
  if (!text->code)
    return;
  const struct token *token = text->code, *end = token + arrlen (text->code);
  while (token + 1 < end)
    if (token->kind != TOKEN_NAME)
      token = token->kind == '(' ? index_function (index, file, token, end)
                                 : token + 1;
    else if (token[1].kind == '(')
      token = index_function (index, file, token, end);
    else if (token[1].kind == '=')
      {
        const struct token *after = skip_to (token, end, ",;");
        define (index, file, token, after);
        token = after;
      }
    else
      declare (index, file, token++);
}

static struct source_file *
read_file (struct source_index *index, const char *path)
{
  void **slot = map_slot_string (&index->by_path, path);
  if (!*slot)
    {
      AUTO_FREE char *real = lrealpath (path);
      void **first = map_slot_string (&index->by_path, real);
      if (!*first)
        {
          struct source_file *file = *first = XCNEW (struct source_file);
          arrput (index->files, file);
          if (source_text_init (&file->text, real))
            file->path = map_intern (&index->real_paths, real);
          index_file (index, file);
        }
      *slot = *first;
    }
  struct source_file *file = *slot;
  return file->path ? file : NULL;
}

static void
find_headers (struct source_index *index, struct source_file *file)
{
  file->has_headers = true;
  /* Otherwise the whole of the standard library would be read.  */
  bool is_installed = strstr (file->path, "/include/") != NULL;
  AUTO_FREE char *directory
      = xstrndup (file->path, lbasename (file->path) - file->path);
  ARRAY_FOR_EACH (include, file->text.includes)
    {
      if (is_installed && !include->is_quoted)
        continue;
      struct source_file *header = NULL;
      for (size_t i = 0; !header && i < ARRAY_SIZE (header_directories); i++)
        {
          AUTO_FREE char *path
              = concat (directory, header_directories[i], include->name, NULL);
          header = read_file (index, path);
        }
      if (header)
        arrput (file->headers, header);
    }
}

static void
make_visible (struct source_file *file, struct source_file *header)
{
  uintptr_t *rank = (uintptr_t *)map_slot_pointer (&file->ranks, header);
  if (*rank)
    return;
  arrput (file->visible, header);
  *rank = arrlenu (file->visible);
}

const struct source_file *
source_index_open (struct source_index *index, const char *path)
{
  struct source_file *file = read_file (index, path);
  if (!file || file->visible)
    return file;
  make_visible (file, file);
  for (size_t i = 0; i < arrlenu (file->visible); i++)
    {
      struct source_file *includer = file->visible[i];
      if (!includer->has_headers)
        find_headers (index, includer);
      ARRAY_FOR_EACH (header, includer->headers)
        make_visible (file, *header);
    }
  return file;
}

const struct source_name *
source_index_find (const struct source_index *index,
                   const struct source_file *file, uint32_t key)
{
  const struct source_name *best = NULL;
  uintptr_t best_rank = UINTPTR_MAX;
  for (const struct source_name *name
       = map_find (&index->by_name, &key, sizeof key);
       name; name = name->namesake)
    {
      uintptr_t rank = (uintptr_t)map_find_pointer (&file->ranks, name->file);
      if (rank && !name->definitions)
        rank += arrlenu (file->visible);
      if (rank && rank < best_rank)
        {
          best = name;
          best_rank = rank;
        }
    }
  return best;
}

void
source_index_deinit (struct source_index *index)
{
  ARRAY_FOR_EACH (file, index->files)
    {
      source_text_deinit (&(*file)->text);
      arrfree ((*file)->visible);
      arrfree ((*file)->headers);
      map_deinit (&(*file)->ranks);
    }
  ARRAY_FREE_ALL (index->files);
  ARRAY_FOR_EACH (name, index->names)
    arrfree ((*name)->definitions);
  ARRAY_FREE_ALL (index->names);
  map_deinit (&index->by_path);
  map_deinit (&index->real_paths);
  map_deinit (&index->by_name);
}
