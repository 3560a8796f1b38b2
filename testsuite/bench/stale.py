"""The stale tables: what is left of a profile's gain when it is out of date.
SPDX-License-Identifier: GPL-3.0-or-later"""

from dataclasses import replace

import payoff
from pipeline import Pipeline
from programs import Program
from results import Results
from selection import Selection
from variants import EDITED, OLDER, RELEASE, VARIANTS, Variant

FRESH = "plugin-lookahead"


def _variants(recorded: Variant) -> list[Variant]:
    stale = f"{recorded.name}-lookahead"
    return [VARIANTS[name] for name in (FRESH, stale, f"{stale}-no-recovery")]


def measure(pipeline: Pipeline, selection: Selection) -> Results:
    """Edit the source, or for a later GCC, record with the older one."""
    recorded = EDITED if pipeline.compiler.name == OLDER.name else OLDER
    return payoff.measure(pipeline,
                          replace(selection, variants=_variants(recorded)))


def _newest(program: Program) -> Program:
    if not program.later_release:
        return program
    return replace(program, package=program.later_release,
                   earlier_release=program.package)


def measure_releases(pipeline: Pipeline, selection: Selection) -> Results:
    programs = [program for program in map(_newest, selection.programs)
                if program.earlier_release]
    return payoff.measure(pipeline, replace(selection, programs=programs,
                                            variants=_variants(RELEASE)))


def render(results: Results) -> str:
    return payoff.render_share(results, FRESH)
