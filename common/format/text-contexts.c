/* Reading headings such as "[main:1 @ foo]", which name a calling context.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/text-contexts.h"

#include "common/format/text.h"
#include "common/util/base.h"

/* Return the instance of the complete frame CONTEXT.  */
static struct instance *
find_caller (struct scanner *scanner, const struct scanned_context *context)
{
  if (*context->latest)
    return *context->latest;
  struct identity id = { .name = scan_name (scanner, context->symbol) };
  *context->latest
      = context->caller ? instance_callee (scanner->profile, context->caller,
                                           context->call, &id, INSTANCE_CHOSEN)
                        : profile_function (scanner->profile, &id, 0, 0);
  return *context->latest;
}

/* Return the place in CONTEXTS for the frame SYMBOL, called as CONTEXT
   says.  */
static void **
frame_slot (struct map *contexts, const struct scanned_context *context,
            const char *symbol)
{
  const uintptr_t key[]
      = { (uintptr_t)map_intern (contexts, symbol), (uintptr_t)context->latest,
          (uint32_t)context->call.line, context->call.discriminator };
  return map_slot (contexts, key, sizeof key);
}

struct scanned_context
scan_context (struct scanner *scanner, char *text, struct map *contexts)
{
  struct scanned_context context = { .depth = 1 };
  bool is_bracketed = starts_with (text, "[") && ends_with (text, "]");
  if (is_bracketed)
    {
      scanner->profile->has_contexts = true;
      text[strlen (text) - 1] = '\0';
      text++;
    }
  for (char *end; is_bracketed && context.depth <= PROFILE_MAX_DEPTH
                  && (end = strstr (text, FRAME_SEPARATOR));
       text = end + strlen (FRAME_SEPARATOR))
    {
      *end = '\0';
      char *position = scan_last_part (text, ':');
      if (!position)
        {
          scanner_fail (scanner, "a caller has no position; write "
                                 "[CALLER:OFFSET @ NAME]");
          break;
        }
      context.symbol = text;
      context.latest = frame_slot (contexts, &context, text);
      context.caller = find_caller (scanner, &context);
      context.call = scan_plain_position (scanner, position);
      context.depth++;
    }
  context.symbol = text;
  context.latest = frame_slot (contexts, &context, text);
  return context;
}

enum instance_kind
scan_instance_kind (struct scanner *scanner, const char *text)
{
  for (int kind = 0; kind < N_INSTANCE_KINDS; kind++)
    if (strcmp (text, instance_kind_names[kind]) == 0)
      return kind;
  scanner_fail (scanner,
                "unknown context '%.40s'; write inlined, chosen or called",
                text);
  return INSTANCE_CHOSEN;
}
