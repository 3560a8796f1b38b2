# Total the results in DejaGnu's .sum files, and fail unless all is well.
# SPDX-License-Identifier: GPL-3.0-or-later

/^(PASS|XFAIL):/ { passed++ }
/^(UNSUPPORTED|UNTESTED):/ { print }
/^(FAIL|XPASS|UNRESOLVED|ERROR):/ { failed++; print }
/=== afdo Summary/ { finished[FILENAME] = 1 }

END {
  for (i = 1; i < ARGC; i++)
    if (!(ARGV[i] in finished)) {
      failed++
      print "UNRESOLVED: " ARGV[i] " is cut short"
    }
  printf "%d passed, %d failed\n", passed, failed
  exit failed > 0 || passed == 0
}
