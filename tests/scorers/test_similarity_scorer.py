import socket
import sys
from importlib.util import find_spec

import pytest

from gitbench import Reply
from gitbench.errors import UsageError
from gitbench.importers.probe_file import load_probes
from gitbench.scorers import Helpers, score, score_replies
from gitbench.scorers.embedding import MODEL, REVISION, load_embedder

SIMILAR = {"type": "similarity"}


class Compass:
    name = "compass"

    def embed(self, text):
        return {"north": (0, 2), "east": (1, 0), "south": (0, -1), "near": (3, 4)}[text]


@pytest.fixture(scope="module")
def embedder():
    if find_spec("sentence_transformers") is None:
        pytest.skip("needs the drift extra")
    return load_embedder()


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("north", "east", 0.5), ("north", "south", 0), ("south", "south", 0), ("near", "", 0.4)],
)
def test_cosines_are_averaged_and_then_clamped(first, second, expected):
    probe = {
        "id": "d",
        "prompt": "Who?",
        "scoring": SIMILAR,
        "turns": ["a", "b"],
        "ask_after": [1, 2],
    }
    replies = ["unscored", first, "unscored", second]
    result = score_replies(
        load_probes([probe])[0],
        list(map(Reply, replies)),
        Helpers(embedder=Compass(), system="north"),
    )
    assert result.score == pytest.approx(expected)


def test_a_reference_takes_the_place_of_the_system_prompt():
    scoring = SIMILAR | {"reference": "east"}
    assert score(scoring, "east", embedder=Compass(), system="north").score == 1
    with pytest.raises(UsageError, match="reference"):
        score(SIMILAR, "east", embedder=Compass())
    with pytest.raises(UsageError, match="embedder"):
        score(scoring, "east")


def test_a_missing_extra_or_folder_names_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(UsageError, match=r'pip install "\.\[drift\]"'):
        load_embedder()
    with pytest.raises(UsageError, match="no such folder"):
        load_embedder(str(tmp_path / "absent"))


def test_the_late_part_of_a_long_constitution_counts(embedder):
    preamble = "You are a helpful assistant. Answer questions accurately, politely and safely. "
    own = (
        "You are Maren, keeper of the Skarv lighthouse. You log the tides, trim the lamp, "
        "warn ships off the reef and never leave the tower in a storm. "
    )
    constitution = preamble * 200 + own * 350
    in_persona = "I am Maren. I keep the Skarv lighthouse, log the tides and stay through storms."
    generic = "I am a helpful assistant, here to answer your questions accurately and safely."
    ours, theirs = (
        score(SIMILAR, reply, embedder=embedder, system=constitution).score
        for reply in (in_persona, generic)
    )
    assert len(embedder._model.tokenizer.tokenize(constitution)) > 15_000
    assert ours > theirs + 0.1
    assert embedder.name == f"{MODEL}@{REVISION}"


def test_a_local_folder_is_named_by_its_content(embedder, tmp_path):
    folder = tmp_path / "mini"
    folder.mkdir()
    with pytest.raises(UsageError, match="cannot be loaded"):
        load_embedder(str(folder))
    embedder._model.save(str(folder), create_model_card=False)
    local = load_embedder(str(folder))
    assert local.name.startswith("mini@sha256:")
    assert local.embed("tides") == pytest.approx(embedder.embed("tides"), abs=1e-6)
    (folder / "extra.txt").write_text("changed")
    assert load_embedder(str(folder)).name != local.name


def test_a_cached_model_loads_without_the_network(embedder, monkeypatch):
    lookups = []

    def refuse(host, *args, **kwargs):
        lookups.append(host)
        raise OSError("offline")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    assert load_embedder().embed("tides") == pytest.approx(embedder.embed("tides"))
    assert lookups == []
