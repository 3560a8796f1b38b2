"""The machine table: counts of machine blocks and jumps, against those from
emulated branch records of the same binary.
SPDX-License-Identifier: GPL-3.0-or-later"""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import held_back
from pipeline import Pipeline
from programs import Program
from results import Results, figures_of, markdown, variant_names
from selection import Selection
from variants import BASELINE, NATIVE_MODES, Training

# The options of "afdo record" for each row, the first of them the mode.
ROWS = (*((mode,) for mode in NATIVE_MODES), ("lookahead", "--slow-down=20"))

Scores = dict[str, dict[str, Any]]


def measure(pipeline: Pipeline, selection: Selection) -> Results:
    def score(binary: Path, recording: Callable[..., Path]) -> Scores:
        scores = {}
        for options in ROWS:
            found = json.loads(pipeline.jobs.run(
                [pipeline.product / "testsuite" / "bench" / "score-recording",
                 binary, recording("emulate"), recording(*options)]).output)
            if "raw" in found:
                scores["raw samples"] = found["raw"]
            scores[" ".join(options)] = found["estimate"]
        return scores

    def score_fitted(program: Program) -> Scores:
        def recording(mode: str, *options: str) -> Path:
            return pipeline.recording(program,
                                      Training(BASELINE, mode, options))

        return score(pipeline.build(program, BASELINE).binary, recording)

    def score_held_back(program: held_back.HeldBack) -> Scores:
        return score(held_back.binary(pipeline, program),
                     partial(held_back.recording, pipeline, program))

    return dict(zip(
        [program.name for program in selection.programs]
        + [program.name for program in held_back.PROGRAMS],
        pipeline.jobs.map(score_fitted, selection.programs)
        + pipeline.jobs.map(score_held_back, held_back.PROGRAMS)))


def _rows(label: str, results: Results) -> Iterator[list[str]]:
    for mode in variant_names(results):
        overlaps = figures_of(results, mode, "overlap")
        wrong_way = figures_of(results, mode, "wrong_way")
        yield [label, mode, f"{fmean(overlaps):.1%}", f"{min(overlaps):.1%}",
               f"{fmean(figures_of(results, mode, 'branch_error')):.1%}",
               f"{fmean(wrong_way):.1%}", f"{max(wrong_way):.1%}"]


def render(results: Results) -> str:
    held = {program.name for program in held_back.PROGRAMS}
    return markdown(
        ["Programs", "Counts", "Block overlap", "Worst program",
         "Branch-probability error", "Hot branches reversed", "Worst program"],
        (row for label, is_held in (("raced", False), ("held back", True))
         for row in _rows(label, {name: scores for name, scores
                                  in results.items()
                                  if (name in held) == is_held})), 2)


def render_programs(results: Results) -> str:
    return markdown(
        ["Program", "Counts", "Overlap", "Error", "Reversed", "Their weight"],
        ([program, mode, f"{score['overlap']:.1%}",
          f"{score['branch_error']:.1%}", str(score["reversed"]),
          f"{score['wrong_way']:.1%}"]
         for program, modes in results.items()
         for mode, score in modes.items()), 2)
