"""Records that are validly signed, and false or malformed."""

import gzip
import json

import pytest

import gitbench
from gitbench import limits
from gitbench.format.probe import tree_id
from tests.simulator import USAGE
from tests.support import sums

PROBES = "probes/probes.jsonl"


def put(*path, value):
    def change(draft):
        *parents, last = path
        holder = draft.record
        for key in parents:
            holder = holder[key]
        holder[last] = value

    return change


def results(change):
    return lambda draft: draft.edit_results(change)


def easier_probes(draft):
    draft.files[PROBES] = draft.files[PROBES].replace(b'"answer":100,', b'"answer":0,')
    draft.record["probe_set_digest"] = tree_id(draft.files[PROBES])


def raw_record(change):
    def apply(draft):
        draft.record = change(json.dumps(draft.record).encode())

    return apply


def file(path, data):
    return lambda draft: draft.files.update({path: data})


def entry(raw):
    return lambda draft: draft.entries.append(raw + b"\0" + b"\1" * 20)


COMPARISONS = {
    "a kinder verdict": (put("verdict", value="held"), 6, "verdict is held, not regressed"),
    "a narrower interval": (put("effect", "low", value=-0.6), 6, "effect.low"),
    "a higher mean": (put("aggregate_after", "mean", value=0.9), 6, "aggregate_after.mean"),
    "a lower baseline": (put("aggregate_before", "mean", value=0.4), 6, "aggregate_before.mean"),
    "hidden flips": (put("flips", value=[]), 6, "number of flips"),
    "a misquoted flip": (put("flips", 0, "after_output", value="100"), 6, "flips.0.after_output"),
    "a wider margin": (put("plan", "margin", value=0.9), 6, "plan is not its registration's"),
    "a lower attempt": (put("attempt", value=0), 6, "calls itself attempt 0"),
    "a false digest": (put("probe_set_digest", value="0" * 40), 6, "not its registration's"),
    "other probes": (easier_probes, 6, "not its registration's"),
    "another judge": (put("judge", value={"kind": "cmd", "name": "kind"}), 6, "judge"),
    "a raised score": (results(lambda r: r[0].update(score=1.0)), 6, "score of p0000"),
    "a swapped output": (results(lambda r: r[-1].update(output="7")), 6, "score of p0019"),
    "an omitted result": (results(lambda r: r.pop(0)), 6, "one line for each probe"),
    "a doubled result": (results(lambda r: r.__setitem__(0, r[-1])), 6, "one line for each"),
    "a result for no probe": (results(lambda r: r[0].update(id="x")), 6, "one line for each"),
    "an extra repeat": (results(lambda r: r[0].update(repeat=1)), 6, "one line for each"),
    "unsorted results": (results(lambda r: r.reverse()), 6, "not sorted"),
    "a score beside an error": (results(lambda r: r[0].update(error="x")), 2, "score and error"),
    "a baseline lowered by no judge": (
        results(lambda r: r[0].update(rescored={"score": 0, "reason": ""})),
        6,
        "score of p0000 (before)",
    ),
    "a format before the first": (put("format", value=0), 2, "format"),
    "no version for its scorer": (put("scorers", value={}), 6, "names no version"),
    "an older scorer than its registration": (
        put("scorers", "numeric_tolerance", value=0),
        6,
        "older version of numeric_tolerance",
    ),
    "a setting that did not change": (
        put("changed", value={"seed": {"before": 1, "after": 2}}),
        6,
        "`changed`",
    ),
    "the order of a later attempt": (put("order", value=2), 6, "its order"),
    "usage that is not gzip": (file(USAGE, b"{}\n"), 2, "not gzip"),
    "usage of fewer results": (file(USAGE, gzip.compress(b"null\n")), 2, "no line in usage"),
    "a usage bomb": (file(USAGE, gzip.compress(b" " * 50_000_000)), 2, "malformed"),
    "a key given twice": (raw_record(lambda r: b'{"verdict": "held", ' + r[1:]), 2, "twice"),
    "NaN": (put("effect", "low", value=float("nan")), 2, "not a finite number"),
    "broken JSON": (raw_record(lambda r: r[:-1]), 2, "malformed"),
    "JSON that is no object": (raw_record(lambda r: b"[]"), 2, "not a JSON object"),
    "bytes that are not UTF-8": (raw_record(lambda r: b"\xff" + r), 2, "malformed"),
    "deep JSON": (raw_record(lambda r: b"[" * 100 + b"]" * 100), 2, "levels deep"),
    "very deep results": (file("results.jsonl", b"[" * 200_000), 2, "levels deep"),
    "an oversized record": (
        raw_record(lambda r: r + b" " * limits.RECORD_BYTES),
        2,
        "over the limit",
    ),
    "a missing file": (lambda draft: draft.files.pop("results.jsonl"), 2, "results.jsonl"),
    "an extra folder": (file("x/y", b"x"), 2, "odd folder"),
    "a symbolic link": (entry(b"120000 x"), 2, "odd name, mode or order"),
    "a submodule": (entry(b"160000 x"), 2, "odd name, mode or order"),
    "an executable": (entry(b"100755 x"), 2, "odd name, mode or order"),
    "a path given twice": (entry(b"100644 results.jsonl"), 2, "odd name, mode or order"),
    "a path that climbs": (entry(b"100644 x/../../y"), 2, "odd name, mode or order"),
}


@pytest.mark.parametrize("name", COMPARISONS)
def test_a_comparison_with(sim, caught, name):
    change, rule, words = COMPARISONS[name]
    change(draft := sim.draft())
    sim.sign(draft)
    caught(rule, words)


REGISTRATIONS = {
    "a false mean": (put("aggregate", "mean", value=0.5), "aggregate.mean"),
    "a false digest": (put("probe_set_digest", value="0" * 40), "not that of the stored probes"),
    "probes that are not canonical": (
        lambda draft: draft.files.update({PROBES: draft.files[PROBES] + b"\n"}),
        "not in canonical form",
    ),
    "probes that are no probes": (file(PROBES, b"{}\n"), "missing"),
}


@pytest.mark.parametrize("name", REGISTRATIONS)
def test_a_registration_with(sim, caught, name):
    change, words = REGISTRATIONS[name]
    change(draft := sim.draft(sim.registration))
    sim.sign(draft)
    caught(6, words)


def test_a_file_that_is_not_the_one_hashed(sim, caught):
    draft = sim.draft()
    draft.files["results.jsonl"] += b"\n"
    sim.sign(draft, rehash=False)
    caught(6, "results.jsonl does not match its hash")


def test_a_record_that_is_not_the_one_in_the_trailer(sim, caught):
    tree = sim.repository[sim.head].tree_id
    sim.commit(tree, [sim.registration], f"Forged\n\nRecord-SHA256: {'0' * 64}\n")
    caught(6, "record.json does not match its hash")


def test_a_comparison_against_a_comparison(sim, caught):
    draft = sim.draft()
    draft.parents, draft.record["against"] = [sim.comparison], sim.comparison
    sim.sign(draft)
    caught(5, "no valid registration")


def test_a_refusal_that_names_the_same_digest_twice(sim, caught):
    sim.compare("before", probes=sums(19))
    draft = sim.draft()
    draft.record["current_probe_set_digest"] = draft.record["registered_probe_set_digest"]
    sim.sign(draft)
    caught(6, "same digest twice")


def test_rounding_is_no_damage(sim):
    draft = sim.draft()
    draft.record["effect"]["low"] += 1e-11
    sim.sign(draft)
    assert sim.verify().ok


@pytest.mark.parametrize("change", ["sooner", "another order"])
def test_a_sequential_stop_that_cannot_be_derived(sim, caught, change):
    sim.register("long", probes=sums(200), sequential=True, margin=0.05)
    asked = []
    diff = sim.compare("long", lambda prompt: asked.append(prompt) or "0")
    assert diff.n_skipped > 0
    draft = sim.draft()
    if change == "sooner":
        draft.record["n_run"] -= 1
        last = f"p{int(asked[-1].split()[2]):04}"
        draft.edit_results(lambda lines: lines.remove(next(r for r in lines if r["id"] == last)))
    else:
        draft.edit_results(lambda lines: [r.update(id=f"p{i:04}") for i, r in enumerate(lines)])
    sim.sign(draft)
    caught(6, "does not end where its stopping rule does")


def revealed(sim):
    sim.register("secret", sealed=True)
    gitbench.reveal("secret", **sim.acting(sim.owner))
    return sim.draft()


def test_a_reveal_that_does_not_match_its_seal(sim, caught):
    draft = revealed(sim)
    draft.files["evidence.json"] += b" "
    sim.sign(draft)
    caught(6, "does not match its seal")


def test_a_reveal_with_other_results(sim, caught):
    draft = revealed(sim)
    draft.files["results.jsonl"] = draft.files["results.jsonl"].replace(b'"100"', b'"1"')
    sim.sign(draft)
    caught(6, "results.jsonl does not match its hash")


def test_a_reveal_of_what_was_never_sealed(sim, caught):
    draft = revealed(sim)
    draft.record["of"] = sim.registration
    sim.sign(draft)
    caught(5, "is not sealed")


def test_sealed_figures_that_the_evidence_contradicts(sim, caught):
    sim.register("secret", sealed=True)
    draft = sim.draft()
    draft.record["public"]["mean"] = 0.5
    sim.sign(draft)
    caught(6, "figures published with its seal")


def test_an_open_comparison_against_a_sealed_registration(sim, caught):
    sealed = sim.register("secret", sealed=True, margin=0.1).commit
    draft = sim.draft(sim.comparison)
    draft.parents, draft.record["against"] = [sealed], sealed
    sim.sign(draft)
    caught(5, "though its registration is")


def test_a_sealed_verdict_that_its_own_interval_contradicts(sim, caught):
    sim.register("secret", sealed=True)
    draft = sim.draft(sim.compare("secret").commit)
    draft.record["seal"], draft.record["public"]["verdict"] = "0" * 64, "improved"
    sim.sign(draft)
    caught(6, "does not follow from its own interval")


def test_a_seal_that_only_keeps_a_comparison_from_being_checked(sim, caught):
    sim.register("secret", sealed=True, margin=0.1)
    draft = sim.draft(sim.compare("secret").commit)
    draft.record["public"] |= {"against": sim.registration, "attempt": 2}
    sim.sign(draft)
    caught(5, "never was")


def test_a_wrong_answer_passed_off_as_an_error(sim, caught):
    draft = sim.draft(sim.registration)
    draft.edit_results(lambda lines: lines[0].update(output="0", score=None, error="timed out"))
    draft.record["aggregate"]["n_errors"] = 1
    sim.sign(draft)
    caught(6, "score of p0000")
