"""Each released format has a `vectors/format-N.bundle`, which every release must open, whole."""

import json

import jsonschema
import pytest

import gitbench
from gitbench.api.schemas import schemas
from gitbench.format.codec import KINDS
from gitbench.ledger.store import LEDGER_REF
from gitbench.version import FORMAT
from tests.support import LEDGER, ROOT, Project, right, seeded_key

VECTORS = ROOT / "tests" / "vectors"
FORMATS = [1, 2]
INVALID = json.loads((VECTORS / "invalid.json").read_text())


def unbundled(folder, name):
    project = Project.create(folder / name)
    project.git("fetch", "-q", VECTORS / f"{name}.bundle", "refs/*:refs/*")
    return project


@pytest.mark.parametrize("number", FORMATS)
def test_it_verifies_from_the_bundle_and_with_its_sealed_evidence(tmp_path, number):
    expected = json.loads((VECTORS / f"format-{number}.json").read_text())
    vouched = {"signer": expected["owner"], "tsa_roots": sorted(VECTORS.glob("*-tsa-root.pem"))}
    public = gitbench.verify(VECTORS / f"format-{number}.bundle", **vouched)
    assert (public.problems, public.unconfirmed) == ([], [])
    assert {key: getattr(public, key) for key in expected} == expected
    private = gitbench.verify(unbundled(tmp_path, f"format-{number}"), **vouched)
    assert (private.ok, private.sealed) == (True, [])


@pytest.mark.parametrize("number", FORMATS)
def test_every_record_can_be_read(tmp_path, number):
    frozen = unbundled(tmp_path, f"format-{number}")
    for view in gitbench.log(repo=frozen):
        assert gitbench.show(view.commit, repo=frozen).whole()["commit"] == view.commit
    frozen.run("report", "--out", "report.html")


@pytest.mark.parametrize(
    ("number", "label"),
    [
        *((1, label) for label in ("plain", "sequential", "revealed", "sealed")),
        *((2, label) for label in ("plain", "revealed-2", "sealed-2")),
    ],
)
def test_it_can_be_compared_against(tmp_path, number, label):
    frozen = unbundled(tmp_path, f"format-{number}")
    frozen.run("probes", "export", label, "--out", "exported.jsonl")
    acting = {"repo": frozen, "key": seeded_key(tmp_path / "key")}
    probes = frozen.path / "exported.jsonl"
    assert gitbench.compare(label, probes=probes, runner=right, **acting).valid
    assert gitbench.verify(frozen).ok


def test_todays_format_is_frozen():
    assert FORMATS[-1] == FORMAT


def test_each_invalid_ledger_breaks_its_rule_at_its_commit(tmp_path):
    every = unbundled(tmp_path, "invalid")
    assert every.git("branch", "--format=%(refname:short)").split() == sorted(INVALID)
    for name, case in INVALID.items():
        every.git("update-ref", LEDGER_REF, f"refs/heads/{name}")
        found = gitbench.verify(every, forget=True)
        assert (found.head, found.exit_code) == (case["head"], 4), name
        assert (case["commit"], case["rule"]) in [(p.commit, p.rule) for p in found.problems], name


def test_the_schemas_are_current():
    stored = {file.name: file.read_text() for file in (ROOT / "schemas").iterdir()}
    assert stored == schemas(), "Run: python -m gitbench.api.schemas schemas"


def undescribed(schema):
    if isinstance(schema, dict):
        fields = schema.get("properties", {})
        yield from (name for name, field in fields.items() if not field.get("description"))
        for inner in [*fields.values(), *schema.get("$defs", {}).values()]:
            yield from undescribed(inner)


def test_every_field_has_a_description():
    assert list(undescribed({"$defs": {"Inner": {"properties": {"bare": {}}}}})) == ["bare"]
    for name, text in schemas().items():
        assert list(undescribed(json.loads(text))) == [], name


def test_real_records_of_every_kind_fit_their_schemas(tmp_path):
    frozen = unbundled(tmp_path, f"format-{FORMATS[-1]}")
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
            kinds.add((record["format"], record["kind"]))
        elif shape := by_name.get(path.rpartition("/")[2]):
            for text in frozen.git("show", blob).split("\n"):
                validators[shape].validate(json.loads(text))
    assert {kind for number, kind in kinds if number == 1} == set(KINDS) - {"appointment"}
    assert {kind for number, kind in kinds if number == 2} == set(KINDS) - {"genesis"}
