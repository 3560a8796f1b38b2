/* A simple branch predictor.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/predictor.h"

#include "converter/record/lookahead/engine/hash.h"

#define TABLE_BITS 14

/* The history keeps 64 / HISTORY_SHIFT choices.  */
#define HISTORY_SHIFT 6

static struct prediction
{
  uint8_t tag;
  bool is_firm;
  uint16_t distance;
} table[1 << TABLE_BITS];

static uint64_t history;

/* Only the low bits of addresses count, which all processes of a program
   share.  */
bool
predictor_is_surprised (const struct cpu_step *step)
{
  uint64_t place = hash_bits (step->address % COPY_PAGE_SIZE, 63);
  uint64_t hash = hash_bits (place ^ history, TABLE_BITS + 8);
  struct prediction *prediction = &table[hash >> 8];
  uint16_t distance = (step->next - step->address) % COPY_PAGE_SIZE;
  history = history << HISTORY_SHIFT ^ hash_bits (distance, HISTORY_SHIFT);

  /* We see too little of a run to hold a new case against it.  */
  bool is_known = prediction->tag == (uint8_t)hash;
  bool is_right = is_known && prediction->distance == distance;
  if (!is_known || !prediction->is_firm)
    *prediction = (struct prediction){ hash, .distance = distance };
  prediction->is_firm = is_right;
  return is_known && !is_right;
}
