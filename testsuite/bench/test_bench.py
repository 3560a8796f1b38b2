"""Tests of the benchmark's own machinery, on a program of a few lines.
SPDX-License-Identifier: GPL-3.0-or-later"""

import os
import tempfile
import unittest
from pathlib import Path
from random import Random
from unittest import mock
from xml.etree import ElementTree

import edits
import payoff
import results
import targets
import variants
from cache import Cache
from comparison import Comparison
from compiler import Compiler
from estimates import gain, share
from observation import Block, Estimate, Function, Unit, observe
from pipeline import Pipeline
from process import BenchError, Jobs, run
from programs import Program, Units
from publish import publish
from timing import Timer
from variants import BASELINE, PROFILE_USE, VARIANTS, Variant

SOURCE = """\
#include <stdio.h>
int main (void)
{
  for (volatile int i = 0; i < 1000; i++)
    if (i % 10 == 0)
      puts (WORD);
}
"""
TINY = Program("tiny", "", Units(("*.c",), flags=('-DWORD="usual"',)),
               {"train": ("",)})


def unit_of(*counts: float, public: bool = False, cold: bool = False,
            taken: float = 0.5) -> Unit:
    """A unit with one function, whose blocks have COUNTS."""
    estimates = [Estimate(count, cold, (taken, 1 - taken)) for count in counts]
    return Unit({"f": Function("f", "f", public, [
        Block(index, f"f.c:{index}", 1, estimate, estimate)
        for index, estimate in enumerate(estimates)])})


def scores(truth: list[Unit], ours: list[Unit]) -> dict[str, float]:
    return Comparison(dict(zip("ab", truth)), dict(zip("ab", ours)),
                      lambda block: block.result).scores()


class Scores(unittest.TestCase):
    def test_scale_does_not_matter(self) -> None:
        self.assertEqual(scores([unit_of(1, 3)], [unit_of(100, 300)]),
                         {"overlap": 1, "overlap_within": 1,
                          "branch_error": 0, "reversed": 0, "wrongly_cold": 0})

    def test_each_kind_of_error_shows(self) -> None:
        self.assertEqual(
            scores([unit_of(1, 3)], [unit_of(1, 1, cold=True, taken=0.75)]),
            {"overlap": 0.75, "overlap_within": 0.75, "branch_error": 0.25,
             "reversed": 0, "wrongly_cold": 1})

    def test_only_hot_and_clear_branches_count_as_reversed(self) -> None:
        for true, ours, expected in ((0.7, 0.4, 1), (0.3, 0.6, 1),
                                     (0.6, 0.1, 0), (0.9, 0.6, 0)):
            found = scores([unit_of(1, 10_000, taken=true)],
                           [unit_of(1, 10_000, taken=ours)])
            self.assertEqual(found["reversed"], expected)

    def test_inline_function_counts_once(self) -> None:
        truth = [unit_of(6, 0, public=True), unit_of(0, 2, public=True)]
        ours = [unit_of(6, 2, public=True)] * 2
        self.assertEqual(scores(truth, ours)["overlap"], 1)

    def test_static_functions_stay_apart(self) -> None:
        found = scores([unit_of(3), unit_of(1)], [unit_of(1), unit_of(3)])
        self.assertEqual((found["overlap"], found["overlap_within"]), (0.5, 1))

    def test_gain_is_a_geometric_mean_of_medians(self) -> None:
        found = gain([[1.0, 1.0, 9.0], [1.2, 1.21, 1.22]])
        self.assertAlmostEqual(found.value, 0.1)
        self.assertTrue(found.low < found.value < found.high)

    def test_share_needs_a_gain(self) -> None:
        half = share([[1.1]], [[1.2]])
        self.assertAlmostEqual(half.value if half else 0, 0.5)
        self.assertIsNone(share([[1.1]], [[0.9, 1.1]]))


class Definitions(unittest.TestCase):
    def test_changes_reach_their_stage(self) -> None:
        variant = variants.define(
            "x=plugin-timer key=1 -fno-tracer convert:--a record:-g", VARIANTS)
        self.assertEqual(variant.flags,
                         ("-fplugin-arg-afdo-key=1", "-fno-tracer"))
        self.assertEqual(variant.training, variants.Training(
            BASELINE, "timer", ("-g",), ("--a",)))

    def test_bad_definitions_are_refused(self) -> None:
        for text in ("x", "x=", "=relinked", "../x=relinked", "x=none",
                     "relinked=relinked", "baseline=relinked",
                     "x=relinked record:-g"):
            with self.subTest(text), self.assertRaises(BenchError):
                variants.define(text, VARIANTS)


class Targets(unittest.TestCase):
    def rows(self, speeds: dict[str, dict[str, float]]) -> dict[str, str]:
        table = targets.render({
            program: {name: {"ratios": [ratio]} for name, ratio in own.items()}
            for program, own in speeds.items()})
        cells = (line.split("|") for line in table.splitlines()[2:])
        return {row[1].strip(): " ".join(cell.strip() or "-"
                                         for cell in row[3:-1])
                for row in cells}

    def test_each_program_meets_its_faster_rival(self) -> None:
        rows = self.rows({
            "lua": {"plugin-lookahead": 1.21, "profile-use": 1,
                    "profile-use-bolt": 1.1},
            "yaml": {"plugin-lookahead": 1, "profile-use": 1.25,
                     "profile-use-bolt": 1}})
        self.assertEqual(rows["or that with BOLT, if faster"],
                         "+10.0% -20.0% -6.2%")

    def test_large_programs_and_unmeasured_rivals_stay_out(self) -> None:
        self.assertEqual(self.rows({
            "python": {"plugin-lookahead": 2, "profile-use": 1},
            "lua": {"plugin-lookahead": 1.1, "profile-use": 1},
            "yaml": {"plugin-lookahead": 1.5}}),
            {"Speed over GCC's PGO": "+10.0% - +10.0% +100.0%"})


class WithFiles(unittest.TestCase):
    def setUp(self) -> None:
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.top / "tiny.c").write_text(SOURCE)
        self.enterContext(mock.patch("pipeline.source_tree",
                                     return_value=self.top))
        self.pipeline = Pipeline(
            Cache(self.top / "work"), Jobs(1),
            Compiler.find(os.environ.get("TARGET_GCC", "gcc")), ("-O2",),
            self.top, self.top)

    def test_only_a_finished_entry_is_reused(self) -> None:
        cache, fill = self.pipeline.cache, mock.Mock()
        with self.assertRaises(BenchError):
            cache.entry("kind", 1, mock.Mock(side_effect=BenchError))
        first, again, other = (cache.entry("kind", key, fill)
                               for key in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertEqual(fill.mock_calls, [mock.call(first), mock.call(other)])

    def test_observer_sees_the_true_counts(self) -> None:
        unit = observe(self.pipeline, TINY, PROFILE_USE)["tiny.c"]
        blocks = {b.place: b.result for b in unit.functions["main"].blocks}
        self.assertEqual(blocks["tiny.c:5"], Estimate(1000, False, (0.1, 0.9)))
        self.assertEqual(blocks["tiny.c:6"].count, 100)

    def test_other_output_is_an_error(self) -> None:
        wrong = Variant("wrong", flags=("-UWORD", '-DWORD="wrong"'))
        baseline, binary = (self.pipeline.build(TINY, variant).binary
                            for variant in (BASELINE, wrong))
        with self.assertRaisesRegex(BenchError, "other results"):
            payoff.speed_ups(Timer(Path("afdo"), races=True),
                             self.pipeline.workload(TINY, "train"),
                             baseline, binary, 1)

    def test_timer_gives_the_first_time_over_the_second(self) -> None:
        ratios = Timer(Path("afdo"), races=True).ratios(
            "awk 'BEGIN { for (i = 0; i < 1000000; i++); }'", "true",
            self.top, 3)
        self.assertEqual(len(ratios), 3)
        self.assertGreater(ratios[1], 1)

    def test_edits_change_the_text_and_keep_the_meaning(self) -> None:
        step = ("  total += f (total, 3);\n  if (total > 9 && total % 2)\n"
                "    total /= 2;\n  total++;  // Odd.\n\n")
        text = ("#include <stdio.h>\n#define f(a, b) \\\n  ((a) % 7 + (b))\n"
                f"int main (void) {{\n  int total = 0;\n{step * 200}"
                '  printf ("%d, so", total);\n}\n').encode()
        edited = edits.edit_text(text, Random(1), add_branches=True)
        for trace in (b"__builtin_trap", b"total,\n", b"\n\n\n", b") total"):
            self.assertIn(trace, edited)
        outputs = set()
        for source in (text, edited):
            (self.top / "edited.c").write_bytes(source)
            run([self.pipeline.compiler.cc, "edited.c"], self.top)
            outputs.add(run([self.top / "a.out"]).output)
        self.assertEqual(len(outputs), 1)

    def test_publishing_fills_only_measured_tables(self) -> None:
        for variant, ratio in (("baseline", 1), ("profile-use", 1.2),
                               ("plugin-timer", 1.15)):
            results.save(self.top / "gcc12-O2" / "payoff.json", {"a<b": {
                variant: {"ratios": [ratio], "text_bytes": 100 * ratio,
                          "compile_seconds": 1}}})
        manual = self.top / "manual.md"
        manual.write_text("<!-- table payoff -->\nstale\n<!-- end -->\n"
                          "<!-- table solver -->\nkept\n<!-- end -->\n")
        publish(self.top, manual)
        self.assertRegex(manual.read_text(),
                         r"(?s)GCC 12 -O2.*-timer.*15\.0% ±\?.*\+15%.*kept")
        self.assertNotIn("stale", manual.read_text())
        chart = ElementTree.parse(self.top / "payoff.svg").getroot()
        self.assertIn("a<b", chart.itertext())


if __name__ == "__main__":
    unittest.main()
