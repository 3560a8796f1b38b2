"""The payoff table: speed, code size and compile time of each variant.
SPDX-License-Identifier: GPL-3.0-or-later"""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from compiler import Build
from estimates import Interval, Ratios, gain, share
from pipeline import Pipeline
from process import BenchError
from programs import LARGE_PROGRAMS, Program
from results import Results, figures_of, markdown, variant_names
from selection import Selection
from timing import Timer
from variants import BASELINE, Feedback, Variant
from workload import Workload

# Fewer rounds than this cannot bound a median with 95% confidence.
FEWEST_ROUNDS = 6


def build_all(pipeline: Pipeline,
              selection: Selection) -> dict[str, dict[str, Build]]:
    """Return the builds by program and variant."""
    def try_build(case: tuple[Program, Variant]) -> Build | None:
        try:
            return pipeline.build(*case)
        except BenchError as error:
            if (case[1].feedback is not Feedback.STOCK
                    or "internal compiler error" not in str(error)):
                raise
            print(f"bench: left out {case[1].name} of {case[0].name}: stock "
                  "GCC crashes on its profile", file=sys.stderr)
            return None

    cases = [(program, variant) for program in selection.programs
             for variant in (BASELINE, *selection.variants_of(program))]
    builds: dict[str, dict[str, Build]] = {}
    for (program, variant), build in zip(cases,
                                         pipeline.jobs.map(try_build, cases)):
        if build:
            builds.setdefault(program.name, {})[variant.name] = build
    return builds


def measure(pipeline: Pipeline, selection: Selection,
            workload: str = "timed") -> Results:
    # Finish all builds first: they would disturb the timing.
    builds = build_all(pipeline, selection)
    timer = Timer(pipeline.cache.snapshot(pipeline.afdo), selection.races)

    def time_program(program: Program) -> dict[str, dict[str, Any]]:
        own = builds[program.name]
        work = pipeline.workload(program, workload)
        baseline = own[BASELINE.name].binary
        return {name: {"ratios": [] if name == BASELINE.name else speed_ups(
                           timer, work, baseline, build.binary,
                           selection.rounds),
                       **build.costs}
                for name, build in own.items()}

    return dict(zip(builds, pipeline.jobs.map(time_program,
                                              selection.programs)))


def speed_ups(timer: Timer, workload: Workload, baseline: Path, binary: Path,
              rounds: int) -> list[float]:
    """BASELINE's time over BINARY's in each round.  Both must print the same
    results."""
    if workload.run(baseline).results != workload.run(binary).results:
        raise BenchError(
            f"{binary} prints other results than the baseline for "
            f"{workload.runs} in {workload.directory}; it may be miscompiled")
    return timer.ratios(workload.script(baseline, 1),
                        workload.script(binary, 1), workload.directory, rounds)


def compared_variants(results: Results) -> list[str]:
    return [name for name in variant_names(results) if name != BASELINE.name]


def ratios_of(results: Results, variant: str) -> Ratios:
    return figures_of(results, variant, "ratios")


def share_of(results: Results, variant: str,
             reference: str) -> Interval | None:
    """How much of the gain of REFERENCE VARIANT recovers."""
    both = {program: variants for program, variants in results.items()
            if variant in variants and reference in variants}
    if not both or variant == reference:
        return None
    return share(ratios_of(both, variant), ratios_of(both, reference))


def split_by_size(results: Results) -> tuple[Results, Results]:
    """The programs that a mean is taken over, and those shown apart from it.
    Large ones stand apart, so that a mean is the same with or without them."""
    large = {program.name: results[program.name] for program in LARGE_PROGRAMS
             if program.name in results}
    small = {name: results[name] for name in results if name not in large}
    return (small, large) if small else (large, {})


def _with_margin(interval: Interval, ratios: Ratios, form: str,
                 digits: int) -> str:
    known = min(map(len, ratios)) >= FEWEST_ROUNDS
    margin = f"{100 * interval.margin:.{digits}f}" if known else "?"
    return f"{interval.value:{form}} ±{margin}"


def _mean_cell(results: Results, name: str) -> str:
    ratios = ratios_of(results, name)
    return _with_margin(gain(ratios), ratios, "+.1%", 1) if ratios else ""


def _share_cell(reference: str, results: Results, name: str) -> str:
    part = share_of(results, name, reference)
    ratios = ratios_of(results, name)
    return _with_margin(part, ratios, ".0%", 0) if part else ""


def _growth_cell(figure: str, results: Results, name: str) -> str:
    factors = [variants[name][figure] / variants[BASELINE.name][figure]
               for variants in results.values()
               if figure in variants.get(name, ())]
    return f"{geometric_mean(factors) - 1:+.0%}" if factors else ""


def _render(results: Results,
            summaries: Mapping[str, Callable[[Results, str], str]]) -> str:
    """Each program's speed-ups, and a column for each of SUMMARIES."""
    def speeds(programs: Results, name: str) -> list[str]:
        return [f"{median(variants[name]['ratios']) - 1:+.1%}"
                if name in variants else "" for variants in programs.values()]

    averaged, apart = split_by_size(results)
    return markdown(
        ["Speed-up", *averaged, *summaries, *apart],
        ([name, *speeds(averaged, name),
          *(cell(averaged, name) for cell in summaries.values()),
          *speeds(apart, name)] for name in compared_variants(results)))


def render_speed(results: Results) -> str:
    return _render(results, {"Mean": _mean_cell})


def render_share(results: Results, reference: str) -> str:
    return _render(results, {"Mean": _mean_cell,
                             "Share": partial(_share_cell, reference)})


def render(results: Results) -> str:
    return _render(results, {
        "Mean": _mean_cell, "Code size": partial(_growth_cell, "text_bytes"),
        "Compile time": partial(_growth_cell, "compile_seconds")})


def render_costs(results: Results) -> str:
    def cost(figures: Mapping[str, Any] | None) -> str:
        return (f"{figures['text_bytes'] / 1000:.0f} kB, "
                f"{figures['compile_seconds']:.1f} s"
                if figures and "text_bytes" in figures else "")

    return markdown(
        ["Code size, compile time", *results],
        ([name, *(cost(variants.get(name)) for variants in results.values())]
         for name in variant_names(results)))
