"""A record as JUnit XML. It fails exactly when the command did. Sealed evidence is left out."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gitbench.api.view import View
from gitbench.reports.facts import RecordView
from gitbench.reports.record_view import record_view_of
from gitbench.reports.replies import Flips, excerpt, flips_of
from gitbench.text import inert

_OUTPUT = 2000


def xml_text(text: str) -> str:
    """Valid in XML, and with no `[[ATTACHMENT|path]]` for Jenkins or GitLab to act on."""
    text = re.sub(r"\[\[(?=[A-Z]+\|)", "[ [", inert(text))
    return re.sub("[\ufffe\uffff]", "\ufffd", text)


def junit(view: View) -> str:
    view = view.published()
    name, time = view.against or view.name, view.record.timestamp
    return document([suite_of(record_view_of(view), flips_of(view), name, time, view.exit_code)])


def document(suites: list[Element]) -> str:
    """The XML of some suites, with their cases counted."""
    root = Element("testsuites")
    root.extend(suites)
    for element in (root, *root):
        counts = {"tests": "testcase", "failures": "failure", "errors": "error"}
        element.attrib |= {
            key: str(len(element.findall(f".//{tag}"))) for key, tag in counts.items()
        }
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def add_case(suite: Element, name: str, exit_code: int, message: str, body: list[str]) -> None:
    case = SubElement(suite, "testcase", classname=suite.attrib["name"], name=xml_text(name))
    if exit_code:
        outcome = SubElement(case, "failure" if exit_code == 1 else "error")
        outcome.set("message", xml_text(message))
    else:
        outcome = SubElement(case, "system-out")
    outcome.text = xml_text("\n".join(body))


def suite_of(shown: RecordView, flips: Flips, name: str, time: str, exit_code: int) -> Element:
    suite = Element(
        "testsuite", name=xml_text(f"gitbench {name}"), timestamp=time.removesuffix("Z")
    )
    facts = [f"{label}: {text}" for label, text in shown.figures + shown.details]
    summary = [shown.title, *shown.paragraphs]
    add_case(suite, "verdict", exit_code, " ".join(summary), [*summary, *facts, *shown.notes])
    for row in flips.rows:
        body = [excerpt(row.prompt, _OUTPUT)]
        for side_name, side in row.sides:
            body += [f"{side_name}: {side.score_words} ({side.why})", excerpt(side.text, _OUTPUT)]
        # A flip alone is no failure: the verdict decides, and then the flips show where.
        failed = exit_code == 1 and row.change == "worse"
        add_case(suite, row.id, int(failed), "scored lower", body)
    return suite
