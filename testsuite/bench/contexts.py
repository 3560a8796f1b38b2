"""The contexts table: what call stacks in the recording add.
SPDX-License-Identifier: GPL-3.0-or-later"""

from dataclasses import replace

import payoff
from pipeline import Pipeline
from results import Results
from selection import Selection
from variants import VARIANTS

COMPARED = ("profile-use", "plugin-lookahead", "contexts-lookahead",
            "contexts-lookahead-compact")


def measure(pipeline: Pipeline, selection: Selection) -> Results:
    return payoff.measure(pipeline, replace(
        selection, variants=[VARIANTS[name] for name in COMPARED]))
