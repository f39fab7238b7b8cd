import pytest

from gitbench import load_probes
from gitbench.data import DATA
from gitbench.scorers import metadata_notes

PROBE = {"prompt": "Q?", "scoring": {"type": "contains", "text": "a"}}


def notes(*keys_of_each):
    rows = [PROBE | {"id": n} | dict.fromkeys(keys, "x") for n, keys in enumerate(keys_of_each)]
    return metadata_notes(load_probes(rows))


@pytest.mark.parametrize(
    ("key", "remedy"),
    [
        ("context", "`prompt` or `messages`"),
        ("Input", "`prompt` or `messages`"),
        ("assert", "`scoring`"),
        ("__expected", "`scoring`"),
        ("answer", "`scoring`"),
        ("systemPrompt", "`system`"),
        ("sytsem", "`system`"),
        ("tag", "`tags`"),
        ("tgas", "`tags`"),
        ("mustpass", "`must_pass`"),
        ("must-pass", "`must_pass`"),
        ("tool", "`tools`"),
        ("message", "`messages`"),
        ("groups", "`group`"),
        ("tool_choice", "the runner"),
    ],
)
def test_a_key_that_looks_active_is_pointed_out(key, remedy):
    [note] = notes([key])
    assert f"{key!r} of probe '0' is only metadata" in note
    assert remedy in note


def test_each_key_is_named_once():
    first, second = notes(["expected"], ["context", "expected"], ["expected"])
    assert "'context' of probe '1' is" in first
    assert "'expected' of probe '0' and 2 others" in second


def test_ordinary_metadata_is_left_alone():
    ordinary = "source notes category difficulty dimension prompt_id task topic uid title stage url"
    assert notes([*ordinary.split(), "", "说明"]) == []
    for folder in ("probes", "probes/example-persona/probes"):
        assert metadata_notes(load_probes(DATA / folder)) == []
