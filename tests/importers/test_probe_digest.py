import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.importers.probe_file import load_probes, parse_probes

VECTORS = json.loads(Path(__file__).with_name("digest_vectors.json").read_text(encoding="utf-8"))
TEXT = st.text(st.characters(codec="utf-8"), min_size=1, max_size=8).filter(str.strip)
SETS = st.dictionaries(TEXT, st.tuples(TEXT, st.integers(-(10**9), 10**9)), min_size=1, max_size=5)


def probes_of(drawn, number=int, **defaults):
    return [
        {
            "id": name,
            "prompt": prompt,
            "scoring": {"type": "numeric_tolerance", "answer": number(n)} | defaults,
        }
        for name, (prompt, n) in drawn.items()
    ]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_pinned_digests_are_the_trees_that_git_makes(vector, tmp_path):
    def git(*arguments, stdin=b""):
        return subprocess.check_output(["git", *arguments], cwd=tmp_path, input=stdin).strip()

    probes = parse_probes({"set.jsonl": vector["file"].encode()})
    assert (probes.canonical.decode(), probes.digest) == (vector["canonical"], vector["digest"])
    git("init", "--quiet", "--object-format=sha1")
    blob = git("hash-object", "-w", "--stdin", stdin=vector["canonical"].encode())
    assert (
        git("mktree", stdin=b"100644 blob %s\tprobes.jsonl\n" % blob).decode() == vector["digest"]
    )


@given(SETS, st.randoms(), st.sampled_from(["\n", "\r\n", "\n \n"]), st.booleans())
def test_layout_does_not_change_the_digest(drawn, random, ending, escaped):
    lines = [
        json.dumps(
            probe | {"tags": []}, sort_keys=True, ensure_ascii=escaped, separators=(" , ", ":")
        )
        for probe in probes_of(drawn, float, tolerance=0.0)
    ]
    random.shuffle(lines)
    cut = random.randint(0, len(lines))
    files = {
        "x": ending.join(lines[:cut]).encode("utf-8-sig"),
        "y": ending.join(lines[cut:]).encode(),
    }
    assert parse_probes(files).digest == load_probes(probes_of(drawn)).digest


@given(SETS)
def test_the_canonical_file_is_its_own_canonical_form(drawn):
    canonical = load_probes(probes_of(drawn)).canonical
    assert parse_probes({"probes.jsonl": canonical}).canonical == canonical


@given(SETS)
def test_every_edit_changes_the_digest(drawn):
    first, *rest = probes_of(drawn)
    edits = [{}, {"id": "a much longer id"}, {"prompt": first["prompt"] + " "}, {"tags": ["t"]}]
    edits += [{"note": None}, {"turns": ["t"]}, {"scoring": first["scoring"] | {"tolerance": 1e-9}}]
    sets = [[first | edit, *rest] for edit in edits] + [[first, first | edits[1], *rest]]
    assert len({load_probes(probes).digest for probes in sets}) == len(sets)
