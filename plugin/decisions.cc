/* The list of what was done to hot code, and refused, for "afdo report".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/decisions.h"

extern "C"
{
#include "common/annotate/summary-file.h"
#include "common/profile/name.h"
}

static summary_file summary;

void
set_summary (json_t *matching)
{
  summary.matching = matching;
}

bool
decisions_are_listed ()
{
  return arguments.summary != nullptr;
}

std::string
canonical_name (const char *symbol)
{
  char *name = name_canonical (targetm.strip_name_encoding (symbol));
  std::string result = name;
  free (name);
  return result;
}

void
list_decision (const char *topic, location_t where, profile_count count,
               const std::string &text)
{
  tree function = current_function_decl;
  expanded_location place = expand_location (
      LOCATION_LOCUS (where) ? where : DECL_SOURCE_LOCATION (function));
  std::string name = canonical_name (cgraph_node::get (function)->asm_name ());
  count = count.ipa ();
  const listed_decision decision
      = { name.c_str (),
          DECL_SOURCE_FILE (function),
          place.file,
          place.line,
          topic,
          text.c_str (),
          count.nonzero_p () ? (uint64_t)count.to_gcov_type () : 0 };
  summary_file_add_decision (&summary, &decision);
}

void
list_remark (const gimple *stmt, const char *text)
{
  const char *verb = startswith (text, "not ") ? text + strlen ("not ") : text;
  /* GCC's inliner has the last word, and that is listed later.  So is each
     promotion that lasts.  */
  if (startswith (verb, "inlined ") || startswith (text, "promoted ")
      || startswith (text, "left "))
    return;
  list_decision (startswith (verb, "promoted") ? "promotion" : "other",
                 gimple_location (stmt),
                 gimple_bb (stmt) ? gimple_bb (stmt)->count
                                  : profile_count::zero (),
                 text);
}

bool
has_summary ()
{
  return in_lto_p || summary.matching;
}

void
write_summary (FILE *stream)
{
  summary_file_write (&summary, stream);
}
