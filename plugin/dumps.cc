/* Write dump files and remarks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/decisions.h"
#include "plugin/dumps.h"
#include "plugin/outcomes.h"

/* Not every GCC lets a plugin's pass have a dump option, so we borrow the dump
   of the pass that we stand in for.  */
static int dump_id;
static FILE *dump_stream;
static dump_flags_t dump_options;

void
begin_dump ()
{
  gcc::dump_manager *dumps = g->get_dumps ();
  for (dump_id = TDI_end;
       dump_file_info *info = dumps->get_dump_file_info (dump_id); dump_id++)
    if (strcmp (info->swtch, "ipa-afdo") == 0)
      {
        dump_stream = dump_begin (dump_id, &dump_options);
        return;
      }
}

void
end_dump ()
{
  if (dump_stream)
    dump_end (dump_id, dump_stream);
  dump_stream = nullptr;
}

void
report_decision (dump_flags_t kind, gimple *stmt, const char *format, ...)
{
  if (!dump_stream && !dump_enabled_p () && !decisions_are_listed ())
    return;
  va_list values;
  va_start (values, format);
  char *text = xvasprintf (format, values);
  va_end (values);
  if (dump_stream)
    fprintf (dump_stream, "%s, line %d: %s\n",
             cgraph_node::get (current_function_decl)->asm_name (),
             gimple_lineno (stmt), text);
  if (dump_enabled_p ())
    dump_printf_loc (kind, stmt, "afdo: %s\n", text);
  if (decisions_are_listed ())
    list_remark (stmt, text);
  free (text);
}

/* Return the name of this unit's file with SUFFIX: beside GCC's dumps, or in
   DIRECTORY.  There, a hash keeps apart the units of one name.  */
static std::string
file_name (const char *directory, const char *suffix)
{
  if (!*directory)
    return std::string (dump_base_name) + suffix;
  /* The inputs of a link have temporary names.  */
  const char *input = in_lto_p ? dump_base_name : main_input_filename;
  std::string origin
      = std::string (getpwd ()) + "\n" + dump_base_name + "\n" + input;
  return std::string (directory) + "/" + lbasename (input) + "-"
         + std::to_string (htab_hash_string (origin.c_str ())) + suffix;
}

/* Make the file that DIRECTORY and SUFFIX name, by calling WRITE.  */
static void
write_dump_file (const char *directory, const char *suffix,
                 const std::function<void (FILE *)> &write)
{
  std::string name = file_name (directory, suffix);
  FILE *stream = fopen (name.c_str (), "w");
  if (stream)
    write (stream);
  if (!stream || (ferror (stream) | fclose (stream)))
    error_at (UNKNOWN_LOCATION, "cannot write %qs: %m", name.c_str ());
}

static void
finish_summary (void *, void *)
{
  if (has_summary ())
    write_dump_file (arguments.summary,
                     in_lto_p ? ".afdo-link.json" : ".afdo.json",
                     write_summary);
}

void
register_summary (const char *name)
{
  if (!arguments.summary)
    return;
  observe_outcomes (name);
  register_callback (name, PLUGIN_FINISH_UNIT, finish_summary, nullptr);
}

/* Whether the profile knows only "main" of FUNCTIONS.  Every test program of a
   configure script has one, and some of those fail on any message.  */
static bool
only_main_matched (const std::vector<function_counts> &functions)
{
  return std::all_of (
      functions.begin (), functions.end (), [] (const function_counts &f) {
        return !f.flow.blocks
               || strcmp (f.body->frames[0].function->id.name, "main") == 0;
      });
}

void
report_counts (unit_profile &profile,
               const std::vector<function_counts> &functions)
{
  const function_counts *all = functions.data ();
  size_t n = functions.size ();
  for (size_t i = 0; dump_stream && i < n; i++)
    dump_function_counts (&all[i], (dump_options & TDF_DETAILS) != 0,
                          dump_stream);
  if (arguments.graph)
    write_dump_file (arguments.graph, ".afdo.dot",
                     [&] (FILE *stream) { dump_graphs (all, n, stream); });
  if (arguments.summary)
    set_summary (unit_summary (&profile.data, all, n, main_input_filename,
                               profile.path));

  weight total = weight_without_namesakes (all, n);
  double sum = total.exact + total.recovered + total.lost;
  if (total.lost > params.notable_loss * sum && !only_main_matched (functions)
      && profile.to_count (total.lost) >= get_hot_bb_threshold ())
    inform (UNKNOWN_LOCATION,
            "%d%% of what %qs has for %qs did not match the source; record "
            "a new profile, or see %<-fdump-ipa-afdo%>",
            (int)(100 * total.lost / sum), profile.path, main_input_filename);
}
