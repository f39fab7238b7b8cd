"""Top-level keys of a probe that look as if they had an effect, but are only metadata."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from gitbench.format.probe import Probe
from gitbench.text import count, one_line

_REMEDIES = {
    "To send it to the model, put it in `prompt` or `messages`": (
        "context contexts passage documents input inputs question query instruction "
        "instructions vars variables examples few_shot choices options image images files"
    ),
    "To score by it, put it in `scoring`": (
        "assert asserts assertion assertions expected expected_output expected_answer "
        "expected_response expect answer answers correct_answer ideal target gold ground_truth "
        "reference reference_answer rubric criteria check checks scorer scorers grader graders "
        "tolerance distractors answerable pattern threshold"
    ),
    'To score by it, use "scoring": {"type": "tool_calls", ...}': (
        "tool_calls calls expected_calls expected_tools expected_tool_calls forbid"
    ),
    "To send it to the model, rename it `system`": "system_prompt system_message developer",
    "To send it to the model, rename it `messages`": "history chat_history conversation",
    "To offer them to the model, write them as `tools`": "functions",
    "To give it effect, rename it `must_pass`": "critical required blocking",
    "To give it effect, rename it `group`": "cluster group_id",
    "To give it effect, write it as the list `tags`": "tag",
    "Every probe is asked with the same settings, so give it to the runner": (
        "temperature top_p max_tokens max_output_tokens max_completion_tokens stop "
        "tool_choice parallel_tool_calls response_format timeout"
    ),
    "Every probe is asked and counts the same, so remove those that should not": (
        "skip disabled enabled weight"
    ),
    "Every probe is asked equally often, so use --repeats": "repeat repeats",
}
_OPTIONAL_KEYS = [key for key in Probe.model_fields if key not in ("id", "scoring")]


def metadata_notes(probes: Iterable[Probe]) -> list[str]:
    """One line for each such key, with its remedy."""
    holders: dict[str, list[str]] = defaultdict(list)
    for probe in probes:
        for key in probe.model_extra or ():
            if _remedy(key):
                holders[key].append(probe.id)
    notes = []
    for key, ids in sorted(holders.items()):
        others = f" and {count(len(ids) - 1, 'other')}" if len(ids) > 1 else ""
        notes.append(
            f"The key {one_line(key, 60)!r} of probe {one_line(ids[0], 60)!r}{others} is only "
            f"metadata, and has no effect. {_remedy(key)}."
        )
    return notes


@lru_cache(maxsize=4096)
def _remedy(key: str) -> str | None:
    letters = _letters(key)
    for remedy, keys in _REMEDIES.items():
        if letters in map(_letters, keys.split()):
            return remedy
    # A longer key, such as `prompt_id`, is another word and no slip of the finger.
    real = {_letters(k): k for k in _OPTIONAL_KEYS if abs(len(_letters(k)) - len(letters)) <= 1}
    swapped = [near for near in real if sorted(near) == sorted(letters)]
    for near in swapped or get_close_matches(letters, real, n=1, cutoff=0.8):
        return f"If you meant `{real[near]}`, rename it"
    return None


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key)).lower()
