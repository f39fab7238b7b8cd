"""`probes import` on traffic, and on files that only look like it."""

import json
import os

import pytest

from gitbench import load_probes
from gitbench.errors import UsageError
from gitbench.importers.questions import import_probes
from gitbench.importers.traffic.routing import import_if_traffic
from tests.capture.test_import import assistant, calls_of, conversation, logged, user, write

LABELLED = [{"messages": [user("Capital of Peru?"), assistant("Lima")]}]


def test_the_probe_file_is_private_even_where_it_replaces_another(project):
    write(project.path / "t.jsonl", [c for n in range(4) for c in calls_of(conversation(n))])
    out = project.path / "out.jsonl"
    out.write_text("")
    out.chmod(0o644)
    options = ("--scorer", "preference", "--sample", 2, "--seed", 0, "--out", out, "--force")
    said = project.says("probes", "import", "t.jsonl", *options)
    assert "Sampled 2 of 4 conversations" in said and "Wrote 6 probes" in said
    assert {probe.scoring.type for probe in load_probes(out)} == {"preference"}
    assert os.name == "nt" or out.stat().st_mode & 0o777 == 0o600


def test_a_labelled_conversation_is_a_private_question(project):
    write(project.path / "t.jsonl", LABELLED)
    probe = json.loads(project.run("probes", "import", "t.jsonl").stdout)
    assert probe["scoring"]["answer"] == "Lima" and probe["private"] is True


SHARED = [{"from": "human", "value": "I was charged twice"}, {"from": "gpt", "value": "billing"}]


@pytest.mark.parametrize(
    ("row", "options", "scorer"),
    [
        (LABELLED[0] | {"session_id": "s"}, {}, "preference"),
        (LABELLED[0] | {"session_id": "s"}, {"scorer": "exact_match"}, "exact_match"),
        (LABELLED[0] | {"customer": 7}, {}, "short_answer"),
        ({"conversations": SHARED}, {}, "short_answer"),
    ],
)
def test_in_doubt_a_log_is_private(tmp_path, row, options, scorer):
    file = write(tmp_path / "t.jsonl", [row])
    [probe] = (import_if_traffic(file, options) or import_probes(file, **options)).probes
    assert (probe.scoring.type, probe.model_extra) == (scorer, {"private": True})


@pytest.mark.parametrize(
    ("lines", "options", "as_traffic"),
    [
        (LABELLED, {"scorer": "preference"}, True),
        (LABELLED, {"sample": 1}, True),
        ([logged(conversation(1))], {"tags": (), "no_header": False, "skip_faulty": True}, True),
        ([{"messages": [user("Capital of Peru?")], "answer": "Lima"}], {}, False),
        ([logged(conversation(1), wanted="x")], {"answer": "wanted"}, False),
        ([{"question": "Why?", "answer": "So."}], {"scorer": "preference"}, False),
    ],
)
def test_options_settle_what_a_file_is(tmp_path, lines, options, as_traffic):
    found = import_if_traffic(write(tmp_path / "t.jsonl", lines), options)
    assert (found is not None) == as_traffic


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (calls_of(conversation(1)), {"answer": "reply"}, "no columns"),
        (calls_of(conversation(1)), {"scorer": "judge"}, "no answer key"),
        ([logged(conversation(1))], {"tags": ("topic",)}, "no columns"),
        ([{"question": "Why?", "answer": "So."}], {"seed": 0, "sample": 1}, "neither"),
    ],
)
def test_no_option_is_ignored(tmp_path, lines, options, message):
    with pytest.raises(UsageError, match=message):
        import_if_traffic(write(tmp_path / "t.jsonl", lines), options)
