import json
import re
import shlex
from dataclasses import fields

import pytest

from gitbench.cli.probes_import import import_
from gitbench.errors import UsageError
from gitbench.importers.questions import import_probes
from gitbench.importers.questions.settings import Settings


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Import a text or bytes as CSV, a list as JSON Lines, or an object as JSON."""
    folder = tmp_path_factory.mktemp("tables")

    def run(content, name=None, **options):
        if isinstance(content, list):
            content, name = "\n".join(map(json.dumps, content)), name or "set.jsonl"
        elif isinstance(content, dict):
            content, name = json.dumps(content), name or "set.json"
        path = folder / (name or "set.csv")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_probes(path, **options)

    return run


@pytest.fixture(scope="module")
def advised(run):
    """Expect a refusal, then import with the part of its message that `pattern` matches."""

    def advised(content, pattern, name=None):
        with pytest.raises(UsageError, match=pattern) as refusal:
            run(content, name)
        words = shlex.split(re.search(pattern, str(refusal.value))[0])
        options = import_.make_context("import", ["file", *words]).params
        return run(content, name, **{each.name: options[each.name] for each in fields(Settings)})

    return advised
