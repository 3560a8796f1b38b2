/* Turning the records of our section into functions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/section.h"

#include "common/util/base.h"

struct section_decoder
{
  struct cursor *cur;
  const char *const *strings;
  struct profile *profile;
};

static const char *
decode_string (const struct section_decoder *decoder, uint64_t number)
{
  if (number > arrlenu (decoder->strings))
    cursor_fail (decoder->cur, "string %" PRIu64 " does not exist", number);
  return number && !decoder->cur->error ? decoder->strings[number - 1] : NULL;
}

static struct identity
decode_identity (const struct section_decoder *decoder,
                 const uint64_t *numbers)
{
  struct identity id = { decode_string (decoder, numbers[TAG_NAME]),
                         decode_string (decoder, numbers[TAG_UNIT]),
                         decode_string (decoder, numbers[TAG_SOURCE]),
                         numbers[TAG_DEFINITION_LINE] };
  if (!id.name || !*id.name)
    cursor_fail (decoder->cur, "a function has no name");
  return id;
}

static struct position
decode_position (const uint64_t *numbers)
{
  return (struct position){ (int32_t)numbers[TAG_LINE], numbers[TAG_COLUMN],
                            numbers[TAG_DISCRIMINATOR] };
}

static void
add_counts (const struct section_decoder *decoder, const uint64_t *numbers,
            struct counts *sum)
{
  struct counts counts = { { [EVIDENCE_BRANCH] = numbers[TAG_BRANCH_COUNT],
                             [EVIDENCE_TIMER] = numbers[TAG_TIMER_COUNT] },
                           numbers[TAG_MARGIN] };
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    if (counts.of[kind] && !decoder->profile->totals[kind].scale)
      cursor_fail (decoder->cur, "a count has no scale");
  if (counts.margin && !decoder->profile->totals[EVIDENCE_TIMER].scale)
    cursor_fail (decoder->cur, "a margin has no scale");
  counts_add (sum, &counts);
}

static void
decode_target (const struct section_decoder *decoder, struct field record,
               struct point *point)
{
  uint64_t numbers[N_TAGS];
  field_numbers (decoder->cur, record, numbers, N_TAGS);
  struct identity id = decode_identity (decoder, numbers);
  if (!decoder->cur->error)
    add_counts (
        decoder, numbers,
        &point_target (decoder->profile, point, id.name, id.unit)->counts);
}

static void
decode_point (const struct section_decoder *decoder, struct field record,
              struct instance *instance)
{
  uint64_t numbers[N_TAGS];
  field_numbers (decoder->cur, record, numbers, N_TAGS);
  if (numbers[TAG_KIND] >= N_POINT_KINDS)
    return;
  struct point *point = instance_point (instance, decode_position (numbers),
                                        numbers[TAG_KIND]);
  add_counts (decoder, numbers, &point->counts);
  if (point->kind == POINT_CODE)
    for (struct field field; field_next (decoder->cur, &record, &field);)
      if (field.tag == TAG_TARGET)
        decode_target (decoder, field, point);
}

static void
decode_value_count (const struct section_decoder *decoder, struct field record,
                    struct instance *instance)
{
  uint64_t numbers[N_TAGS];
  field_numbers (decoder->cur, record, numbers, N_TAGS);
  if (numbers[TAG_KIND] < N_VALUE_KINDS)
    add_counts (decoder, numbers,
                &instance_value (instance, decode_position (numbers),
                                 numbers[TAG_KIND], numbers[TAG_VALUE])
                     ->counts);
}

/* CALLER is null for a function, whose DEPTH is 1.  */
static void
decode_instance (const struct section_decoder *decoder, struct field record,
                 struct instance *caller, unsigned depth)
{
  uint64_t numbers[N_TAGS];
  field_numbers (decoder->cur, record, numbers, N_TAGS);
  struct identity id = decode_identity (decoder, numbers);
  if (depth > PROFILE_MAX_DEPTH)
    cursor_fail (decoder->cur, "calls are inlined more than %d deep",
                 PROFILE_MAX_DEPTH);
  if (decoder->cur->error)
    return;

  enum instance_kind kind = numbers[TAG_KIND] < N_INSTANCE_KINDS
                                ? numbers[TAG_KIND]
                                : INSTANCE_CHOSEN;
  size_t n_functions = arrlenu (decoder->profile->functions);
  struct instance *instance
      = caller ? instance_callee (decoder->profile, caller,
                                  decode_position (numbers), &id, kind)
               : profile_function (decoder->profile, &id, numbers[TAG_SHAPE],
                                   numbers[TAG_COMPILER]);
  /* Functions are loaded one by one, and the first may be in use by now.  */
  if (!caller && arrlenu (decoder->profile->functions) == n_functions)
    {
      cursor_fail (decoder->cur, "a function is stored twice");
      return;
    }
  if (!caller)
    function_note_run (instance, numbers[TAG_FIRST_RUN]);
  add_counts (decoder, numbers, &instance->entry);
  if (numbers[TAG_CHECKSUM] > instance->checksum)
    instance->checksum = numbers[TAG_CHECKSUM];
  instance_note_text (decoder->profile, instance, numbers[TAG_DIGEST],
                      decode_string (decoder, numbers[TAG_FINGERPRINT]));

  for (struct field field; field_next (decoder->cur, &record, &field);)
    if (field.tag == TAG_POINT)
      decode_point (decoder, field, instance);
    else if (field.tag == TAG_VALUE_COUNT)
      decode_value_count (decoder, field, instance);
    else if (field.tag == TAG_INSTANCE)
      decode_instance (decoder, field, instance, depth + 1);
}

void
section_decode_origin (struct cursor *cur, struct field record,
                       const char *const *strings, struct profile *profile)
{
  const struct section_decoder decoder = { cur, strings, profile };
  uint64_t numbers[N_TAGS];
  field_numbers (cur, record, numbers, N_TAGS);
  profile_add_origin (
      profile,
      (struct profile_origin){ decode_string (&decoder, numbers[TAG_NAME]),
                               decode_string (&decoder, numbers[TAG_BUILD_ID]),
                               decode_string (&decoder, numbers[TAG_METHOD]),
                               decode_string (&decoder, numbers[TAG_LABEL]),
                               numbers[TAG_SAMPLES] });
}

void
section_decode_function (struct cursor *cur, struct field record,
                         const char *const *strings, struct profile *profile)
{
  decode_instance (&(struct section_decoder){ cur, strings, profile }, record,
                   NULL, 1);
}
