/* The list of what was done to hot code, and refused, for "afdo report".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_DECISIONS_H
#define AFDO_PLUGIN_DECISIONS_H

/* Take over MATCHING as the rest of the unit's summary.  */
void set_summary (struct json_t *matching);

/* Whether there is a summary yet.  That of a link has only the list.  */
bool has_summary ();
void write_summary (FILE *stream);

/* Whether the list is being kept.  */
bool decisions_are_listed ();

/* List a decision of TOPIC about code of the current function at WHERE, which
   runs COUNT times.  TEXT begins with "not" if it is a refusal.  */
void list_decision (const char *topic, location_t where, profile_count count,
                    const std::string &text);

/* Likewise for TEXT, a remark of the plugin's about STMT.  */
void list_remark (const gimple *stmt, const char *text);

/* Return SYMBOL as profiles spell it.  */
std::string canonical_name (const char *symbol);

#endif
