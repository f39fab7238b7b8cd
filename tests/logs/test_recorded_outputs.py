import json

import pytest

import gitbench
from gitbench.errors import UnansweredError, UsageError
from gitbench.importers.traffic import import_traffic
from tests.support import right, sums, wrong_below

TOOLS = [{"type": "function", "function": {"name": "add"}}]
TIE = '{"reason": "alike", "better_reply": "tie"}'


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def outputs(model=right, **more):
    return [{"id": probe["id"], "output": model(probe["prompt"]), **more} for probe in sums()]


def register(project, source, **options):
    return gitbench.register(label="old", repo=project, source=source, **options)


def results(project, ref):
    return gitbench.show(ref, repo=project).audited.signed.results


def test_a_retired_models_outputs_are_a_baseline_for_a_live_one(project, tmp_path):
    done = register(project, write(tmp_path / "old.jsonl", outputs(model=right)))
    assert (done.aggregate.mean, done.origin.kind, done.origin.replies) == (1, "outputs", 20)
    assert all(result.recorded for result in results(project, "old"))
    compared = gitbench.compare("old", repo=project, runner=wrong_below(15))
    assert (compared.verdict, compared.origin) == ("regressed", None)
    assert "baseline recorded: a file of outputs" in project.says("log")
    assert gitbench.verify(project).scores_recomputed == 40
    assert "old.jsonl" not in project.every_object()


def test_outputs_against_a_live_baseline(project, tmp_path):
    gitbench.register(
        label="old", repo=project, runner=gitbench.CallableRunner(right, system="Hi.")
    )
    source = write(tmp_path / "new.jsonl", outputs(wrong_below(15)))
    done = gitbench.compare("old", repo=project, source=source)
    assert (done.verdict, done.n_worse, done.origin.identical) == ("regressed", 15, 5)
    assert done.changed == {}  # The file does not say that it had no system prompt.
    assert "undated" in project.says("show", done.commit, code=None)
    project.write_probes(sums(21))
    assert gitbench.compare("old", repo=project, source=source).exit_code == 4


def test_a_baselines_own_replies_are_evident(project, tmp_path):
    gitbench.register(label="old", repo=project, runner=right)
    own = tmp_path / "own.jsonl"
    own.write_text(project.git("show", "gitbench/ledger:results.jsonl"))
    done = gitbench.compare("old", repo=project, source=own)
    assert "not used: extracted, reason, score" in " ".join(done.notes)
    assert "the same replies on both sides" in project.says("log")


@pytest.mark.parametrize("gap", [None, {"output": None}, {"output": "100", "error": "/srv/x"}])
def test_a_missing_reply_is_unanswered(project, tmp_path, gap):
    rows = outputs()[1:] + ([{"id": "p0000", **gap}] if gap else [])
    source = write(tmp_path / "old.jsonl", rows)
    with pytest.raises(UnansweredError, match="1 of 20 probes went unanswered"):
        register(project, source)
    done = register(project, source, allow_errors=True)
    assert (done.aggregate.mean, done.aggregate.n_errors) == (1, 1)
    assert "/srv/" not in project.every_object()


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ({"id": "other"}, "old.jsonl:20: no probe has the id 'other'"),
        ({"id": "p0001"}, "more replies than the plan's 1"),
        ({"id": None}, "has no id"),
        ({"repeat": 1}, "count them from 0"),
        ({"prompt": "What is 1 plus 1?"}, "its prompt is not that of probe"),
        ({"tool_calls": {"name": "a"}}, "dict as tool_calls"),
        ({"usage": {"input_tokens": -1}}, "no whole number"),
        ({"truncated": "no"}, "true or false"),
        ({"earlier": ["a"]}, "`earlier` must list the 0"),
        ({"model": "b"}, "holds replies of a, b"),
    ],
)
def test_a_bad_row_is_named(project, tmp_path, row, fault):
    rows = [each | {"model": "a"} for each in outputs()]
    rows[-1] |= row
    with pytest.raises(UsageError, match=fault):
        register(project, write(tmp_path / "old.jsonl", rows))


def test_a_file_of_something_else(project):
    with pytest.raises(UsageError, match="no list of outputs"):
        register(project, project.path / "probes/sums.jsonl")


def test_a_table_where_a_blank_cell_is_no_zero(project, tmp_path):
    lines = ["ID,Output,input_tokens,output_tokens,truncated", "p0000,,,,"]
    lines += [f"{row['id']},{row['output']},10,2,FALSE" for row in outputs()[1:]]
    (tmp_path / "old.csv").write_text("\n".join(lines))
    done = register(project, tmp_path / "old.csv", allow_errors=True)
    assert (done.aggregate.mean, done.aggregate.n_errors, done.cost.input_tokens) == (1, 1, 190)


def test_repeats_tool_calls_usage_and_turns(project, tmp_path):
    calls = [{"name": "add", "arguments": {"a": 1}}]
    project.write_probes(
        [
            {
                "id": "call",
                "prompt": "Add.",
                "tools": TOOLS,
                "scoring": {"type": "tool_calls", "calls": calls},
            },
            sums(1)[0] | {"id": "talk", "turns": ["Hello."]},
        ]
    )
    openai = [{"type": "function", "function": {"name": "add", "arguments": '{"a": 2}'}}]
    rows = [
        {"id": "call", "tool_calls": calls, "usage": {"prompt_tokens": 5, "completion_tokens": 1}},
        {"id": "call", "output": None, "tool_calls": openai},
        {"id": "talk", "output": 100, "earlier": ["Hi."], "repeat": 1},
        {"id": "talk", "output": "", "earlier": ["Hi."], "repeat": 0, "finish_reason": "length"},
    ]
    done = register(project, write(tmp_path / "old.jsonl", rows), repeats=2)
    assert [result.score for result in results(project, "old")] == [1, 0, 0, 1]
    assert (done.cost.input_tokens, done.aggregate.n_truncated) == (5, 1)
    assert gitbench.verify(project).ok


def test_a_judges_verdicts_on_recorded_replies_survive_an_interruption(project, tmp_path):
    scoring = {"type": "preference", "reference": "Some number."}
    project.write_probes(sums(scoring=scoring))
    source, asked = write(tmp_path / "old.jsonl", outputs()), []

    class Judge(gitbench.Runner):
        def identity(self):
            return "judge"

        def run(self, prompt):
            asked.append(prompt)
            if len(asked) == 21:
                raise KeyboardInterrupt
            return TIE

    with pytest.raises(KeyboardInterrupt):
        register(project, source, judge=Judge())
    done = register(project, source, judge=Judge(), resume=True)
    assert (len(asked), done.aggregate.mean, done.cost.calls) == (41, 0.5, 20)


@pytest.fixture
def traffic(tmp_path):
    call = {"id": "1", "type": "function", "function": {"name": "add", "arguments": "{}"}}
    turns = [{"content": "Hello to you."}, {"content": None, "tool_calls": [call]}]
    rows = [
        {
            "messages": [{"role": "user", "content": f"Hi {n}"}, {"role": "assistant", **turn}],
            "tools": TOOLS,
        }
        for n, turn in enumerate(turns)
    ]
    return write(tmp_path / "traffic.jsonl", rows)


def greet(messages, tools):
    return "Hello."


def tie(prompt):
    return TIE


def test_traffic_is_a_baseline_only_under_preference(project, traffic):
    strict, fair = (import_traffic(traffic, scorer=name).probes for name in (None, "preference"))
    with pytest.raises(UsageError, match="only under `preference`"):
        register(project, traffic, probes=strict, judge=tie)
    done = register(project, traffic, probes=fair, judge=tie)
    assert (done.aggregate.mean, done.sealed, done.origin.kind) == (0.5, True, "traffic")
    assert "Hello to you" not in project.git("log", "-p", "gitbench/ledger")
    with pytest.raises(UsageError, match="only under `preference`"):
        gitbench.register(strict, label="again", repo=project, source="old", judge=tie)
    gitbench.compare("old", repo=project, source=traffic, judge=tie)
    assert "the same file on both sides" in project.says("log")


def test_the_references_are_no_new_models_replies(project, traffic):
    probes = import_traffic(traffic, scorer="preference").probes
    gitbench.register(probes, label="old", repo=project, runner=greet, judge=tie)
    with pytest.raises(UsageError, match="its probe's own reference"):
        gitbench.compare("old", repo=project, source=traffic, judge=tie)


def test_outputs_are_no_baseline_for_private_probes_with_a_key(project, tmp_path):
    project.write_probes(sums(private=True))
    with pytest.raises(UsageError, match="only under `preference`, and 20 probes"):
        register(project, write(tmp_path / "old.jsonl", outputs()))


def test_a_spreadsheets_error_is_unanswered_and_no_wrong_answer(project, tmp_path):
    cells = ["#N/A", "#REF!", "null", "NULL", " #DIV/0! ", "None"]
    cells += [row["output"] for row in outputs()[6:]]
    lines = [f"p{n:04},{cell},{'FALSE' if n % 2 else 'null'},3" for n, cell in enumerate(cells)]
    (tmp_path / "old.csv").write_text("\n".join(["id,output,error,Input tokens", *lines]))
    done = register(project, tmp_path / "old.csv", allow_errors=True)
    assert [result.score for result in results(project, "old")] == [None] * 5 + [0] + [1] * 14
    assert done.cost.input_tokens == 45


def test_each_remedy_for_adding_probes_to_a_files_baseline_works(project, tmp_path):
    register(project, write(tmp_path / "old.jsonl", outputs()))
    project.write_probes(sums(21))
    with pytest.raises(UsageError, match=r"leave out --from.*--from FILE.*--allow-errors"):
        gitbench.register(label="a", repo=project, source="old", runner=right)
    longer = write(tmp_path / "old.jsonl", [*outputs(), {"id": "p0020", "output": "120"}])
    remedies = {"runner": right}, {"source": longer}, {"source": "old", "allow_errors": True}
    done = [gitbench.register(label=f"v{n}", repo=project, **o) for n, o in enumerate(remedies)]
    assert [each.aggregate.n_errors for each in done] == [0, 0, 1]
