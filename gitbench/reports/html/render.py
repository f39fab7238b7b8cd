"""Jinja, set up so that every value that a template prints stays text."""

import base64
import hashlib
import os
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import jinja2
from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket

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


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling them is a fifth of a small report. One that cannot be kept is compiled again."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _compiled_templates() -> _CompiledTemplates | None:
    """In Jinja's own temporary folder, which it uses only if no other user can write there."""
    try:
        # Jinja checks a template's source, but not its own version or the options below.
        stamp = f"{jinja2.__version__}-{os.stat(__file__).st_ctime_ns}"
        return _CompiledTemplates(pattern=f"gitbench-{stamp}-%s")
    except (OSError, RuntimeError):
        return None


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader(__package__),
        bytecode_cache=_compiled_templates(),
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
