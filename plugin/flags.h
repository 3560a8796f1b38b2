/* The optimization flags that go with a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_FLAGS_H
#define AFDO_PLUGIN_FLAGS_H

/* Undo -fauto-profile, while the command line is being processed.  A unit that
   the profile does not know then gets the same code as without it.  */
void use_plain_flags ();

/* Change OPTIONS, of which the user gave those in SET.  */
typedef void option_change (gcc_options &options, gcc_options &set);

/* Apply CHANGE to the unit's options, and to those of each function that has
   its own.  GCC would soon undo a change to the global options alone.  */
void change_all_options (option_change change);

/* Give the whole unit the flags of -fprofile-use, before the early passes.  */
void use_feedback_flags ();

/* Call the next two outside push_cfun.  */

/* Let the function DECL, where much of the time goes, grow more for speed.  */
void use_busy_flags (tree decl);

/* Give the function DECL the flags of a plain build again.  */
void restore_plain_flags (tree decl);

#endif
