/* The optimization flags that go with a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_FLAGS_H
#define AFDO_PLUGIN_FLAGS_H

/* Undo -fauto-profile, while the command line is being processed.  A unit that
   the profile does not know then gets the same code as without it.  */
void use_plain_flags ();

/* Take the present options for those of a build without a profile.  */
void note_plain_flags ();

/* Whether such a build has FLAG too, given that the current function has.  */
bool is_on_without_profile (int gcc_options::*flag);
vect_cost_model cost_model_without_profile ();

/* Change OPTIONS, of which the user gave those in SET.  */
typedef std::function<void (gcc_options &options, gcc_options &set)>
    option_change;

/* Apply CHANGE to the unit's options, and to those of each function that has
   its own.  GCC would soon undo a change to the global options alone.  */
void change_all_options (const option_change &change);

/* Give the whole unit the flags of -fprofile-use, before the early passes.  */
void use_feedback_flags ();

/* Whether the options of the functions DECL and OTHER differ at most in what
   the plugin has changed.  */
bool have_same_user_options (tree decl, tree other);

/* Whether the user has chosen how large an inlined function may be.  */
bool user_limits_inlining ();

/* Return the optimization node of the function DECL after CHANGE.  Options
   that the source gave it stay as they are.  */
tree changed_options (tree decl, const option_change &change);

/* Call the next two outside push_cfun.  */

/* Give the function DECL those options.  */
void change_options (tree decl, const option_change &change);

/* Give the function DECL the flags of a plain build again.  */
void restore_plain_flags (tree decl);

#endif
