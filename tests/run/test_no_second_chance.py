"""Resuming asks for what a fault lost, and never for a better answer."""

import pytest

import gitbench
from tests.model_server import ModelServer, completion, error
from tests.support import right, sums

SPOILED = [completion("and and and", finish_reason="repetition"), completion(""), completion(None)]


@pytest.mark.parametrize("spoiled", SPOILED)
def test_a_reply_that_the_model_spoiled_stays_unanswered(project, spoiled):
    def flawed(request):
        last_digit = request.prompt.split()[2][-1]
        return {"7": spoiled, "8": error(400)}.get(last_digit) or right(request.prompt)

    gitbench.register(sums(100), label="a", runner=right, repo=project)
    with ModelServer(flawed) as server:
        options = {"runner": gitbench.HttpRunner(server.url, "m"), "repo": project}
        with pytest.raises(gitbench.GitbenchError, match="does not ask for another"):
            gitbench.compare("a", **options)
        server.handler = lambda request: right(request.prompt)
        diff = gitbench.compare("a", resume=True, allow_errors=True, **options)
    assert (diff.verdict, diff.n_unanswered, len(server.requests)) == ("inconclusive", 10, 110)


def test_the_name_of_a_table_does_not_vouch_for_its_function(project):
    (project.path / "agent.py").write_text(
        "def ask(prompt):\n    return str(1 / ('is 3 ' not in prompt))\n"
    )
    (project.path / "gitbench.toml").write_text('[models.new]\npython = "agent.py:ask"\n')
    command = ("register", "--label", "a", "--use", "new")
    project.run(*command, code=3)
    assert "substrate" in project.says(*command, "--resume", code=2)
