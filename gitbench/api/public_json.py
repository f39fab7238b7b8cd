"""A sealed record's JSON, for where its evidence must not go: a job's log, or an agent."""

from typing import Any

from gitbench.api.view import View
from gitbench.format.headline import Headline
from gitbench.notes import public_form

_FIGURES = ("n", "n_errors", "n_truncated", "n_empty", "mean", "by_type", "calibration")
_KEPT: dict[str, tuple[str, ...] | None] = {
    **dict.fromkeys(Headline.model_fields),
    **dict.fromkeys(("format", "timestamp", "harness", "scorers", "parts", "cost", "cost_before")),
    **dict.fromkeys(("commit", "signer", "sealed", "late", "closed", "attempts", "exit_code")),
    **dict.fromkeys(("checked", "today")),
    **dict.fromkeys(("valid", "n_run", "n_skipped", "n_unanswered", "n_worse", "n_better")),
    **dict.fromkeys(("calibration_shift", "significance_note", "predictions")),
    **dict.fromkeys(("served_model", "served_models", "embedder", "prices", "order", "n_rescored")),
    **dict.fromkeys(("constitution_tokens", "constitution_tokens_estimated", "n_groups")),
    **dict.fromkeys(("aa", "dr", "dmr", "mfs", "partial", "weights", "dr_judged")),
    **dict.fromkeys(
        ("aggregate", "aggregate_before", "aggregate_after", "aggregate_delta"), _FIGURES
    ),
    "control": ("dmr",),
    "persona": ("persona_id", "persona_version", "constitution_changed", "before", "after"),
}
"""Keys that hold no probe, id, tag, path, digest or reply; and for some, which of their own."""


def public_json(view: View, shown: dict[str, Any]) -> dict[str, Any]:
    """`shown` is any JSON form of the view. `withheld` names the keys that it loses.

    They are left out and not emptied, so that no program reads `flips: []` as good news.
    """
    public = view.published()
    if public is view:
        return shown
    assert public.headline is not None
    rewritten = {
        "summary": public.summary,
        "sentence": public.sentence,
        "substrate": public.headline.substrate,
        "changed": dict.fromkeys(public.headline.changed),
        "notes": list(map(public_form, view.notes)),
    }
    if isinstance(shown.get("changed"), list):
        del rewritten["changed"]
    if view.kind == "benchmark":  # Its gates follow from the published scores.
        rewritten["gates"] = shown.get("gates")
    kept, withheld = {}, []
    for key, value in shown.items():
        if key in rewritten:
            kept[key] = rewritten[key]
        elif key not in _KEPT:
            withheld.append(key)
        elif (inner := _KEPT[key]) and value:
            kept[key] = {name: each for name, each in value.items() if name in inner}
            withheld += [f"{key}.{name}" for name in value if name not in inner]
        else:
            kept[key] = value
    return kept | {"withheld": withheld}
