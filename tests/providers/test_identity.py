import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import pytest

from gitbench.errors import UsageError
from gitbench.format.run_info import RunnerInfo
from gitbench.providers.command import CmdRunner
from gitbench.providers.http import HttpRunner
from gitbench.providers.runner import CallableRunner, Runner, as_runner, same_judge
from tests.providers.runner_tools import KEY

URL = "http://localhost/v1"


class Named(Runner):
    def __init__(self, name):
        self.name = name

    def run(self, prompt):
        return prompt

    def identity(self):
        return self.name


def exactly(judge):
    return as_runner(judge).describe_exactly("salt")


def grade(prompt, model="a", api_key=None):
    return model


def made_with(value):
    return lambda prompt: grade(prompt, value)


def test_unfinished_runs_of_the_first_release_keep_their_identities():
    """The values are those that 0.1.0 printed. Nothing here is contacted."""
    assert CmdRunner("llm -m é", system="s").identity() == (
        "42e6e100d1bacea09830d0fb8a210eb20f65429a8d3559f15a22fc66a3ec0683"
    )
    assert exactly(CmdRunner("llm -m a")).command_scrypt == "b193ed99092011259edbd4f2663cc383"
    settings = {"system": "s", "temperature": 0.0, "max_tokens": 9, "parameters": {"x": [1]}}
    assert HttpRunner("http://a:b@localhost:1/v1/?v=1", "m", **settings).identity() == (
        "60bfd45e081b9400ec553401086961bc90bf7cca447969a0456004a096e0bb56"
    )
    assert HttpRunner("https://api.openai.com/v1", "m", max_tokens=9).identity() == (
        "75628cdbbf436e1d44a48dd2b8e1f8ea985d9a10727a468212e7fd37078145b3"
    )
    assert HttpRunner("https://eu.api.openai.com/v1", "m", max_tokens=9).identity() == (
        "d5472adc030614943ae75a396346beb0fcc1e482b5200c2e368ff54afd529e69"
    )


def test_identity_follows_whatever_picks_the_model():
    runners = [
        Named("a"),
        as_runner(SimpleNamespace(run=str.lower, identity=lambda: "a")),
        as_runner(SimpleNamespace(run=str.lower, identity=lambda: "b")),
        CallableRunner(Named("c").run),
        CallableRunner(Named("c").run, system="s"),
        CmdRunner("llm -m a"),
        CmdRunner("llm -m b"),
        CmdRunner("llm -m b", system="s"),
        HttpRunner(URL, "/a/m"),
        HttpRunner(URL, "/b/m"),
        HttpRunner(URL + "/x", "/b/m"),
        HttpRunner(URL + "?x", "/b/m"),
        HttpRunner(URL, "/b/m", system="s"),
        HttpRunner(URL, "/b/m", seed=1),
    ]
    assert len({runner.identity() for runner in runners} - {None}) == len(runners)


def test_identity_ignores_keys_and_timeouts():
    assert CmdRunner("a", timeout=1).identity() == CmdRunner("a").identity()
    other = HttpRunner(URL.replace("//", "//a:b@"), "m", api_key=KEY, timeout=5, temperature=0.0)
    assert other.identity() == HttpRunner(URL, "m", temperature=0).identity()


def judges():
    one_line = [lambda prompt: "PASS", lambda prompt: "FAIL", lambda prompt: prompt]
    nested = [(lambda: lambda prompt: "a")(), (lambda: lambda prompt: "b")()]
    looped = [lambda prompt, n=n: str(n) for n in range(2)]
    held = ["a", 1, {"model": "a"}, {"model": "b"}, HttpRunner(URL, "a"), HttpRunner(URL, "b")]
    partials = [grade, partial(grade, model="b"), partial(grade, model="c")]
    return [*one_line, *nested, *looped, *map(made_with, held), *partials, Named("a"), Named("b")]


def test_each_judge_is_itself_and_no_other():
    first, second = ([exactly(judge) for judge in judges()] for _ in range(2))
    for n, registered in enumerate(first):
        assert [m for m, today in enumerate(second) if same_judge(registered, today)] == [n]


def test_keys_folders_counters_and_logs_do_not_change_a_judge():
    assert exactly(partial(grade, api_key="a")) == exactly(partial(grade, api_key="b"))
    assert exactly(made_with("/home/ada/m.gguf")) == exactly(made_with("/Users/bo/m.gguf"))
    log, count = [], 0

    def judge(prompt):
        nonlocal count
        count += 1
        log.append(prompt)

    before = exactly(judge)
    judge("hi")
    assert exactly(judge) == before


def test_a_lambda_is_the_same_in_another_process_folder_and_line(tmp_path):
    code = (
        "from gitbench.providers.runner import as_runner\n"
        "print(as_runner(lambda p, s={'a', 'b', 'c'}: p).describe_exactly('s').code_scrypt)\n"
    )
    (tmp_path / "a.py").write_text(code)
    (tmp_path / "b.py").write_text("# Moved.\n" + code, newline="\r\n")
    a, b = (subprocess.check_output([sys.executable, tmp_path / n]) for n in ("a.py", "b.py"))
    assert a == b and len(a.strip()) == 32


def test_a_lambda_without_source_must_be_named():
    with pytest.raises(UsageError, match="define it with `def`"):
        exactly(eval("lambda prompt: prompt"))


def test_a_format_1_description_is_matched_by_what_it_has():
    today = exactly(made_with("a"))
    assert same_judge(RunnerInfo(kind="python", name=today.name), today)
    assert not same_judge(RunnerInfo(kind="python", name="other"), today)
    origin = "https://api.openai.com"
    old = RunnerInfo(kind="http", name="m", url=origin, parameters={"max_completion_tokens": 9})
    assert same_judge(old, exactly(HttpRunner(origin, "m", max_tokens=9)))
    assert not same_judge(old, exactly(HttpRunner(origin, "m", max_tokens=8)))
