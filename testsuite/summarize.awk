# Total the results in DejaGnu's .sum files, and fail unless all is well.  If
# the variable expected_skips names a file of regular expressions, a skipped
# test that matches none of them is a failure.
# SPDX-License-Identifier: GPL-3.0-or-later

function is_expected(result,    pattern) {
  for (pattern in expected)
    if (result ~ pattern)
      return 1
  return expected_skips == ""
}

BEGIN {
  while (expected_skips != "" && (getline pattern <expected_skips) > 0)
    if (pattern ~ /^[^#]/)
      expected[pattern] = 1
}

/^(PASS|XFAIL):/ { passed++ }
/^(FAIL|XPASS|UNRESOLVED|ERROR):/ { failed++; print }
/=== afdo Summary/ { finished[FILENAME] = 1 }

/^(UNSUPPORTED|UNTESTED):/ {
  if (is_expected($0)) {
    skipped++
    print
  } else {
    failed++
    print "FAIL: not in " expected_skips ": " $0
  }
}

END {
  for (i = 1; i < ARGC; i++)
    if (!(ARGV[i] in finished)) {
      failed++
      print "UNRESOLVED: " ARGV[i] " is cut short"
    }
  printf "%d skipped\n%d passed, %d failed\n", skipped, passed, failed
  exit failed > 0 || passed == 0
}
