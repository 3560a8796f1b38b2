"""The converter's time and memory, beside llvm-profgen and a plain read.
SPDX-License-Identifier: GPL-3.0-or-later"""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from pipeline import Pipeline
from process import Command, run
from programs import PROGRAMS
from results import Results, markdown
from selection import Selection
from variants import BASELINE, Training

PROGRAM = PROGRAMS["lua"]
MOST_ROUNDS = 5
OURS = "afdo convert"


def measure(pipeline: Pipeline, selection: Selection) -> Results:
    binary = pipeline.build(PROGRAM, BASELINE).binary
    usual = Training(BASELINE, "emulate")
    dense = replace(usual, record_options=(
        f"--period={PROGRAM.emulated_period // 10}",))
    results = {}
    for size, training in (("usual", usual), ("tenfold", dense)):
        recording = pipeline.recording(PROGRAM, training)
        results[size] = _time_tools({
            OURS: [pipeline.afdo, "convert", "-b", binary, "-o", "profile",
                   "--gcc", pipeline.compiler.cc, recording],
            "llvm-profgen": ["llvm-profgen-22", f"--binary={binary}",
                             "--output=profile", "--perfscript",
                             _script_of(pipeline, recording)],
            "reading the file": ["dd", f"if={recording}", "of=/dev/null",
                                 "bs=128k"],
        }, min(selection.rounds, MOST_ROUNDS))
        results[size][OURS]["recording_bytes"] = recording.stat().st_size
    return results


def render(results: Results) -> str:
    return markdown(
        ["Recording", "Tool", "Time", "Against afdo", "CPU time",
         "Peak memory"],
        ([f"{tools[OURS]['recording_bytes'] / 1e6:,.0f} MB", tool,
          f"{cost['wall_seconds']:.2f} s", f"{cost['ratio']:.2f}×",
          f"{cost['cpu_seconds']:.2f} s", f"{cost['peak_bytes'] / 1e6:.0f} MB"]
         for tools in results.values() for tool, cost in tools.items()), 2)


def _script_of(pipeline: Pipeline, recording: Path) -> Path:
    """llvm-profgen reads the text of perf script, which is not timed."""
    def fill(into: Path) -> None:
        pipeline.jobs.run(
            ["sh", "-c", 'perf script --show-mmap-events -F ip,brstack '
             '-i "$0" >script', recording], into)

    return pipeline.cache.entry("perf-script", recording, fill) / "script"


def _time_tools(commands: Mapping[str, Command],
                rounds: int) -> dict[str, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as scratch:
        runs = [{tool: _cost(command, Path(scratch))
                 for tool, command in commands.items()} for _ in range(rounds)]
    for costs in runs:
        for cost in costs.values():
            cost["ratio"] = cost["wall_seconds"] / costs[OURS]["wall_seconds"]
    return {tool: {key: median(costs[tool][key] for costs in runs)
                   for key in runs[0][tool]} for tool in commands}


def _cost(command: Command, scratch: Path) -> dict[str, float]:
    # A child of ours would inherit the peak memory of Python.
    step = run(["time", "--format=%M", "--output=peak", *command], scratch)
    return {"wall_seconds": step.wall_seconds, "cpu_seconds": step.cpu_seconds,
            "peak_bytes": 1024 * int((scratch / "peak").read_text())}
