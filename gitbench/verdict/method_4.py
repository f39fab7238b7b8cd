"""Today's analysis: method 3, on results that can be `unsure`, which bring in the `reading` gate.

It also learns how far a group moves as one only from groups of several probes.
"""

from gitbench.format.figures import Verdict
from gitbench.verdict import method_2


def allows(verdict: Verdict, of_mean: Verdict) -> bool:
    return method_2.allows(verdict, of_mean) or (verdict, of_mean) == ("held", "improved")
