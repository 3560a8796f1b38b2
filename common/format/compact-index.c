/* Opening the compact form: its index, summary and id, in one quick pass.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/compact.h"

#include "common/format/section.h"
#include "common/profile/lines.h"
#include "common/profile/name.h"
#include "common/profile/provenance.h"
#include "common/util/base.h"

#include <libiberty/safe-ctype.h>

/* So many code points have one count.  */
struct equal_points
{
  uint64_t count;
  size_t n;
};

struct compact_indexer
{
  struct compact_text *compact;
  struct scanner scanner;
  size_t top_line;  /* The latest that is not indented.  */
  bool in_function; /* That is a function's heading.  */
  struct equal_points *points;
  struct histogram histogram;
  struct buffer scratch;
};

static void
compact_indexer_deinit (struct compact_indexer *indexer)
{
  arrfree (indexer->points);
  histogram_deinit (&indexer->histogram);
  buffer_deinit (&indexer->scratch);
}

static void
list_under (struct compact_indexer *indexer, uint32_t hash)
{
  arrput (indexer->compact->references,
          ((struct compact_reference){ hash, indexer->top_line, 0 }));
}

static void
list_name (struct compact_indexer *indexer, char *name,
           uint32_t (*hash) (const char *key))
{
  AUTO_FREE char *key = name_lookup_key (scan_unescape (name));
  list_under (indexer, hash (key));
}

/* TEXT is what follows the name in a heading.  It lies in the scratch copy of
   the latest line.  */
static void
index_settings (struct compact_indexer *indexer, char *text, bool is_function)
{
  struct compact_text *compact = indexer->compact;
  char *name = strstr (text, "fingerprint=");
  char *colon = name ? strchr (name, ':') : NULL;
  if (colon)
    {
      *colon = '\0';
      size_t start = arrlast (compact->lines).start
                     + (colon + 1 - (char *)indexer->scratch.bytes);
      *(uintptr_t *)map_slot_string (&compact->fingerprints, scan_value (name))
          = 1 + start;
    }
  while (is_function && *text)
    {
      char *word = scan_word (&text);
      if (starts_with (word, "source="))
        list_under (indexer,
                    section_file_hash (scan_unescape (scan_value (word))));
    }
}

/* TEXT is a count and its points.  */
static void
count_points (struct compact_indexer *indexer, const char *text)
{
  struct profile *profile = indexer->scanner.profile;
  uint64_t *scale = &profile->totals[profile_finest_evidence (profile)].scale;
  if (!*scale)
    *scale = 1;
  struct equal_points equal
      = { saturating_multiply (strtoull (text, NULL, 10), *scale), 0 };
  const char code = COMPACT_POINT_LETTERS[POINT_CODE];
  const char stops[] = { code, COMPACT_POINT_LETTERS[POINT_PROBE], '=', '\0' };
  while ((text = strpbrk (text, stops)))
    if (*text == '=')
      text += strcspn (text, BLANKS);
    else if (*text++ == code)
      equal.n++;
    else
      indexer->histogram.n_probes++;
  if (equal.count && equal.n)
    arrput (indexer->points, equal);
}

static void
index_keyword (struct compact_indexer *indexer, const char *line, bool is_top)
{
  arrsetlen (indexer->scratch.bytes, 0);
  buffer_put (&indexer->scratch, line, strlen (line) + 1);
  char *text = (char *)indexer->scratch.bytes, *keyword = scan_word (&text);
  if (is_top)
    indexer->in_function = strcmp (keyword, "function") == 0;
  if (is_top && indexer->in_function)
    {
      list_name (indexer, scan_word (&text), section_key_hash);
      index_settings (indexer, text, true);
    }
  else if (is_top && strcmp (keyword, "unsampled") == 0)
    for (scan_word (&text); *text;)
      list_name (indexer, scan_word (&text), section_key_hash);
  else if (is_top)
    scanner_fail (&indexer->scanner,
                  "expected 'function' or 'unsampled'; restore the file, or "
                  "delete it and run 'afdo update' again");
  else if (strcmp (keyword, "inline") == 0)
    {
      scan_word (&text);
      list_name (indexer, scan_word (&text), section_holder_hash);
      index_settings (indexer, text, false);
    }
}

static void
add_line (struct compact_indexer *indexer, char *text)
{
  struct compact_text *compact = indexer->compact;
  size_t indent = scan_indent (&text);
  if (!*text || *text == '#')
    return;
  if (!indent)
    indexer->top_line = arrlenu (compact->lines);
  else if (!indexer->in_function)
    scanner_fail (&indexer->scanner,
                  "an indented line is in no function; add its heading");
  arrput (compact->lines, ((struct compact_line){
                              arrlenu (compact->text.bytes),
                              indexer->scanner.line_number, indent, false }));
  buffer_put (&compact->text, text, strlen (text) + 1);
  if (indent && ISDIGIT (*text))
    count_points (indexer, text);
  else
    index_keyword (indexer, text, !indent);
}

static int
compare_falling (const void *left, const void *right)
{
  const struct equal_points *a = left, *b = right;
  return COMPARE (b->count, a->count);
}

static void
summarize (struct compact_indexer *indexer)
{
  struct histogram *histogram = &indexer->histogram;
  ARRAY_SORT (indexer->points, compare_falling);
  ARRAY_FOR_EACH (equal, indexer->points)
    for (size_t i = 0; i < equal->n; i++)
      {
        arrput (histogram->counts, equal->count);
        histogram->total = saturating_add (histogram->total, equal->count);
      }
  histogram->max_count = histogram->counts ? histogram->counts[0] : 0;
  histogram_summarize (histogram, &indexer->compact->summary);
}

static void
fill_buckets (struct compact_text *compact)
{
  size_t n = arrlenu (compact->references);
  memset (arraddnptr (compact->buckets, n + 1), 0,
          (n + 1) * sizeof *compact->buckets);
  for (size_t i = n; i-- > 0;)
    {
      struct compact_reference *reference = &compact->references[i];
      size_t *first
          = &compact->buckets[section_bucket (reference->hash, n + 1)];
      reference->next = *first;
      *first = i + 1;
    }
}

struct error *
compact_text_init (struct compact_text *compact, struct text_lines *lines,
                   struct profile *profile)
{
  compact->path = xstrdup (lines->name);
  SCOPED (compact_indexer) indexer
      = { compact, .scanner = { .path = compact->path, .profile = profile } };
  for (char *line; !indexer.scanner.error && (line = text_lines_read (lines));)
    {
      indexer.scanner.line_number = lines->number;
      add_line (&indexer, line);
    }
  summarize (&indexer);
  fill_buckets (compact);
  profile->stored_id
      = id_add_bytes (profile_hash (profile), compact->text.bytes,
                      arrlenu (compact->text.bytes));
  return lines->error ? lines->error : indexer.scanner.error;
}

void
compact_text_deinit (struct compact_text *compact)
{
  free (compact->path);
  buffer_deinit (&compact->text);
  arrfree (compact->lines);
  arrfree (compact->references);
  arrfree (compact->buckets);
  map_deinit (&compact->fingerprints);
}
