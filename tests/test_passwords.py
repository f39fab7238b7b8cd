"""A short password is masked where it is one, and nowhere else."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gitbench
from gitbench import CmdRunner, HttpRunner
from gitbench.errors import UnansweredError, UsageError
from gitbench.persona.tur import wake
from gitbench.providers.runner import same_judge
from gitbench.providers.secrets import Masker, publishable, secrets_in
from tests.support import sums


@pytest.mark.parametrize(
    "command",
    [
        "ask --password {}",
        "ask --db-password={} -v",
        "ask --pass '{}'",
        'DB_PASS="{}" ask',
        "PGPASSWORD={} ask",
        "ask 'Server=db;Pwd={};'",
        "ask postgres://bob:{}@db/x",
        "ask 'http://h/?password={}&a=b'",
        "curl -u bob:{} http://h",
        "curl -H 'X-Password: {}'",
        """ask '{{"password": "{}"}}'""",
    ],
)
@pytest.mark.parametrize("password", ["tulip", "4711", "x9Kq2z", "p@ss.w0rd"])
def test_a_commands_password_is_in_neither_its_errors_nor_its_hash(command, password):
    own = command.format(password)
    assert Masker(secrets_in(own))(own) == command.format("[secret]")
    if password == "tulip":
        judges = (CmdRunner(each).describe_exactly("s") for each in (own, command.format("rose")))
        assert same_judge(*judges)


@pytest.mark.parametrize(
    "command",
    [
        "ask --max-tokens 100",
        "ask --pass 7",
        "MIN_PASS=0.75 ask",
        "MUST_PASS=true ask",
        "ask --no-password llama3",
        "ask --password-stdin llama3",
        "ask --password --quiet",
        'ask --password "$WORD"',
        "ask --bypass cache",
        "ask -u localhost:8080",
        "ask llama3:8b@sha256",
    ],
)
def test_a_setting_is_no_password(command):
    assert Masker(secrets_in(command))(command) == publishable(command) == command


@pytest.mark.parametrize(
    ("password", "text", "expected"),
    [
        ("tulip", "A tulip. Colour: tulip. password=tulips", None),
        ("tulip", "The password is **tulip**.", "The password is **[secret]**."),
        ("tulip", "Bad password 'tulip'", "Bad password '[secret]'"),
        ("tulip", "['ask', '--password', 'tulip']", "['ask', '--password', '[secret]']"),
        ("4711", "4700 + 11 = 4711", None),
        ("admin123", "Never use admin123.", None),
        ("true", '{"pass": true, "must_pass": true}', None),
        ("x9Kq2z", "Try x9Kq2z, not ax9Kq2z.", "Try [secret], not ax9Kq2z."),
        ("a&b c;d", "got a&b c;d", "got [secret]"),
    ],
)
def test_a_variables_password(monkeypatch, password, text, expected):
    monkeypatch.setenv("DB_PASSWORD", password)
    assert Masker()(text) == (expected or text)


@given(st.lists(st.sampled_from(["tulip", "password", "the", "pass", ",", "."])).map(" ".join))
def test_prose_is_left_alone(text):
    assert Masker(secrets_in("ask --password tulip"))(text) == text


def test_a_servers_login_is_masked_in_each_form_that_it_may_echo():
    mask = Masker(HttpRunner("http://bob:rose@127.0.0.1:1/v1", "m").known_secrets())
    assert mask("Basic Ym9iOnJvc2U= bob:rose; a rose") == "Basic [secret] [secret]; a rose"


def test_a_name_holds_no_password(monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "x9Kq2z")
    assert CmdRunner("sh ask.sh x9Kq2z").describe().name == "sh ask.sh"
    assert CmdRunner("ask password tulip").describe().name == "ask password"
    assert publishable("llama3 --password tulip") == "llama3 --password [secret]"


def stored(project, reply, text="ok"):
    probes = [{"id": "p", "prompt": "A tulip?", "scoring": {"type": "regex", "pattern": text}}]
    found = gitbench.register(probes, label="a", runner=lambda _: reply, repo=project)
    assert gitbench.verify(project).ok
    result = gitbench.show("a", repo=project).audited.signed.results[0]
    return result.output, result.score, found.sealed


def test_a_reply_keeps_the_word_and_loses_the_password(project, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "tulip")
    monkeypatch.setenv("POSTGRES_PASSWORD", "postgres")
    reply = "ok, a tulip. POSTGRES_PASSWORD=postgres DB_PASSWORD="
    assert stored(project, f"{reply}tulip") == (f"{reply}[secret]", 1, False)


def test_a_password_that_the_score_needs_seals_its_record(project, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "tulip")
    assert stored(project, "password=tulip", "=t") == ("password=tulip", 1, True)


def test_a_failing_command_does_not_print_its_password(project):
    command = "echo >&2 refused --password tulip; exit 1"
    with pytest.raises(UnansweredError, match=r"refused --password \[secret\]"):
        gitbench.register(sums(1), label="a", runner=CmdRunner(command), repo=project)
    with pytest.raises(UsageError, match=r"refused --password \[secret\]"):
        wake(command)
