"""JUnit XML, with only the elements and attributes that Jenkins and GitLab both read."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gitbench.text import inert

Status = Literal["passed", "failure", "error", "skipped"]


class Case(NamedTuple):
    group: str
    """Readers tell cases apart by this and the name, and drop any second one with both."""
    name: str
    status: Status
    message: str
    body: Sequence[str]
    seconds: float = 0.0


class Suite(NamedTuple):
    name: str
    timestamp: str
    seconds: float
    cases: Sequence[Case]


def _text(text: str) -> str:
    """Valid in XML, and with no `[[ATTACHMENT|path]]` for Jenkins or GitLab to act on."""
    text = re.sub(r"\[\[(?=[A-Z]+\|)", "[ [", inert(text))
    return re.sub("[\ufffe\uffff]", "\ufffd", text)


def _totals(cases: Sequence[Case], seconds: float) -> dict[str, str]:
    statuses = Counter(case.status for case in cases)
    return {
        "tests": str(len(cases)),
        "failures": str(statuses["failure"]),
        "errors": str(statuses["error"]),
        "time": f"{seconds:.3f}",
    }


def _add_case(parent: Element, suite: Suite, case: Case) -> None:
    classname = _text(f"{suite.name} {case.group}".rstrip())
    names = {"classname": classname, "name": _text(case.name)}
    element = SubElement(parent, "testcase", names, time=f"{case.seconds:.3f}")
    # GitLab shows a failure's text and not its message, so the body repeats the message.
    body = _text("\n".join([case.message, *case.body]))
    if case.status in ("failure", "error"):
        SubElement(element, case.status, message=_text(case.message)).text = body
        return
    if case.status == "skipped":
        SubElement(element, "skipped", message=_text(case.message))
    SubElement(element, "system-out").text = body


def document(suites: Sequence[Suite]) -> str:
    every_case = [case for suite in suites for case in suite.cases]
    root = Element("testsuites", _totals(every_case, sum(suite.seconds for suite in suites)))
    for suite in suites:
        element = SubElement(root, "testsuite", name=_text(suite.name))
        element.attrib |= _totals(suite.cases, suite.seconds)
        element.set("skipped", str(sum(case.status == "skipped" for case in suite.cases)))
        element.set("timestamp", suite.timestamp.removesuffix("Z"))
        for case in suite.cases:
            _add_case(element, suite, case)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
