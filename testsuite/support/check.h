/* The unit test harness: named cases, checks and a seeded generator.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CHECK_H
#define AFDO_CHECK_H

#include "common/util/base.h"
#include "common/util/error.h"

/* Define the case NAME.  Its body follows, in braces.  */
#define TEST(name)                                                            \
  static void test_##name (void);                                             \
  __attribute__ ((constructor)) static void register_##name (void)            \
  {                                                                           \
    check_register (#name, test_##name);                                      \
  }                                                                           \
  static void test_##name (void)

/* A check that fails prints its place and its values, and ends the case.  */
#define CHECK(condition)                                                      \
  ((condition) ? (void)0 : check_fail (CHECK_SITE (condition), "false"))

/* Integers of any type.  */
#define CHECK_EQ(actual, expected)                                            \
  check_equal (CHECK_SITE (actual), (intmax_t)(actual), (intmax_t)(expected))

#define CHECK_STR(actual, expected)                                           \
  check_string (CHECK_SITE (actual), actual, expected)

/* ACTUAL differs from EXPECTED by no more than TOLERANCE.  */
#define CHECK_NEAR(actual, expected, tolerance)                               \
  check_near (CHECK_SITE (actual), (double)(actual), (double)(expected),      \
              (double)(tolerance))

/* CALL returns no error.  */
#define CHECK_OK(call) check_error (CHECK_SITE (call), call, NULL)

/* CALL returns an error whose message contains TEXT.  The error is freed.  */
#define CHECK_ERROR(call, text) check_error (CHECK_SITE (call), call, text)

/* Restart the generator.  Each case starts with seed 0, and a check that fails
   reports the latest seed.  */
void random_seed (uint64_t seed);

uint64_t random_next (void);

/* Return a number from 0 to LIMIT - 1.  */
uint64_t random_below (uint64_t limit);

/* What the macros expand to.  */

#define CHECK_QUOTE(text) #text
#define CHECK_LINE(line) CHECK_QUOTE (line)
#define CHECK_SITE(what) __FILE__ ":" CHECK_LINE (__LINE__) ": " #what

void check_register (const char *name, void (*run) (void));
void check_fail (const char *site, const char *format, ...)
    __attribute__ ((format (printf, 2, 3), noreturn));
void check_equal (const char *site, intmax_t actual, intmax_t expected);
void check_string (const char *site, const char *actual, const char *expected);
void check_near (const char *site, double actual, double expected,
                 double tolerance);
void check_error (const char *site, struct error *err, const char *text);

#endif
