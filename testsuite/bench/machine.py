"""The machine table: counts of machine blocks and jumps, against those from
emulated branch records of the same binary.
SPDX-License-Identifier: GPL-3.0-or-later"""

import json
from statistics import fmean
from typing import Any

from pipeline import Pipeline
from programs import Program
from results import Results, figures_of, markdown, variant_names
from selection import Selection
from variants import BASELINE, NATIVE_MODES, Training


def measure(pipeline: Pipeline, selection: Selection) -> Results:
    def score(program: Program) -> dict[str, dict[str, Any]]:
        def recording(mode: str) -> str:
            return str(pipeline.recording(program, Training(BASELINE, mode)))

        return {mode: json.loads(pipeline.jobs.run(
            [pipeline.product / "testsuite" / "bench" / "score-recording",
             pipeline.build(program, BASELINE).binary, recording("emulate"),
             recording(mode)]).output) for mode in NATIVE_MODES}

    return dict(zip((program.name for program in selection.programs),
                    pipeline.jobs.map(score, selection.programs)))


def render(results: Results) -> str:
    def row(mode: str) -> list[str]:
        overlaps = figures_of(results, mode, "overlap")
        return [mode, f"{fmean(overlaps):.1%}", f"{min(overlaps):.1%}",
                f"{fmean(figures_of(results, mode, 'branch_error')):.1%}",
                str(sum(figures_of(results, mode, "reversed")))]

    return markdown(["Mode", "Block overlap", "Worst program",
                     "Branch-probability error", "Hot branches reversed"],
                    map(row, variant_names(results)))


def render_programs(results: Results) -> str:
    return markdown(
        ["Program", "Mode", "Overlap", "Error", "Reversed"],
        ([program, mode, f"{score['overlap']:.1%}",
          f"{score['branch_error']:.1%}", str(score["reversed"])]
         for program, modes in results.items()
         for mode, score in modes.items()), 2)
