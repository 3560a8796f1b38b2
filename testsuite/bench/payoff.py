"""The payoff table: speed, code size and compile time of each variant.
SPDX-License-Identifier: GPL-3.0-or-later"""

import sys
from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any

from compiler import Build
from estimates import Interval, Ratios, gain, share
from pipeline import Pipeline
from process import BenchError, Jobs
from programs import Program
from results import Results, markdown, variant_names
from selection import Selection
from variants import BASELINE, PROFILE_USE, Feedback, Variant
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

    def time_program(program: Program) -> dict[str, dict[str, Any]]:
        own = builds[program.name]
        seconds = time_binaries(
            pipeline.workload(program, workload),
            {name: build.binary for name, build in own.items()},
            selection.rounds)
        return {name: {"ratios": [round(base / time, 5) for base, time in
                                  zip(seconds[BASELINE.name], seconds[name])],
                       "text_bytes": build.text_bytes,
                       "compile_seconds": build.cpu_seconds}
                for name, build in own.items()}

    return dict(zip(builds, Jobs(selection.timing_jobs).map(
        time_program, selection.programs)))


def time_binaries(workload: Workload, binaries: Mapping[str, Path],
                  rounds: int) -> dict[str, list[float]]:
    """Run BINARIES in a new random order each round, and check that each
    prints what the baseline does."""
    expected = workload.run(binaries[BASELINE.name]).results
    random = Random(1)
    seconds: dict[str, list[float]] = {name: [] for name in binaries}
    for _ in range(rounds):
        for name in random.sample(list(binaries), len(binaries)):
            outcome = workload.run(binaries[name])
            if outcome.results != expected:
                raise BenchError(
                    f"{binaries[name]} ({name}) prints other results than "
                    f"the baseline for {workload.runs} in "
                    f"{workload.directory}; it may be miscompiled")
            seconds[name].append(outcome.cpu_seconds)
    return seconds


def compared_variants(results: Results) -> list[str]:
    return [name for name in variant_names(results) if name != BASELINE.name]


def ratios_of(results: Results, variant: str) -> Ratios:
    return [variants[variant]["ratios"] for variants in results.values()
            if variant in variants]


def share_of(results: Results, variant: str,
             reference: str = PROFILE_USE.name) -> Interval | None:
    """How much of the gain of REFERENCE VARIANT recovers."""
    both = {program: variants for program, variants in results.items()
            if variant in variants and reference in variants}
    if not both or variant == reference:
        return None
    return share(ratios_of(both, variant), ratios_of(both, reference))


def render_speed(results: Results, reference: str = PROFILE_USE.name) -> str:
    def margin(interval: Interval, ratios: Ratios, digits: int) -> str:
        known = min(map(len, ratios)) >= FEWEST_ROUNDS
        return f"±{100 * interval.margin:.{digits}f}" if known else "±?"

    def speed_up(ratios: Ratios) -> str:
        interval = gain(ratios)
        return f"{interval.value:+.1%} {margin(interval, ratios, 1)}"

    def row(name: str) -> list[str]:
        ratios = ratios_of(results, name)
        part = share_of(results, name, reference)
        return [name,
                *(speed_up([variants[name]["ratios"]]) if name in variants
                  else "" for variants in results.values()),
                speed_up(ratios),
                f"{part.value:.0%} {margin(part, ratios, 0)}" if part else ""]

    return markdown(["Speed-up", *results, "Mean", "Share"],
                    map(row, compared_variants(results)))


def render(results: Results) -> str:
    def cost(figures: Mapping[str, Any] | None) -> str:
        return (f"{figures['text_bytes'] / 1000:.0f} kB, "
                f"{figures['compile_seconds']:.1f} s" if figures else "")

    return render_speed(results) + "\n" + markdown(
        ["Code size, compile time", *results],
        ([name, *(cost(variants.get(name)) for variants in results.values())]
         for name in variant_names(results)))
