"""What the user has asked to have measured.
SPDX-License-Identifier: GPL-3.0-or-later"""

from dataclasses import dataclass

from programs import Program
from variants import Feedback, Revision, Variant


@dataclass(frozen=True)
class Selection:
    programs: list[Program]
    variants: list[Variant]
    rounds: int
    # Whether a variant and the baseline run at once, rather than in turn.
    races: bool
    # How many of the worst functions are listed.
    worst: int

    def variants_of(self, program: Program) -> list[Variant]:
        return [variant for variant in self.variants
                if program.earlier_release or not variant.training
                or variant.training.recorded.revision is not Revision.RELEASE]

    def plugin_cases(self) -> list[tuple[Program, Variant]]:
        """Each use of a profile by the plugin."""
        return [(program, variant) for program in self.programs
                for variant in self.variants_of(program)
                if variant.feedback is Feedback.PLUGIN]
