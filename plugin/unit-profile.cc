/* Open the profile, and give GCC's functions their names in it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/unit-profile.h"

extern "C"
{
#include "common/util/error.h"
}

/* Counts are as large as they can be, so that a trace of a sample survives
   GCC's divisions.  The link adds up count times cost over the program, in
   thousandths.  */
static const double MAX_COUNT = 1e11;
/* A block may get the counts of many inlined copies, up to the total.  */
static const double MAX_TOTAL = 1e13;

/* Return PATH with its directory made absolute.  Debug information keeps the
   name of a link to a file, so that is not followed.  */
static std::string
absolute_path (const char *path)
{
  static std::map<std::string, std::string> directories;
  const char *name = lbasename (path);
  std::string directory (path, name);
  std::string &resolved = directories[directory];
  if (resolved.empty ())
    {
      char *real = lrealpath ((directory + ".").c_str ());
      resolved = real;
      free (real);
    }
  return resolved + "/" + name;
}

std::unique_ptr<unit_profile>
unit_profile::open (const char *path)
{
  auto profile = std::make_unique<unit_profile> (path);
  if (struct error *err
      = catalog_init (&profile->catalog, path,
                      absolute_path (main_input_filename).c_str (), GCC_MAJOR))
    {
      error_at (UNKNOWN_LOCATION, "%s", err->message);
      error_free (err);
      return nullptr;
    }
  profile->catalog.no_recovery = arguments.no_recovery;
  profile->data.favors_size = arguments.compact;
  profile->m_multiplier
      = std::min (MAX_COUNT / ((double)profile->summary.max_count + 1),
                  MAX_TOTAL / ((double)profile->summary.total + 1));
  return profile;
}

/* Return the assembler name of DECL, or null if it cannot be had.  */
static const char *
symbol_of (tree decl)
{
  /* For LTO, GCC frees what the front end needs to mangle a name.  */
  bool can_mangle = !flag_generate_lto || symtab->state < IPA_SSA;
  if (!DECL_ASSEMBLER_NAME_SET_P (decl) && !can_mangle)
    return nullptr;
  return targetm.strip_name_encoding (
      IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (decl)));
}

/* Return the other name that debug information may have for DECL.  */
static const char *
plain_name_of (tree decl)
{
  /* Inlined, a deleting destructor goes by the name of all the variants.  */
  if (DECL_CXX_DESTRUCTOR_P (decl) && TREE_PUBLIC (decl))
    if (const char *symbol = symbol_of (DECL_ORIGIN (decl)))
      return symbol;
  return DECL_NAME (decl) ? IDENTIFIER_POINTER (DECL_NAME (decl)) : "";
}

static linkage
linkage_of (tree decl)
{
  if (!TREE_PUBLIC (decl))
    return LINKAGE_LOCAL;
  /* A mere declaration stands for whichever definition the link takes.  */
  return DECL_WEAK (decl) && !DECL_COMDAT (decl) && !DECL_EXTERNAL (decl)
             ? LINKAGE_WEAK
             : LINKAGE_PUBLIC;
}

const declaration *
unit_profile::declare (tree decl)
{
  const declaration *&known = m_declarations[DECL_UID (decl)];
  if (!known)
    {
      expanded_location where = expand_location (DECL_SOURCE_LOCATION (decl));
      known = catalog_declare (
          &catalog, symbol_of (decl), plain_name_of (decl), linkage_of (decl),
          where.file ? absolute_path (where.file).c_str () : nullptr,
          where.line);
    }
  return known;
}

void
unit_profile::declare_all ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    {
      const declaration *function = declare (node->decl);
      const declaration *origin = declare (DECL_ORIGIN (node->decl));
      if (!node->definition || !opt_for_fn (node->decl, optimize))
        continue;
      unit_note_definition (&data, function);
      if (origin != function)
        unit_note_definition (&data, origin);
    }
}

bool
unit_profile::knows_unit ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (opt_for_fn (node->decl, optimize)
        && unit_has_use_for (&data, declare (node->decl)))
      return true;
  return unit_file_has_samples (&catalog);
}

void
unit_profile::check () const
{
  if (catalog.error)
    error_at (UNKNOWN_LOCATION, "%s", catalog.error->message);
}

gcov_type
unit_profile::to_count (double executions) const
{
  double count = std::min (executions * m_multiplier, MAX_TOTAL);
  return count > 0 ? std::max ((gcov_type)count, (gcov_type)1) : 0;
}

double
unit_profile::to_executions (gcov_type count) const
{
  return (double)count / m_multiplier;
}
