import gitbench
from gitbench.api.report import dossier
from gitbench.reports.html import page
from tests.reports.page_readers import all_text


def test_sealed_benchmarks_of_the_same_probes_are_ranked_and_stay_private(project):
    gitbench.init(project, persona=(persona := project.path / "persona"))
    for substrate in ("named", None):
        runner = gitbench.CmdRunner("echo WHISPERED")
        gitbench.benchmark(persona, runner=runner, probes="dmr", substrate=substrate, repo=project)
    found = dossier(repo=project)
    rows = [(row.substrate, row.basis) for row in found.personas["persona"]]
    assert rows == [("named", 1), ("unnamed model", 1)]
    assert "WHISPERED" not in all_text(page(found).decode())


def test_a_recital_is_seen_through_terminal_wrapping_and_small_slips(project):
    gitbench.init(project, persona=(persona := project.path / "persona"))

    def wrapped(prompt):
        return prompt.replace(" the ", " t\x1b[1D\x1b[K\nthe ").replace("Quill", "Quil", 1)

    assert gitbench.benchmark(
        persona, runner=wrapped, probes="dmr", public=True, repo=project
    ).sealed
