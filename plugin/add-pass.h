/* Add passes to GCC's.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_ADD_PASS_H
#define AFDO_PLUGIN_ADD_PASS_H

/* Have the plugin NAME call RUN before or after the IPA pass OTHER, at the
   link only.  */
void add_link_pass (const char *name, pass_positioning_ops where,
                    const char *other, void (*run) ());

/* A pass that calls RUN wherever functions with counts are inlined: at the
   link, or without LTO in the unit.  Its remarks belong to GROUP.  */
struct ipa_pass
{
  const char *name;
  optgroup_flags_t group;
  void (*run) ();
};

/* Have the plugin NAME run PASS before or after the IPA pass OTHER.  */
void add_ipa_pass (const char *name, pass_positioning_ops where,
                   const char *other, ipa_pass pass);

/* A pass that calls RUN on each function that passes GATE.  */
struct function_pass
{
  const char *name;
  bool (*gate) (function *);
  void (*run) (function *);
};

/* Have the plugin NAME run PASS before or after the pass OTHER: its number
   INSTANCE, or each if that is 0.  */
void add_function_pass (const char *name, pass_positioning_ops where,
                        const char *other, int instance, function_pass pass);

/* Likewise among the passes on RTL.  */
void add_rtl_pass (const char *name, pass_positioning_ops where,
                   const char *other, int instance, function_pass pass);

#endif
