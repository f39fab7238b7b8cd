"""Jinja, set up so that every value that a template prints stays text."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from gitbench.reports.record_view import spans
from gitbench.reports.replies import excerpt
from gitbench.text import inert


class StaticFile(NamedTuple):
    """The page's own style or script. Its policy admits each by its hash, and nothing else."""

    text: str
    sha256: str


def static_file(*names: str) -> StaticFile:
    """These files of `static/`, joined."""
    text = "\n".join((files(__package__) / "static" / name).read_text("utf-8") for name in names)
    return StaticFile(text, base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())


def _spell_out_controls(value: object) -> object:
    """Jinja calls this before it escapes a value. A macro's output has been through it already."""
    if isinstance(value, str) and not hasattr(value, "__html__"):
        return inert(value)
    return value


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_spell_out_controls,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    jinja.filters["spans"] = spans
    jinja.filters["thousands"] = "{:,}".format
    jinja.filters["excerpt"] = excerpt
    return jinja
