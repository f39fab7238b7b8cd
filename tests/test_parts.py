"""No file of a record is too large for a git host, and `git diff` shows only what changed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gitbench
from gitbench import limits
from gitbench.format import parts
from gitbench.format.spool import SpooledFiles
from tests.support import LEDGER, right, sums


@given(st.lists(st.binary(max_size=40).map(lambda line: line.replace(b"\n", b"") + b"\n")))
def test_parts_are_bounded_and_join_up_to_the_same_lines(lines):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "PART_BYTES", 16)
        parts.split("results.jsonl", lines, stored := SpooledFiles())
    assert all(len(part) <= 16 for part in stored.values())
    assert parts.parts_of("results.jsonl", stored) == list(stored)
    assert list(parts.lines_of(stored.values())) == lines


@pytest.mark.parametrize("sealed", [False, True])
def test_a_long_run_is_stored_in_parts_and_read_whole(project, monkeypatch, sealed):
    monkeypatch.setattr(limits, "PART_BYTES", 900)
    probes = gitbench.load_probes(sums(100))
    registered = gitbench.register(probes, label="a", runner=right, repo=project, sealed=sealed)
    assert {"results-11.jsonl", "probes/probes-2.jsonl"} <= registered.files.keys()
    assert registered.probe_set_digest == probes.digest
    assert gitbench.compare("a", runner=right, repo=project).verdict == "held"
    if sealed:
        gitbench.reveal("a", repo=project)
    project.git("fsck", "--strict")
    assert project.json("verify")["scores_recomputed"] == 200


def test_usage_is_stored_for_each_reply_and_stays_out_of_a_diff(project):
    def model(tokens):
        def answer(prompt):
            text = "0" if tokens == 9 and prompt.startswith("What is 3 ") else right(prompt)
            return gitbench.Reply(text, input_tokens=tokens, output_tokens=1, ending="stop")

        return answer

    gitbench.register(label="a", runner=model(5), repo=project)
    diff = gitbench.compare("a", runner=model(9), repo=project)
    changed = project.git("diff", "--numstat", f"{LEDGER}~", LEDGER).splitlines()
    assert changed[1:] == ["1\t1\tresults.jsonl", "-\t-\tusage.jsonl.gz"]
    usage = project.json("show", diff.commit)["results"][0]["usage"]
    assert (usage["input_tokens"], usage["output_tokens"], usage["ending"]) == (9, 1, "stop")
