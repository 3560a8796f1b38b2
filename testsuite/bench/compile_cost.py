"""What the plugin adds to compile time.
SPDX-License-Identifier: GPL-3.0-or-later"""

import tempfile
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from observation import observe
from pipeline import Pipeline
from process import run
from programs import Program
from results import Results, markdown
from selection import Selection
from variants import Variant

MOST_ROUNDS = 30
# With this many functions the synthetic profile takes about 100 MB.
LARGE_PROFILE_FUNCTIONS = 100_000
LINES_PER_FUNCTION = 50

SMALL_UNIT = """\
int function_7 (const int *values, int n)
{
  int sum = 0;
  for (int i = 0; i < n; i++)
    if (values[i] > 0)
      sum += values[i];
  return sum;
}
"""


def measure_share(pipeline: Pipeline, selection: Selection) -> Results:
    """The plugin's own time is that of its pass, and of starting up."""
    def cost(program: Program, variant: Variant) -> dict[str, Any]:
        units = observe(pipeline, program, variant).values()
        flags = pipeline.feedback_flags(program, variant)
        return {
            "compile_seconds": pipeline.build(program, variant).cpu_seconds,
            "pass_seconds": sum(unit.pass_seconds for unit in units),
            "start_seconds": len(units) * _added_seconds(
                pipeline, flags, selection.rounds)}

    results: Results = {}
    for program, variant in selection.plugin_cases():
        results.setdefault(program.name, {})[variant.name] = cost(program,
                                                                  variant)
    return results


def render_share(results: Results) -> str:
    def row(cost: dict[str, float]) -> list[str]:
        own = cost["pass_seconds"] + cost["start_seconds"]
        return [f"{cost['compile_seconds']:.1f} s",
                f"{cost['pass_seconds']:.3f} s",
                f"{cost['start_seconds']:.3f} s",
                f"{own / cost['compile_seconds']:.1%}"]

    return markdown(
        ["Program", "Variant", "Compile time", "Pass", "Start-up",
         "Plugin's share"],
        ([program, variant, *row(cost)]
         for program, variants in results.items()
         for variant, cost in variants.items()), 2)


def measure_large_profile(pipeline: Pipeline, selection: Selection) -> Results:
    profile = _large_profile(pipeline)
    flags = [f"-fplugin={pipeline.plugin.resolve()}",
             f"-fauto-profile={profile}"]
    return {"synthetic": {"plugin": {
        "profile_bytes": profile.stat().st_size,
        "added_seconds": _added_seconds(pipeline, flags, selection.rounds)}}}


def render_large_profile(results: Results) -> str:
    cost = results["synthetic"]["plugin"]
    return markdown(["Profile", "Added to a small unit"],
                    [[f"{cost['profile_bytes'] / 1e6:.0f} MB",
                      f"{1000 * cost['added_seconds']:.1f} ms"]])


def measure_solver(pipeline: Pipeline, _: Selection) -> Results:
    table = run([pipeline.product / "testsuite/bench/solver-scale"]).output
    return {"synthetic": {"solver": {"table": table.decode()}}}


def render_solver(results: Results) -> str:
    return str(results["synthetic"]["solver"]["table"])


def _added_seconds(pipeline: Pipeline, flags: list[str], rounds: int) -> float:
    """How much longer a small unit takes to compile with FLAGS."""
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "small.c").write_text(SMALL_UNIT)

        def seconds(*more: str) -> float:
            return run([pipeline.compiler.cc, *pipeline.level, *more, "-S",
                        "small.c"], Path(scratch)).cpu_seconds

        return median(seconds(*flags) - seconds()
                      for _ in range(min(rounds, MOST_ROUNDS)))


def _large_profile(pipeline: Pipeline) -> Path:
    afdo = pipeline.cache.snapshot(pipeline.afdo)

    def fill(into: Path) -> None:
        random = Random(1)
        with (into / "text").open("w") as text:
            for function in range(LARGE_PROFILE_FUNCTIONS):
                counts = [random.randrange(1000)
                          for _ in range(LINES_PER_FUNCTION)]
                text.write(f"function_{function}:{sum(counts)}:{counts[0]}\n")
                text.writelines(f" {line}: {count}\n"
                                for line, count in enumerate(counts))
        pipeline.jobs.run([afdo, "merge", "-o", "large.afdo", "text"], into)
        (into / "text").unlink()

    key = (afdo, LARGE_PROFILE_FUNCTIONS, LINES_PER_FUNCTION)
    return pipeline.cache.entry("large-profile", key, fill) / "large.afdo"
