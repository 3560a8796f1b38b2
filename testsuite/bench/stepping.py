"""The stepping table: whether the paths that are foreseen come true.
SPDX-License-Identifier: GPL-3.0-or-later"""

import re
from typing import Any

from pipeline import Pipeline
from programs import Program
from results import Results, figures_of, markdown
from selection import Selection
from variants import BASELINE

RECORDS = 15_000
BUDGET = 300
MICROSECONDS_APART = 200


def measure(pipeline: Pipeline, selection: Selection) -> Results:
    def check(program: Program) -> dict[str, dict[str, Any]]:
        workload = pipeline.workload(program, "train")
        command = workload.commands(pipeline.build(program, BASELINE).binary)
        totals = {"records": 0, "branches": 0, "wrong": 0}
        while totals["records"] < RECORDS:
            # Its status is 1 if a record was wrong.
            output = pipeline.jobs.run(
                ["sh", "-c", '"$@"; test $? -le 1', "-",
                 pipeline.product / "testsuite" / "tools" / "check-lookahead",
                 str(RECORDS - totals["records"]), str(BUDGET),
                 str(MICROSECONDS_APART), *command[0]],
                workload.directory).output
            counts = re.findall(rb"(\d+) records, (\d+) branches, (\d+) wrong",
                                output)[-1]
            for key, count in zip(totals, counts):
                totals[key] += int(count)
        return {"lookahead": totals}

    return dict(zip((program.name for program in selection.programs),
                    pipeline.jobs.map(check, selection.programs)))


def render(results: Results) -> str:
    return markdown(["Records checked", "Their branches", "Wrong records"],
                    [[f"{sum(figures_of(results, 'lookahead', key)):,}"
                      for key in ("records", "branches", "wrong")]], 0)
