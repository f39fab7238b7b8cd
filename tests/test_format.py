"""Format 1 is frozen: `vectors/format-1.bundle` must open, whole, in every release."""

import json

import jsonschema
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

import gitbench
from gitbench.api.schemas import schemas
from gitbench.format.codec import KINDS
from tests.support import LEDGER, ROOT, Project, right

VECTORS = ROOT / "tests" / "vectors"
EXPECTED = json.loads((VECTORS / "format-1.json").read_text())


def owner_key():
    """The vector's owner: the key whose seed is the bytes 0 to 31."""
    return Ed25519PrivateKey.from_private_bytes(bytes(range(32))).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.OpenSSH,
        serialization.NoEncryption(),
    )


@pytest.fixture
def frozen(tmp_path):
    project = Project.create(tmp_path / "frozen")
    project.git("fetch", "-q", VECTORS / "format-1.bundle", "refs/*:refs/*")
    return project


def test_it_verifies_from_the_bundle_and_with_its_sealed_evidence(frozen):
    vouched = {"signer": EXPECTED["owner"], "tsa_roots": [VECTORS / "format-1-tsa-root.pem"]}
    public = gitbench.verify(VECTORS / "format-1.bundle", **vouched)
    assert (public.problems, public.unconfirmed) == ([], [])
    assert {key: getattr(public, key) for key in EXPECTED} == EXPECTED
    private = gitbench.verify(frozen, **vouched)
    assert (private.ok, private.sealed) == (True, [])


def test_every_record_can_be_read(frozen):
    for view in gitbench.log(repo=frozen):
        assert gitbench.show(view.commit, repo=frozen).whole()["commit"] == view.commit
    frozen.run("report", "--out", "report.html")


@pytest.mark.parametrize("label", ["plain", "sequential", "revealed", "sealed"])
def test_it_can_be_compared_against(frozen, tmp_path, label):
    key = tmp_path / "key"
    key.write_bytes(owner_key())
    frozen.run("probes", "export", label, "--out", "exported.jsonl")
    probes = frozen.path / "exported.jsonl"
    assert gitbench.compare(label, probes=probes, runner=right, repo=frozen, key=key).valid
    assert gitbench.verify(frozen).ok


def test_the_schemas_are_current():
    stored = {file.name: file.read_text() for file in (ROOT / "schemas").iterdir()}
    assert stored == schemas(), "Run: python -m gitbench.api.schemas schemas"


def test_real_records_of_every_kind_fit_their_schemas(frozen):
    validators = {
        name.removesuffix(".json"): jsonschema.Draft202012Validator(json.loads(text))
        for name, text in schemas().items()
    }
    by_name = {"probes.jsonl": "probe", "results.jsonl": "result", "control.jsonl": "result"}
    kinds = set()
    for line in frozen.git("rev-list", "--objects", LEDGER).splitlines():
        blob, _, path = line.partition(" ")
        if path.endswith(".json"):
            record = json.loads(frozen.git("show", blob))
            validators[record["kind"]].validate(record)
            assert not validators[record["kind"]].is_valid({**record, "extra": 1})
            kinds.add(record["kind"])
        elif shape := by_name.get(path.rpartition("/")[2]):
            for text in frozen.git("show", blob).split("\n"):
                validators[shape].validate(json.loads(text))
    assert kinds == set(KINDS) - {"appointment"}  # Format 1 has none.
