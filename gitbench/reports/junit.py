"""A record as JUnit XML. It fails exactly when the command did. Sealed evidence is left out."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gitbench.api.view import View
from gitbench.reports.record_view import record_view_of
from gitbench.reports.replies import excerpt, flip_rows
from gitbench.text import inert

_OUTPUT = 2000


def _text(text: str) -> str:
    """Valid in XML, and with no `[[ATTACHMENT|path]]` for Jenkins or GitLab to act on."""
    text = re.sub(r"\[\[(?=[A-Z]+\|)", "[ [", inert(text))
    return re.sub("[\ufffe\uffff]", "\ufffd", text)


def junit(view: View) -> str:
    view = view.published()
    sheet = record_view_of(view)
    name = _text(f"gitbench {view.against or view.name}")
    suite = Element("testsuite", name=name, timestamp=view.record.timestamp.removesuffix("Z"))
    lines = [*sheet.lead, *(f"{label}: {text}" for label, text in sheet.figures + sheet.details)]
    problem = {0: None, 1: "failure"}.get(view.exit_code, "error")

    def case(title: str, outcome: str | None, message: str, body: list[str]) -> None:
        element = SubElement(suite, "testcase", classname=name, name=_text(title))
        attributes = {"message": _text(message)} if outcome else {}
        SubElement(element, outcome or "system-out", attributes).text = _text("\n".join(body))

    case(
        "verdict",
        problem,
        " ".join([sheet.title, *sheet.lead]),
        [sheet.title, *lines, *sheet.notes],
    )
    for row in flip_rows(view):
        body = [excerpt(row.prompt, _OUTPUT)]
        for side_name, side in row.sides:
            body += [f"{side_name}: {side.points} ({side.why})", excerpt(side.text, _OUTPUT)]
        # A flip alone is no failure: the verdict decides, and then the flips show where.
        worse = problem == "failure" and row.change == "worse"
        case(row.id, "failure" if worse else None, "scored lower", body)
    counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error"}
    totals = {key: str(len(suite.findall(path))) for key, path in counts.items()}
    suite.attrib.update(totals)
    root = Element("testsuites", totals)
    root.append(suite)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
