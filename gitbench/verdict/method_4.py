"""Today's analysis: method 3, on results that can be `unsure`.

Only those bring in the `reading` gate. A reader that ignored them would find its verdicts forged,
which is why they have a method of their own.
"""

from gitbench.format.figures import Verdict
from gitbench.verdict import method_2


def allows(verdict: Verdict, of_mean: Verdict) -> bool:
    return method_2.allows(verdict, of_mean) or (verdict, of_mean) == ("held", "improved")
