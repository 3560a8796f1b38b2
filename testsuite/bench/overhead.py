"""The overhead table: what looking ahead costs the recorded program.
SPDX-License-Identifier: GPL-3.0-or-later"""

import re
import shlex
import tempfile
from statistics import fmean
from typing import Any

from pipeline import Pipeline
from process import BenchError, run
from programs import Program
from results import Results, figures_of, markdown, variant_names
from selection import Selection
from variants import BASELINE

SECONDS = 2

_TIMES = re.compile(r"(?m)^times (\S+) (\S+) (\S+)$")
_LOOKS = re.compile(r"looked ahead (\d+) times.* (\d+) us at most")


def measure(pipeline: Pipeline, selection: Selection) -> Results:
    # One program at a time, since the recorder wants a core too.
    with tempfile.NamedTemporaryFile() as output:
        record = shlex.join([str(pipeline.afdo), "record", "--mode=lookahead",
                             "-o", output.name])
        return {program.name: _measure_program(pipeline, program, record)
                for program in selection.programs}


def _measure_program(pipeline: Pipeline, program: Program,
                     record: str) -> dict[str, dict[str, Any]]:
    """Elapsed time is divided by processor time, so that the changing speed
    of a shared machine cancels out."""
    workload = pipeline.workload(program, "train")
    binary = pipeline.build(program, BASELINE).binary
    timed = ("TIMEFORMAT='times %R %U %S'; time { "
             + workload.script(binary, workload.runs_in(binary, SECONDS))
             + "; }")

    def messages(script: str) -> str:
        return run(["bash", "-c", script], workload.directory,
                   {"LC_ALL": "C"}).messages

    def figures(text: str, usual: float) -> dict[str, Any]:
        looks = _LOOKS.search(text)
        if not looks:
            raise BenchError(f"{program.name} was not recorded:\n{text}")
        elapsed, used = _times(text)
        return {"slow_down": elapsed / used / usual - 1,
                "rate": int(looks[1]) / used,
                "longest_pause": int(looks[2]) / 1e6}

    elapsed, used = _times(messages(timed))
    scripts = {"command": f"{record} bash -c {shlex.quote(timed)}",
               "--pid": f"{record} --pid $$ & sleep 0.2; {timed}; "
                        "kill $!; wait"}
    return {name: figures(messages(script), elapsed / used)
            for name, script in scripts.items()}


def _times(messages: str) -> tuple[float, float]:
    elapsed, user, system = map(float, _TIMES.findall(messages)[0])
    return elapsed, user + system


def render(results: Results) -> str:
    def row(name: str) -> list[str]:
        slow_downs = figures_of(results, name, "slow_down")
        pause = max(figures_of(results, name, "longest_pause"))
        return [name, f"{fmean(figures_of(results, name, 'rate')):.0f}",
                f"{fmean(slow_downs):.1%}", f"{max(slow_downs):.1%}",
                f"{1000 * pause:.2f} ms"]

    return markdown(["Recorded", "Looks a second", "Slow-down",
                     "Worst program", "Longest pause"],
                    map(row, variant_names(results)))
