/* A simple branch predictor.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/predictor.h"

#include "converter/record/lookahead/engine/hash.h"

#include <sys/param.h>

#define TABLE_BITS 15
#define MAX_PREFERENCE 8

/* The history keeps 64 / HISTORY_SHIFT choices.  */
#define HISTORY_SHIFT 6

static struct guess
{
  uint8_t tag;
  bool is_firm;
  uint16_t outcome;
} table[1 << TABLE_BITS];

/* Conditional moves do not change what is predicted for branches.  */
static uint64_t branch_history, move_history;

/* A pattern of one branch can be longer than those histories, so each has its
   own too, and goes by the one that has lately done better.  */
static struct choice
{
  uint32_t history;
  int8_t preference; /* For its own, if positive.  */
} choices[COPY_PAGE_SIZE];

static uint64_t
with_outcome (uint64_t history, uint16_t outcome)
{
  return history << HISTORY_SHIFT ^ hash_bits (outcome, HISTORY_SHIFT);
}

/* Only the low bits of addresses count, which all processes of a program
   share.  */
static enum prediction
judge (uint64_t address, uint64_t history, uint16_t outcome)
{
  uint64_t place = hash_bits (address % COPY_PAGE_SIZE, 63);
  uint64_t hash = hash_bits (place ^ history, TABLE_BITS + 8);
  struct guess *guess = &table[hash >> 8];

  /* We see too little of a run to hold a new case against it.  */
  bool is_known = guess->tag == (uint8_t)hash;
  bool is_right = is_known && guess->outcome == outcome;
  if (!is_known || !guess->is_firm)
    *guess = (struct guess){ hash, .outcome = outcome };
  guess->is_firm = is_right;
  return is_right   ? PREDICTION_RIGHT
         : is_known ? PREDICTION_WRONG
                    : PREDICTION_NONE;
}

enum prediction
predictor_judge (const struct cpu_step *step)
{
  bool is_move = step->role == ROLE_CONDITIONAL_MOVE;
  if (!is_move && !step->has_choice)
    return PREDICTION_NONE;
  uint16_t outcome = is_move ? step->operand
                             : (step->next - step->address) % COPY_PAGE_SIZE;
  struct choice *choice = &choices[step->address % COPY_PAGE_SIZE];
  enum prediction own = judge (step->address, choice->history, outcome);
  enum prediction global = judge (
      step->address, is_move ? move_history : branch_history, outcome);
  enum prediction chosen = choice->preference > 0 ? own : global;
  int preference = choice->preference + (own == PREDICTION_RIGHT)
                   - (global == PREDICTION_RIGHT);
  choice->preference = MAX (-MAX_PREFERENCE, MIN (preference, MAX_PREFERENCE));
  choice->history = with_outcome (choice->history, outcome);
  move_history = with_outcome (move_history, outcome);
  if (!is_move)
    branch_history = with_outcome (branch_history, outcome);
  return chosen;
}
