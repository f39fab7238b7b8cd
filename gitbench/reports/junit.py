"""A record as JUnit XML. It fails exactly when the command did. Sealed evidence is left out."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gitbench.records.summary import figure
from gitbench.reports.replies import flip_rows
from gitbench.reports.sheet import sheet_of
from gitbench.text import clip, inert
from gitbench.workflows.views import View

_OUTPUT = 2000


def _text(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", inert(text))


def junit(view: View) -> str:
    view = view.published()
    sheet = sheet_of(view)
    name = _text(f"gitbench {view.against or view.name}")
    suite = Element("testsuite", name=name, timestamp=view.record.timestamp.removesuffix("Z"))
    lines = [*sheet.lead, *(f"{label}: {text}" for label, text in sheet.figures + sheet.details)]
    problem = {0: None, 1: "failure"}.get(view.exit_code, "error")

    def case(title: str, outcome: str | None, message: str, body: list[str]) -> None:
        element = SubElement(suite, "testcase", classname=name, name=_text(title))
        attributes = {"message": _text(message)} if outcome else {}
        SubElement(element, outcome or "system-out", attributes).text = _text("\n".join(body))

    case("verdict", problem, " ".join([sheet.title, *sheet.lead]), [sheet.title, *lines])
    for row in flip_rows(view):
        assert row.before
        sides = (("before", row.before), ("after", row.after))
        body = [
            f"{n}: {figure(s.score, '.2g')} ({s.why})\n{clip(s.text, _OUTPUT)}" for n, s in sides
        ]
        # A flip alone is no failure: the verdict decides, and then the flips show where.
        worse = problem == "failure" and (row.after.score or 0) < (row.before.score or 0)
        case(
            row.id, "failure" if worse else None, "scored lower", [clip(row.prompt, _OUTPUT), *body]
        )
    counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error"}
    totals = {key: str(len(suite.findall(path))) for key, path in counts.items()}
    suite.attrib.update(totals)
    root = Element("testsuites", totals)
    root.append(suite)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
