import pytest
import rfc3161_client

import gitbench
from gitbench.ledger import timestamps
from tests.authority import Authority
from tests.support import RIGHT, Project, needs

pytestmark = needs("openssl")


@pytest.fixture(scope="module")
def tsa(tmp_path_factory):
    with Authority(tmp_path_factory.mktemp("tsa")) as authority:
        yield authority


def stamp(sim, tsa):
    return gitbench.stamp(tsa.url, **sim.acting(sim.owner))


def test_a_token_witnesses_every_earlier_commit(sim, tsa):
    stamp(sim, tsa)
    found = sim.verify(tsa_roots=[tsa.root])
    assert (found.ok, found.commits, found.witnessed) == (True, 5, 4)
    assert [(w.commit, w.trusted) for w in found.witnesses] == [(sim.comparison, True)]
    assert "A witness saw" in Project(sim.path).says("verify", "--tsa-root", tsa.root)


def test_the_test_authority_really_sends_unsorted_certificates(tsa):
    query = rfc3161_client.TimestampRequestBuilder().data(b"x").cert_request(cert_request=True)
    response = rfc3161_client.decode_timestamp_response(tsa.answer(query.build().as_bytes()))
    with pytest.raises(ValueError, match="SignedData"):
        assert response.signed_data


def test_openssl_accepts_the_stored_token(sim, tsa):
    stamp(sim, tsa)
    (tsa.folder / "token.tsr").write_bytes(sim.draft().files["token.tsr"])
    (tsa.folder / "commit").write_bytes(sim.raw(sim.comparison))
    assert b"OK" in tsa.openssl("ts -verify -data commit -in token.tsr -CAfile root.pem")


def test_a_root_inside_the_token_is_not_trusted(sim, tsa):
    stamp(sim, tsa)
    found = sim.verify()
    assert (found.ok, found.witnessed, found.witnesses[0].trusted) == (True, 0, False)
    assert "unknown root" in Project(sim.path).says("verify")


@pytest.mark.parametrize(
    ("name", "words"), [("Test root", "does not verify"), ("Another", "not from an authority")]
)
def test_a_token_from_an_impostor(sim, caught, tsa, tmp_path, name, words):
    with Authority(tmp_path / "impostor", name) as impostor:
        stamp(sim, impostor)
    caught(6, words, tsa_roots=[tsa.root])


def test_a_given_root_adds_to_the_public_ones(sim, tsa, tmp_path, monkeypatch):
    with Authority(tmp_path / "public", "Public root") as public:
        monkeypatch.setattr("certifi.where", lambda: str(public.root))
        stamp(sim, public)
    stamp(sim, tsa)
    assert [w.trusted for w in sim.verify(tsa_roots=[tsa.root]).witnesses] == [True, True]


def test_a_root_that_certifi_dropped_is_told_from_one_it_never_had(sim, tsa, tmp_path, monkeypatch):
    with Authority(tmp_path / "public", "Old root") as public, monkeypatch.context() as patch:
        patch.setattr("certifi.where", lambda: str(public.root))
        stamp(sim, public)
    stamp(sim, tsa)
    dropped, unknown = (found := sim.verify()).witnesses
    assert (dropped.dropped_root.name, unknown.dropped_root) == ("CN=Old root", None)
    assert (found.ok, found.witnessed) == (True, 0)
    said = Project(sim.path).says("verify")
    assert "1 timestamp under a root that certifi has dropped" in said
    assert "1 timestamp from an unknown root" in said
    assert sim.verify(tsa_roots=[tsa.root]).ok
    assert sim.verify(tsa_roots=[tsa.root, public.root]).witnesses[0].trusted


def test_a_token_over_another_commit(sim, caught, tsa):
    stamp(sim, tsa)
    draft = sim.draft()
    draft.record["of"] = sim.registration
    sim.sign(draft)
    caught(6, "over something else")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda token: token[:-1] + bytes([token[-1] ^ 1]), "does not verify"),
        (lambda token: token.replace(b"\x18\x0f20", b"\x18\x0f21", 1), "does not verify"),
        (lambda token: token[:100], "malformed"),
        (lambda token: b"", "malformed"),
    ],
    ids=["signature", "time", "cut short", "empty"],
)
def test_an_altered_token(sim, caught, tsa, change, words):
    stamp(sim, tsa)
    draft = sim.draft()
    draft.files["token.tsr"] = change(draft.files["token.tsr"])
    sim.sign(draft)
    caught(6, words, tsa_roots=[tsa.root])


def test_register_stamps_by_itself_and_hides_the_login(project, tsa):
    project.git("config", "gitbench.tsa", tsa.url.replace("//", "//me:hunter2hunter2@"))
    done = project.json("register", "--label", "a", "--cmd", RIGHT)
    assert (project.record()["kind"], project.record()["of"]) == ("stamp", done["commit"])
    assert "hunter2" not in project.every_object()


def test_a_failure_to_stamp_never_loses_the_run(project, tmp_path):
    with Authority(tmp_path / "broken") as broken:
        broken.answer = lambda query: b"<html>down</html>"
        project.git("config", "gitbench.tsa", broken.url)
        assert "not timestamped" in project.says("register", "--label", "a", "--cmd", RIGHT)
        assert "No timestamp from" in project.says("stamp", code=2)
    assert project.record()["label"] == "a"


def test_a_replayed_token_is_not_stored(sim, tmp_path):
    with Authority(tmp_path / "replay") as replay:
        stamp(sim, replay)
        token, sim.head = sim.draft().files["token.tsr"], sim.comparison
        replay.answer = lambda query: token
        with pytest.raises(gitbench.GitbenchError, match="another request"):
            stamp(sim, replay)


def test_a_request_goes_through_the_proxy(tsa, monkeypatch):
    """The authority stands in for the proxy, so `tsa.invalid` is never looked up."""
    monkeypatch.setenv("http_proxy", tsa.url)
    monkeypatch.setenv("no_proxy", "")
    token, host = timestamps.request("http://ada:hunter2@tsa.invalid/", b"commit")
    assert host == "tsa.invalid"
    assert rfc3161_client.decode_timestamp_response(token).status == 0


def test_a_failed_request_gives_its_cause_and_no_password(tmp_path):
    with Authority(tmp_path / "long") as long:
        long.answer = lambda query: b"x" * 300_000
        url = long.url.replace("//", "//ada:hunter2@")
        with pytest.raises(gitbench.GitbenchError, match="over the limit"):
            timestamps.request(url, b"commit")
    for address, cause in [(url, "refused"), ("http://ada:hunter2@127.0.0.1:port/", "no valid")]:
        with pytest.raises(gitbench.GitbenchError, match=cause) as caught:
            timestamps.request(address, b"commit")
        assert "hunter2" not in str(caught.value)
