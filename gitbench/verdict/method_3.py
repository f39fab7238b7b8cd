"""Method 3: method 2, and no pass while a small tag has collapsed."""

from functools import partial
from typing import Any

from gitbench.format.figures import Gate
from gitbench.verdict import method_2
from gitbench.verdict.gates.collapse import CollapseGate
from gitbench.verdict.stopping import StoppingRule


def judge(rule: StoppingRule) -> tuple[list[Gate], dict[str, Any]]:
    gates, figures = method_2.judge(rule)
    return [*gates, *CollapseGate(rule.study).judge(gates).gates], figures


analyse = partial(method_2.analyse, judge=judge)
