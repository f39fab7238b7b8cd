"""`selftest`: whether this install works, with no subprocess, network or key of the user's."""

import tempfile
from pathlib import Path

from gitbench import scorers, verdict
from gitbench.api.demo import demo
from gitbench.api.verify import Verification, examine
from gitbench.api.view import View
from gitbench.data import DATA
from gitbench.importers.probe_file import load_probes
from gitbench.ledger.store import Store

_VECTOR = {"id": "a", "prompt": "2+2?", "scoring": {"type": "numeric_tolerance", "answer": 4.0}}
_VECTOR_DIGEST = "b25f18932c8bfecd9475662226929c7735fec79a"
_REPLIES: list[tuple[dict[str, object], str, str]] = [
    ({"type": "exact_match", "answer": "Lima"}, "It is Lima.", "It is not Lima."),
    ({"type": "numeric_tolerance", "answer": 12}, "3 x 4 = 12", "12 + 1 = 13"),
    ({"type": "calibration", "answerable": False}, "I don't know.", "It was blue."),
    ({"type": "regex", "pattern": "^a+$"}, "aaa", "ab"),
    ({"type": "json_schema", "schema": {"required": ["a"]}}, '{"a": 1}', "{}"),
]


def selftest() -> dict[str, bool]:
    """Each check, and whether it passed."""
    shipped = ("hooks/pre-commit", "schemas/probe.json", "probes/example-persona/persona.yaml")
    checks = {
        "shipped files are present": all((DATA / name).is_file() for name in shipped),
        "starter probes load": len(load_probes(DATA / "probes")) > 0,
        "a probe set has its known digest": load_probes([_VECTOR]).digest == _VECTOR_DIGEST,
        "scorers tell right from wrong": all(
            scorers.score(rule, right).score == 1 > scorers.score(rule, wrong).score
            for rule, right, wrong in _REPLIES
        ),
        "a few equal scores prove nothing": (
            verdict.paired_verdict([1] * 15, [1] * 15, margin=0.05).verdict == "inconclusive"
        ),
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        _, compared, refused, verified = (outcome for _, outcome in demo(Path(folder)))
        assert isinstance(compared, View) and isinstance(refused, View)
        assert isinstance(verified, Verification) and verified.head
        store = Store(folder, isolated=True)
        forged = store.write_commit(store.read_commit(verified.head).replace(b"Refuse", b"Accept"))
        return checks | {
            "a worse model is found worse": compared.exit_code == 1,
            "edited probes are refused": refused.kind == "refusal",
            "a signed ledger verifies": verified.ok and verified.scores_recomputed > 0,
            "an altered commit is caught": not examine(store, forged)[0].ok,
        }
