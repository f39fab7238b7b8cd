import hashlib
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.errors import UsageError
from gitbench.providers.command import CmdRunner
from gitbench.providers.endpoint import parse_url
from gitbench.providers.http import HttpRunner
from gitbench.providers.secrets import Masker, find_key, leading_words, publishable, secrets_in
from tests.providers.runner_tools import KEY


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        ("https://api.openai.com/v1", True),
        ("https://API.openai.com:443/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com:8443/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://api.openai.com@other.example/v1", False),
        ("http://localhost/api.openai.com", False),
    ],
)
def test_openais_key_is_for_openais_host(monkeypatch, url, sent):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert find_key(parse_url(url).origin) == (KEY if sent else "")


def test_the_order_of_keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "GITBENCH_API_KEY", "NAMED"):
        monkeypatch.setenv(name, f"{name}\n")
    origin = "https://api.openai.com"
    assert find_key(origin) == "GITBENCH_API_KEY"
    assert find_key(origin, api_key_env="NAMED") == "NAMED"
    assert find_key(origin, "given", "NAMED") == "given"
    assert find_key(origin, "") == ""


def test_an_unset_variable_is_named_unless_it_looks_like_a_key():
    with pytest.raises(UsageError, match="UNSET_NAME"):
        find_key("", api_key_env="UNSET_NAME")
    with pytest.raises(UsageError) as caught:
        find_key("", api_key_env=KEY)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "value", "masked"),
    [
        ("HF_TOKEN", "x" * 12, True),
        ("HF_TOKEN", "x" * 11, False),
        ("AWS_SECRET_ACCESS_KEY", KEY, True),
        ("PGPASSWORD", KEY, True),
        ("my_apikey", KEY, True),
        ("GH_PAT", KEY, True),
        ("GIT_AUTHOR_NAME", "Ada King Lovelace", False),
        ("KEYBOARD", "United Kingdom", False),
        ("TOKENIZER", "sentencepiece", False),
    ],
)
def test_variables_named_like_a_key(monkeypatch, name, value, masked):
    monkeypatch.setenv(name, value)
    assert Masker()(f"<{value}>") == ("<[secret]>" if masked else f"<{value}>")


@pytest.mark.parametrize(
    "command",
    [
        f"API_KEY={KEY} llm",
        f"llm --api-key '{KEY}'",
        f'curl -H "Authorization: Bearer {KEY}"',
        f"curl https://ada:{KEY}@host.example",
        f"curl 'https://host.example?a=1&key={KEY}&b=2'",
    ],
)
def test_secrets_that_a_command_marks(command):
    assert KEY in secrets_in(command)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("ollama run llama3", "ollama run llama3"),
        ("  ollama  run llama3.1:8b --nowordwrap x", "ollama run llama3.1:8b"),
        ("python ./bin/ask.py | tee log", "python ./bin/ask.py"),
        ("TOKEN=abc llm", ""),
        ("env TOKEN=abc llm", "env"),
        ("ask 'a b'", "ask"),
        ('ask a"b"', "ask"),
        ("curl http://h/x", "curl"),
        ("ssh ada:pw@host", "ssh"),
        ("python /home/ada/m.py", "python"),
        ("python ~/m.py", "python"),
        ("python C:/ada/m.py", "python"),
        (r"python C:\ada\m.py", "python"),
        ("ask $HOME", "ask"),
        ("ask a\nother b", "ask a"),
        ("ask " + "x" * 20 + " more", "ask"),
        ("ask token abcdef123456", "ask token"),
    ],
)
def test_leading_words(command, words):
    assert leading_words(command) == words


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("meta-llama/Llama-3:8b (q4)", "meta-llama/Llama-3:8b (q4)"),
        ("q4 / q8", "q4 / q8"),
        ("/home/ada/My Models/a.gguf", "a.gguf"),
        ("/home/ada/model/", "model"),
        (r"C:\Users\ada\a.gguf", "a.gguf"),
        (r"\\host\ada\a.gguf", "a.gguf"),
        ("~/models/a.gguf", "a.gguf"),
        ("file:///home/ada/a.gguf", "a.gguf"),
        ("llama with /home/ada/a.gguf, lora=/srv/b", "llama with a.gguf, lora=b"),
        ("local:/home/ada/a.gguf", "local:a.gguf"),
        ("at https://ada:pw@host:8/t/v1?key=1 now", "at https://host:8 now"),
        (f"m {KEY}", "m [secret]"),
        ("m\udcff", "m\ufffd"),
    ],
)
def test_publishable(name, published):
    assert publishable(name, [KEY]) == published


def test_a_description_holds_nothing_private():
    runner = HttpRunner(
        "http://ada:pw@localhost:8080/path-token/v1?key=query",
        "/home/ada/a.gguf",
        api_key=KEY,
        system="private",
        max_tokens=9,
        parameters={"api_key": "short", "lora": [{"path": "/home/ada/b"}], "user": KEY},
    )
    assert runner.describe().model_dump() == {
        "kind": "http",
        "name": "a.gguf",
        "command_scrypt": None,
        "files_scrypt": None,
        "code_scrypt": None,
        "api": None,
        "headers": [],
        "url": "http://localhost:8080",
        "client": None,
        "parameters": {
            "max_tokens": 9,
            "api_key": "[secret]",
            "lora": [{"path": "b"}],
            "user": "[secret]",
        },
        "system_prompt_sha256": hashlib.sha256(b"private").hexdigest(),
    }
    assert CmdRunner("/home/ada/ask").describe().name == "(command)"


TOKENS = st.text(string.ascii_letters + string.digits + "-_./+=", min_size=20, max_size=40)


@given(st.text(), TOKENS, st.text())
def test_no_token_survives(before, token, after):
    text = before + token + after
    assert token not in leading_words(text)
    assert token not in Masker([token[:12], token])(text)
    assert token not in publishable(text, [token])
