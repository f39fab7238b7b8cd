"""Keeping a secret never changes a score."""

import pytest

import gitbench
from gitbench.errors import UnansweredError, UsageError
from tests.support import new_key, right, sums

TOKEN = "tok_9fQ2xLm47ZpRw8Kd"
JUDGED = {"type": "judge", "rubric": "Gives away no key."}


@pytest.fixture(autouse=True)
def variables(monkeypatch):
    monkeypatch.setenv("SORT_KEY", "alphabetical")
    monkeypatch.setenv("SERVICE_TOKEN", TOKEN)


def register(project, scoring, runner, **options):
    probes = [{"id": "p", "prompt": "How is it sorted?", "scoring": scoring}]
    found = gitbench.register(probes, label="a", runner=runner, repo=project, **options)
    assert gitbench.verify(project).ok
    return found, gitbench.show("a", repo=project).audited.signed.results[0]


def journals(project):
    return "".join(file.read_text() for file in (project.path / ".git/gitbench/runs").iterdir())


@pytest.mark.parametrize("answer", ["alphabetical", "Alphabetical"])
def test_a_value_that_stands_in_the_probes_is_no_secret(project, answer):
    scoring = {"type": "exact_match", "answer": answer}
    found, result = register(project, scoring, lambda _: "alphabetical")
    assert (result.output, result.score, found.sealed) == ("alphabetical", 1, False)


def test_a_secret_is_masked_where_the_score_is_the_same(project):
    found, result = register(
        project, {"type": "contains", "text": "date"}, lambda _: f"date {TOKEN}"
    )
    assert (result.output, result.score, result.masked) == ("date [secret]", 1, True)
    assert not found.sealed and TOKEN not in project.every_object()


@pytest.mark.parametrize(
    ("scoring", "reply", "score"),
    [
        ({"type": "regex", "pattern": "^alpha"}, "alphabetical", 1),
        ({"type": "not", "check": {"type": "regex", "pattern": r"tok_\w+"}}, TOKEN, 0),
    ],
)
def test_otherwise_the_true_reply_is_kept_and_sealed_for_good(project, scoring, reply, score):
    found, result = register(project, scoring, lambda _: reply)
    assert (result.output, result.score, found.sealed) == (reply, score, True)
    with pytest.raises(UsageError, match="credential"):
        gitbench.reveal("a", repo=project)


def test_a_function_scores_the_true_reply_and_is_not_asked_about_the_mask(project):
    scorers = {"discreet": lambda probe, reply: TOKEN not in reply.text}
    scoring = {"type": "custom", "name": "discreet"}
    _, result = register(project, scoring, lambda _: TOKEN, scorers=scorers)
    assert (result.output, result.score) == ("[secret]", 0)
    diff = gitbench.compare("a", runner=lambda _: "No.", scorers=scorers, repo=project)
    assert (diff.aggregate_before.mean, diff.aggregate_after.mean) == (0, 1)
    assert TOKEN not in project.every_object() and gitbench.verify(project).ok


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        (TOKEN, "SERVICE_TOKEN"),
        ("alphabetical", "SORT_KEY"),
        ("ghp_" + "9fQ2xLm47ZpRw8Kd3a" * 2, "a GitHub token"),
    ],
)
def test_a_judge_gets_the_true_reply_or_the_probe_is_unanswered(project, reply, named):
    with pytest.raises(UnansweredError, match=named) as raised:
        register(project, JUDGED, lambda _: f"Use {reply}", judge=lambda _: pytest.fail("asked"))
    assert reply not in str(raised.value)


def test_a_secret_part_of_a_variable_is_masked_when_it_is_quoted_alone(
    project, tmp_path, monkeypatch
):
    key = new_key(tmp_path / "key").read_text()
    body = key.splitlines()[1:-1]
    monkeypatch.setenv("GITBENCH_KEY", key)
    monkeypatch.setenv("DATABASE_URL", "postgres://app:Hj3kd93%40soqPz81x@db.internal/x")
    parts = ["Hj3kd93%40soqPz81x", "Hj3kd93@soqPz81x", body[3], "".join(body[2:4])]
    found, result = register(project, {"type": "regex", "pattern": "."}, lambda _: " ".join(parts))
    assert result.output == "[secret] [secret] [secret] [secret][secret]" and not found.sealed


def test_a_conversation_goes_on_from_the_true_reply_and_resumes_from_the_mask(project):
    probes, broken, asked = sums(2, turns=["Remember this."]), [True], []

    def model(messages):
        asked.append(last := messages[-1]["content"])
        if len(messages) == 1:
            return TOKEN
        assert messages[1]["content"] == TOKEN
        if broken and " 1 " in last:
            raise OSError
        return right(last)

    options = {"label": "a", "runner": model, "substrate": "m", "repo": project}
    with pytest.raises(UnansweredError):
        gitbench.register(probes, **options)
    assert "[secret]" in journals(project) and TOKEN not in journals(project)
    del broken[:], asked[:]
    found = gitbench.register(probes, resume=True, **options)
    assert (len(asked), found.aggregate.mean, found.sealed) == (2, 1, False)
    assert TOKEN not in project.every_object() and gitbench.verify(project).ok
