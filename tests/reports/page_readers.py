"""Reading the HTML report back, with the rows that it holds compressed."""

import base64
import json
import zlib

from gitbench.api.report import dossier
from gitbench.reports.html import page
from tests.reports.report_readers import parse_html, text_of


def page_of(path, ref=None):
    return parse_html(page(dossier(ref, repo=path)).decode())


def by_id(found, name):
    return found.find(f".//*[@id='{name}']")


def _unpacked(script):
    return list(map(json.loads, zlib.decompress(base64.b64decode(script.text)).splitlines()))


def rows_of(found, commit):
    script = found.find(f".//script[@data-rows='{commit[:10]}']")
    return [] if script is None else _unpacked(script)


def _strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [s for each in value for s in _strings(each)] if type(value) is list else [str(value)]


def all_text(html):
    """The page, and every string in its compressed rows."""
    scripts = parse_html(html).iterfind(".//script[@data-rows]")
    return "\n".join([html, *_strings(list(map(_unpacked, scripts)))])


def cells(table):
    return [list(map(text_of, row)) for row in table.iterfind(".//tbody/tr")]


def standings(found):
    """Model, registration, standing, change and history."""
    return cells(by_id(found, "standing"))
