"""The stale table: what is left of a profile's gain when it is out of date.
SPDX-License-Identifier: GPL-3.0-or-later"""

from dataclasses import replace

import payoff
from pipeline import Pipeline
from results import Results
from selection import Selection
from variants import OLDER_GCC, VARIANTS

FRESH = "plugin-timer"


def measure(pipeline: Pipeline, selection: Selection) -> Results:
    causes = ["edited", "release"]
    if pipeline.compiler.name != f"gcc{OLDER_GCC}":
        causes.append(f"gcc{OLDER_GCC}")
    names = [FRESH, *(f"{cause}-timer{suffix}" for cause in causes
                      for suffix in ("", "-no-recovery"))]
    return payoff.measure(pipeline, replace(
        selection, variants=[VARIANTS[name] for name in names]))


def render(results: Results) -> str:
    return payoff.render_speed(results, FRESH)
