"""The benchmarks and predictions of release 0.1.0 keep the meaning that they had."""

from gitbench import compare, predict, show, telemetry, verify
from tests.personas.persona_support import carrier, run
from tests.test_upgrade import old, release  # noqa: F401


def test_format_1_benchmarks_and_predictions(project, quill, old):  # noqa: F811
    persona = ["--persona", "quill"]
    silent = ["--probes", "dmr", "--cmd", "echo no", "--substrate", "silent"]
    old.run("benchmark", *persona, *silent, "--label", "base")
    old.run("predict", *persona, "--substrate", "m", "--mfs", "0.2")
    assert (show("base", repo=project).exit_code, verify(project).benchmarks[0].gates) == (0, [])

    predict("quill", substrate="m", mfs=0.2, repo=project)
    compared = compare("base", runner=carrier(), substrate="m", repo=project)
    assert [tested.prediction.format for tested in compared.predictions] == [2]
    assert [tested.outcome for tested in run(project).predictions] == ["falsified", "untested"]
    outcomes = [row.outcome for row in telemetry("quill", repo=project).substrates]
    assert list(filter(None, outcomes)) == ["falsified", "open"]
    assert verify(project).ok
