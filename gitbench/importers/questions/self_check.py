"""Whether an imported set can tell right from wrong, tried with replies that need no model."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gitbench.errors import GitbenchError, UsageError
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.reply import Reply
from gitbench.format.scoring import as_list
from gitbench.importers.notations import plain_notation
from gitbench.importers.questions.cells import as_text
from gitbench.scorers import parse_scoring, score_replies
from gitbench.text import count, listed

SAMPLE = 500
_SHORTHAND = re.compile(r"\W{0,2}[\d. ]+(?:,-?\d+)+[^,]*|\(\d+\)|[\d.]+-")
_PLACEHOLDER = re.compile(
    r"(?i:n/a|tb[cd]|todo|nan)|\?+|-|(?:ask|check with) [A-Z]\w+|see \w+ page"
)
_FEWEST_TO_JUDGE_BY = 5
_TEXT_SCORERS = ("short_answer", "exact_match")


@dataclass(frozen=True)
class _Keyed:
    probe: Probe
    key: str
    """A right reply."""


def check_set(probes: ProbeSet, keys: Mapping[str, Any], may_refuse: bool) -> list[str]:
    """Lines to show, or UsageError where most probes fail their key or pass another's."""
    step = -(-len(probes) // SAMPLE)
    sample = [probe for probe in probes[::step] if not probe.scoring.trusted]
    keyed = [_Keyed(p, key) for p in sample if (key := _right_reply(p, keys.get(p.id)))]
    pairs = list(_with_other_keys(keyed))
    failing = [each for each in keyed if not _passes(each.probe, each.key)]
    lax = [(each, other) for each, other in pairs if _passes(each.probe, other)]
    echoing = [probe for probe in sample if _passes(probe, probe.question)]

    figures = {
        "own key": (len(keyed) - len(failing), len(keyed)),
        "another row's key": (len(lax), len(pairs)),
        "an echo of the prompt": (len(echoing), len(sample)),
    }
    shown = ", ".join(f"{name} {n} of {tried}" for name, (n, tried) in figures.items() if tried)
    lines = [f"Replies that pass{' in a sample' if step > 1 else ''}: {shown}"] if shown else []
    if failing:
        ids = listed([each.probe.id for each in failing], 5)
        fault = f"the key itself, given as the reply, fails {ids}. {_remedy(keyed, pairs)}"
        lines.append(_warning(fault, refuse=may_refuse and len(failing) * 2 > len(keyed)))
    if len(lax) * 2 > len(pairs):
        fault = f"another row's key passes most probes. {_remedy(keyed, pairs)}"
        lines.append(_warning(fault, refuse=may_refuse and len(pairs) >= _FEWEST_TO_JUDGE_BY))
    if echoing and len(echoing) * 4 >= len(sample):
        lines.append(_warning(_echo_fault(echoing), refuse=False))
    if unfinished := [name for name, key in keys.items() if _PLACEHOLDER.fullmatch(str(key))]:
        lines.append(f"Warning: the key looks like a placeholder in {listed(unfinished, 5)}.")
    return lines + list(_lopsided(keyed))


def _warning(fault: str, refuse: bool) -> str:
    if refuse:
        raise UsageError(f"The set cannot tell right from wrong: {fault}")
    return f"Warning: {fault}"


def _answers(probe: Probe) -> list[str]:
    checks = getattr(probe.scoring, "checks", [])
    if worded := [check for check in checks if check.type == "short_answer"]:
        return [text for check in worded for text in as_list(check.answer)]
    answer = getattr(probe.scoring, "answer", None)
    return as_list(answer if isinstance(answer, list | None) else str(answer))


def _right_reply(probe: Probe, key: Any) -> str:
    """The key as it was written. But no reply would write 2.5 as `2,5`, or -8 as `8-` or `$(8)`."""
    if not (answers := _answers(probe)):
        return ""
    if key is None or _SHORTHAND.fullmatch(str(key)):
        return answers[0]
    text = as_text(key[0] if isinstance(key, list) else key)
    is_number = probe.scoring.type == "numeric_tolerance"
    return plain_notation(text, probe.question) if is_number else text


def _with_other_keys(keyed: Sequence[_Keyed]) -> Iterator[tuple[_Keyed, str]]:
    """Each probe with a key that differs from its own, which matters where labels are few."""
    accepted = [{answer.casefold() for answer in _answers(each.probe)} for each in keyed]
    for n, each in enumerate(keyed):
        # Neighbours often have similar keys, so the search starts half the set away.
        for step in range(len(keyed)):
            other = (n + len(keyed) // 2 + step) % len(keyed)
            if accepted[n].isdisjoint(accepted[other]):
                yield each, keyed[other].key
                break


def _passes(probe: Probe, reply: str) -> bool:
    try:
        return score_replies(probe, [Reply(reply)] * len(probe.script())).score == 1
    except GitbenchError:
        return False


def _remedy(keyed: Sequence[_Keyed], pairs: Sequence[tuple[_Keyed, str]]) -> str:
    """An option that was tried on the sample, and works."""
    if any(getattr(each.probe.scoring, "tolerance", 0) for each in keyed) and all(
        _passes(each.probe, each.key) for each in keyed
    ):
        return "Give a smaller --tolerance, such as --tolerance 0."
    for name in _TEXT_SCORERS:
        own = all(_passes(_scored_by(each, name), each.key) for each in keyed)
        if own and sum(_passes(_scored_by(each, name), key) for each, key in pairs) * 2 <= len(
            pairs
        ):
            return f"Give --scorer {name}."
    return "Name another --answer-column, or write the keys as rubrics and give --scorer judge."


def _scored_by(keyed: _Keyed, name: str) -> Probe:
    scoring = parse_scoring({"type": name, "answer": keyed.key})
    return keyed.probe.model_copy(update={"scoring": scoring})


def _echo_fault(echoing: Sequence[Probe]) -> str:
    fault = f"a reply that repeats the prompt passes {listed([p.id for p in echoing], 3)}."
    if not any(map(_answers, echoing)):
        return f"{fault} Add a check that the prompt itself fails."
    return (
        f"{fault} If a column gives the answer away, leave it out with --prompt-template. "
        "If a passage has to hold the answer, nothing is wrong."
    )


def _lopsided(keyed: Sequence[_Keyed]) -> Iterator[str]:
    for key, times in Counter(each.key for each in keyed).most_common(1):
        if times == len(keyed) >= _FEWEST_TO_JUDGE_BY:
            yield (
                f"Warning: one reply, {listed([key])!r}, passes all {count(times, 'probe')} that "
                "were tried. If the answers are in another column, give --answer-column."
            )
