"""The bias table: how much too often code that waits for memory is counted.
SPDX-License-Identifier: GPL-3.0-or-later"""

import re
import tempfile
from pathlib import Path

from pipeline import Pipeline
from process import run
from programs import WORKLOADS
from results import Results, markdown
from selection import Selection
from variants import NATIVE_MODES

TRUE_RATIO = 50
ROUNDS = 200


def measure(pipeline: Pipeline, selection: Selection) -> Results:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run([pipeline.compiler.cc, "-O2", "-g", WORKLOADS / "phases.c",
             "-o", "phases"], scratch)
        return {"phases": {mode: {"ratio": _ratio(pipeline, mode, scratch)}
                           for mode in NATIVE_MODES}}


def _ratio(pipeline: Pipeline, mode: str, scratch: Path) -> float:
    """How many fast steps the profile has for each slow one."""
    run([pipeline.afdo, "record", "--mode", mode, "./phases", str(ROUNDS)],
        scratch)
    profile = run([pipeline.afdo, "convert", "--format=text", "-b", "phases",
                   "-o", "-", "perf.data"], scratch).output
    entries = dict(re.findall(rb"(?m)^(\w+)_step:\d+:(\d+)$", profile))
    return int(entries[b"fast"]) / int(entries[b"slow"])


def render(results: Results) -> str:
    return markdown(
        ["Mode", f"Fast steps for each slow one, truly {TRUE_RATIO}"],
        ([mode, f"{figures['ratio']:.1f}"]
         for mode, figures in results["phases"].items()))
