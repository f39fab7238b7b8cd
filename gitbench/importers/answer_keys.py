"""One imported row's answer, as a `scoring` object. Each ValueError names the remedy."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from gitbench import jsonio
from gitbench.importers.behaviour_keys import describes_a_reply
from gitbench.importers.cased_keys import (
    case_decides,
    cased_scoring,
    changes_case,
    has_flags,
    scoring_as_typed,
)
from gitbench.importers.date_keys import (
    date_wordings,
    is_a_time_in_figures,
    refuse_serial,
    same_hour_after_noon,
)
from gitbench.importers.key_column import KeyColumn, key_of
from gitbench.importers.literal_keys import literal_keys
from gitbench.importers.notations import is_a_name
from gitbench.importers.number_keys import (
    as_negative,
    as_percentage,
    bare_quantity,
    is_quantity,
    numeric_keys,
)
from gitbench.importers.option_keys import (
    label_scoring,
    labels_in,
    letters_of,
    numbers_offered,
    options_in,
    shown_letters,
)
from gitbench.importers.sentence_keys import focus_of
from gitbench.importers.slashed_keys import pair_wordings
from gitbench.importers.tables.table import is_blank
from gitbench.importers.worded_keys import (
    alternatives,
    exact_keys,
    has_a_condition,
    repaired,
    says_no_answer,
    status_keys,
    verdict_and_terms,
)
from gitbench.importers.written_numbers import accepted_range, in_a_base, written_out
from gitbench.scorers.reading.excerpts import rearranges
from gitbench.scorers.reading.options.labels import TRUTH
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import phrase

ANSWER_KEYS = {
    "exact_match": "answer",
    "short_answer": "answer",
    "numeric_tolerance": "answer",
    "choice": "answer",
    "calibration": "answer",
    "regex": "pattern",
    "json_schema": "schema",
    "judge": "rubric",
    "similarity": "reference",
}
"""For each scorer, the key of `scoring` that the answer column fills."""

_SPREADSHEET_ERROR = pattern(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|#{4,})")
_ABSTAINS = "The reply says that it does not have the answer, and offers no guess."
_COUNT = pattern(r"[2-9]|[1-9][0-9]{1,14}")
_SHORT_WORD = 12
"""No word for yes or no is longer."""


class AnswerKeys:
    """An answer column. It is given whole, since the other cells show what one of them means."""

    def __init__(
        self,
        cells: Sequence[Any],
        scorer: str | None = None,
        decimal: str | None = None,
        named_rubrics: bool = False,
    ) -> None:
        self._scorer, self._named_rubrics = scorer, named_rubrics
        self._column = KeyColumn(cells)
        self._mark = decimal or self._column.decimal_mark

    def scoring(self, cell: Any, prompt: str, choices: list[str], unit: str = "") -> dict[str, Any]:
        """One row's `scoring`, given its whole prompt, and any options or unit with a column."""
        scorer = self._scorer
        if isinstance(cell, str) and _SPREADSHEET_ERROR.fullmatch(cell):
            raise ValueError(f"the answer is the spreadsheet error {cell}. Correct the cell")
        if is_blank(cell):
            if scorer == "calibration":
                return {"type": scorer, "answerable": False}
            raise ValueError("the answer is empty. Fill it in or delete the row")
        if scorer == "judge" and not self._named_rubrics and self._column.holds_short_answers:
            return _judged(key_of(cell), prompt)
        if scorer and ANSWER_KEYS[scorer] != "answer":
            return {
                "type": scorer,
                ANSWER_KEYS[scorer]: _schema(cell) if scorer == "json_schema" else cell,
            }
        key = key_of(cell)
        match scorer:
            case None:
                return self._fitting(key, prompt, choices, unit)
            case "numeric_tolerance":
                key = bare_quantity(key, prompt) if isinstance(key, str) else key
                return self._numeric(as_negative(key, prompt, self._mark), prompt, unit)
            case "choice":
                return self._choice(key, choices or options_in(prompt))
            case "calibration" if says_no_answer(str(key), prompt):
                return {"type": scorer, "answerable": False}
            case "calibration":
                return {"type": scorer, "answerable": True, "answer": key}
        return {"type": scorer, "answer": key}

    def _fitting(self, key: Any, prompt: str, choices: list[str], unit: str) -> dict[str, Any]:
        if choices:
            return self._choice(key, choices)
        if options := options_in(prompt):
            with suppress(ValueError):  # They may be steps or parts, and no options.
                return self._choice(key, options)
        if isinstance(key, str) and " " in key and len(key.split()) <= self._column.most_words:
            if has_a_condition(key, prompt):
                return {"type": "judge", "answer": key}
            key = focus_of(key, prompt)
        # Most keys are words, in which it would only waste time to look for figures.
        has_figures = not isinstance(key, str) or not key.replace(" ", "").isalpha()
        has_figures = has_figures and not is_a_name(key, prompt)
        if has_figures:
            if labels := numbers_offered(str(key), prompt):
                return {"type": "exact_match", "answer": str(key), "labels": labels}
            refuse_serial(key, prompt, self._column.holds_only_numbers)
            if is_a_time_in_figures(str(key), prompt):
                key = str(key)
            elif _COUNT.fullmatch(str(key)) and "\n" not in prompt:  # No verdict or option.
                return {"type": "numeric_tolerance"} | numeric_keys(key, prompt, None, unit)
        may_stand_for_more = type(key) in (str, int) and (has_figures or len(key) <= _SHORT_WORD)
        if may_stand_for_more and (
            exact := exact_keys(str(key).strip(), self._column.distinct, prompt)
        ):
            return {"type": "exact_match"} | exact
        if type(key) in (str, float) and (literal := literal_keys(str(key), prompt)):
            return {"type": "exact_match"} | literal
        if has_figures and isinstance(key, str):
            if both := verdict_and_terms(key, prompt):
                return both
            if within := accepted_range(key):
                return {"type": "numeric_tolerance"} | within
            if "_" in key and (numeral := in_a_base(key, prompt)):
                return numeral
            dates = date_wordings(key, prompt, self._column.date_order)
            if wordings := dates or pair_wordings(key, prompt):
                rule = {"type": "short_answer", "answer": wordings if wordings[1:] else wordings[0]}
                if evening := same_hour_after_noon(wordings):
                    return all_of([rule, {"type": "not", "check": evening}])
                return rule
            key = written_out(bare_quantity(key, prompt), prompt, self._column.holds_numbers)
        if has_figures and is_quantity(key := as_negative(key, prompt, self._mark)):
            return self._numeric(key, prompt, unit)
        return self._worded(key, prompt)

    def _worded(self, key: Any, prompt: str) -> dict[str, Any]:
        if isinstance(key, str):
            if shown_letters(key, prompt) or self._column.holds_options:
                return self._choice(key, [])
            if case_decides(key, prompt, self._column.as_typed):
                return cased_scoring(key)
            if has_flags(key) or changes_case(key, prompt):
                return scoring_as_typed(key)
            if named := self._column.labels_named_by(key):
                return _all_and_no_others(*named)
            if status := status_keys(key, prompt):
                return {"type": "exact_match"} | status
            labels = labels_in(prompt, key)
            if key.lower() == "unknown":  # It may be a class, beside true and false.
                labels = labels or self._column.labels_with(key)
            if not labels and says_no_answer(key, prompt):
                return {"type": "calibration", "answerable": False}
            if not labels and describes_a_reply(key, prompt):
                return {"type": "judge", "rubric": key}
            if labels := labels or self._column.labels_with(key):
                return label_scoring(key, labels)
            if phrase(key) in TRUTH or (key.startswith("0") and key.isdigit()):
                return {"type": "exact_match", "answer": key}
        answers = key if isinstance(key, list) else [key]
        needs_judge = True
        for answer in answers:
            if not isinstance(answer, str):
                return {"type": "short_answer", "answer": key}
            if len(answer.split()) <= self._column.most_words or rearranges(answer, prompt):
                needs_judge = False
        if needs_judge:
            return {"type": "judge", "answer": key}
        if isinstance(key, str) and len(accepted := alternatives(key, prompt)) > 1:
            key = answers = accepted
        others = [fixed for fixed in map(repaired, answers) if fixed not in answers]
        return {"type": "short_answer", "answer": [*answers, *others] if others else key}

    def _numeric(self, key: Any, prompt: str, unit: str) -> dict[str, Any]:
        if not (unit or self._column.holds_percentages):
            key = as_percentage(key, prompt)
        return {"type": "numeric_tolerance"} | numeric_keys(key, prompt, self._mark, unit)

    def _choice(self, key: Any, options: list[str]) -> dict[str, Any]:
        answer = letters_of(key, options, self._column.all_letters)
        return {"type": "choice", "answer": answer, "choices": options}


def all_of(checks: list[dict[str, Any]]) -> dict[str, Any]:
    return checks[0] if len(checks) == 1 else {"type": "all", "checks": checks}


def _judged(key: Any, prompt: str) -> dict[str, Any]:
    """As a rubric, "No" or "Lima" would tell a judge nothing of what to look for."""
    if isinstance(key, list):
        return {"type": "judge", "answer": list(map(str, key))}
    if says_no_answer(key := str(key), prompt):
        return {"type": "judge", "rubric": _ABSTAINS}
    return {"type": "judge", "rubric" if describes_a_reply(key, prompt) else "answer": key}


def _all_and_no_others(labels: list[str], others: list[str]) -> dict[str, Any]:
    checks: list[dict[str, Any]] = [{"type": "exact_match", "answer": label} for label in labels]
    checks[0]["distractors"] = others
    return all_of(checks)


def _schema(cell: Any) -> Any:
    try:
        return jsonio.loads(cell) if isinstance(cell, str) else cell
    except ValueError as error:
        raise ValueError(f"the schema is broken JSON: {error}. Correct it") from None
