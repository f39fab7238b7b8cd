"""Which options of a multiple-choice question a reply picks."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from gitbench.scorers.reading.emphasis import bold_in_prose, emphasised
from gitbench.scorers.reading.excerpts import ends_of, places, sentence_at
from gitbench.scorers.reading.languages import CONCLUDES, any_of, words
from gitbench.scorers.reading.markup import SENTENCE_END, Reading, lowered, read, sentences
from gitbench.scorers.reading.options.letter_mentions import (
    has_others,
    is_denied,
    letters_at,
    letters_in,
    options_written_out,
    with_others,
)
from gitbench.scorers.reading.options.odd_one_out import (
    CUES_OF_THE_FALSE,
    asks_for_the_false,
    false_option,
)
from gitbench.scorers.reading.options.option_texts import named_option, option_in_prose
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import denied, phrase
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.restating import restated_share, topic_of
from gitbench.scorers.reading.stated import ANNOUNCED, RESULT, statements

_PICKS = pattern(
    r"(?:correct|best|right|likely|appropriate|my) (?:option|choice)\b"
    r"(?:[^\n.:]{0,80}? (?:is|be)\b| ?:)"
    r"|\b(?:the|is) (?:most \w+|best|correct) \w+ (?:is|would be)\b"
    rf"|{any_of(words('picks'))}|(?<![不能可没误错])选择?(?= ?[a-h])"
)
_CUES = ("correct", "正确", "只有", "best", "✓", "✔", "✅", "b)", "\nb.", "*b.")
"""Lines in the middle of a reply that may approve an option, or show that it lists them all."""
_APPROVED = pattern(
    r"(?:[).:,][^\n.]{0,80}?)? (?:is|would be|seems) (?:the )?"
    r"(?:correct|right|best|better|answer|most)\b(?! only| if)"
    r"|[).:][^\n]{0,400}?(?:[-—:(.\n] ?(?:This is (?:the )?c|[Cc])orrect\b|[✓✔✅])"
    r"|(?:选项|项)?(?:[“\"][^\n”\"]{1,80}[”\"])?是?(?:正确|符合题意|最)"
)
_VERDICT_ON_EACH = pattern(r"正确|[^\n]{0,400}?[✓✔✅](?s:.*?)[✗✘❌]")
_APPROVES = ("Only ", "只有", "✅ ")
_REJECTED = pattern(r"(?:选项|项)?是?(?:错误|不)|\)? (?:is|does|can) ?n[o']t")
_TENTATIVE = pattern(r"(?i)\b(?:could|might|may|at first|seems?|if|let's|consider)\b")
_GIVES_A_REASON = pattern(r"; |,? (?:since|because|while|whereas) ")
_SAYS_SO = pattern(
    r"^(?:i (?:think|believe) )?(?:it's |it is |that's |that would be )?(?:the )?| fits$"
)
_LETTERS_ALONE = pattern(r"\W{0,9}([A-H](?:(?:, ?|,? and |、)?[A-H]){1,7})\W{0,9}")
_LETTERS_TOGETHER = pattern(r"(?<![A-Za-z\d])(?<!\d )(?<!not )[A-H]{2,8}(?![A-Za-z\d])")
_ONLY_A_LETTER = pattern(r"(?:option )?\(?[a-z]\)?")
_HEADS_A_LINE = pattern(r"(?:\A|\n)[-*( \[\"]*(?:Option )?\Z")
_CALLED_AN_OPTION = pattern(r"(?i)(?<=option )|(?<=choice )|.\)")
_NEXT_ANSWER_LINE = pattern(r"(?<=【答案】[A-H]) ?(?:<eoa>)?\s*【答案】")
_CALLED_WRONG = pattern(
    r"(?:(?:, |[和与])[A-H])*[两三]?(?:选项|项)?(?:的说法)?[均都]?是?(?:错误|不正确|不准确|不符合)"
)
_LONGEST_OPTIONS = 600

Pick = tuple[str | None, str]
"""The letters in alphabetical order, if there are any, and the rule that found them."""


def picked_letters(seen: str, choices: Sequence[str], prompt: str) -> Pick:
    if len(letter := seen.strip("*().")) == 1 and letter in ascii_uppercase[: len(choices) or 26]:
        return letter, "stands alone"
    if seen.count("【答案】") > 1:
        seen = _NEXT_ANSWER_LINE.sub(",", seen)
    for statement in statements(seen, prompt):
        if len(statement.text) > 2 and statement.text[1] in ".．)":
            rest = seen[seen.rfind(statement.text) :][:_LONGEST_OPTIONS]
            if letters := options_written_out(read(rest).text, choices):
                return letters, statement.how
        reply = read(ends_of(statement.text, 200, 500))
        if letters := letters_at(reply.text, 0, choices) or _pick(reply, choices, prompt)[0]:
            return letters, statement.how
        # A stated value may still be one that the reply's working ties to a letter.
        if statement.how not in (ANNOUNCED, RESULT) and not re.search(r"\d", statement.text):
            return None, "the stated answer is no option"
    alone = _LETTERS_ALONE.fullmatch(seen, seen.rfind("\n") + 1)
    if alone and (run := letters_at(alone[1], 0, choices)):
        return run, "stands alone"
    cues = (*_CUES, *CUES_OF_THE_FALSE) if len(seen) > 600 and asks_for_the_false(prompt) else _CUES
    lines = [_line_at(seen, at + len(cue) - 1) for at, cue in places(lowered(seen), cues)]
    return _pick(read(ends_of(seen, 200, 400, lines + emphasised(seen))), choices, prompt)


def _line_at(seen: str, position: int) -> tuple[int, int]:
    """From the start of a short line, or the line before "Correct.", where the letter stands."""
    start, end = sentence_at(seen, position)
    return seen.rfind("\n", max(position - 400, 0), max(position - 8, 0)) + 1 or start, end


def _pick(reply: Reading, choices: Sequence[str], prompt: str) -> Pick:
    text = reply.text
    for cue in reversed(list(_PICKS.finditer(lowered(text)))[-20:]):
        rest = sentences(text[cue.end() : cue.end() + 300])[:1]
        if picked := letters_at(text, cue.end(), choices) or named_option("".join(rest), choices):
            return picked, ANNOUNCED
    found = letters_in(text, choices)
    kept = [m for m in found if not is_denied(m, choices)]
    if not text.isascii() and not asks_for_the_false(prompt):
        kept = [m for m in kept if not _CALLED_WRONG.match(text, m.end())]
    parts = sentences(text)
    if (
        len(parts) > 1
        and parts[-2][3:]
        and kept
        and re.fullmatch(rf"{kept[-1][0]}[.!]?", parts[-1])
    ):
        return kept[-1][0].upper(), "stands alone"
    approved = [
        m for m in kept if _APPROVED.match(text, m.end()) or text.endswith(_APPROVES, 0, m.start())
    ]
    if found and asks_for_the_false(prompt):
        if false := false_option(text, found, approved):
            return false, "called false, as the question asks"
        if len({m[0] for m in approved}) > 1:
            approved = []
    if parts and CONCLUDES.match(parts[-1].lower()):
        closing = [m for m in kept if m.start() >= len(text.rstrip()) - len(parts[-1])]
        joined = with_others(closing[0]) if closing else ""
        if len(closing) == len(joined) > 0 and not _REJECTED.match(text, closing[-1].end()):
            return joined, "named in the conclusion"
    if approved and _VERDICT_ON_EACH.match(text, approved[-1].end()):
        return "".join(sorted({m[0] for m in approved})), "called correct"
    if approved:
        return approved[-1][0].upper(), "called correct"
    heads = [m for m in kept if _HEADS_A_LINE.search(text, max(m.start() - 12, 0), m.start())]
    listing = len({m[0] for m in heads}) > 1
    in_turn = [m[0] for m in heads[:2]] == ["A", "B"]
    if heads and heads[0].start() < 12 and not in_turn:
        return with_others(heads[0]), "opens the reply"
    if bold := _in_bold(reply, kept, heads, choices):
        return bold, "in bold"
    if not listing and (opening := _opening(parts, kept, choices, prompt)):
        return opening, "named first"
    in_list = _listed(heads) if listing else set()
    named = [
        m for m in kept if _CALLED_AN_OPTION.match(text, m.start()) and m.start() not in in_list
    ]
    if named and not has_others(named[0]):
        if _is_set_against_the_rest(named[0], kept, parts) and not listing:
            return named[0][0].upper(), "named first"
        return named[-1][0].upper(), "the last option named"
    if by_text := option_in_prose(text, choices, prompt, heads[-1].end() if listing else 0):
        return by_text, "named by its text"
    if len({m[0].upper() for m in kept}) == 1:
        return kept[0][0].upper(), "the only option named"
    if not kept:
        runs = {run for run in _LETTERS_TOGETHER.findall(text) if run not in prompt}
        if len(runs) == 1 and (together := letters_at(runs.pop(), 0, choices)):
            return together, "the only options named"
    return None, "the reply picks no single option"


def _in_bold(
    reply: Reading, kept: list[re.Match[str]], heads: list[re.Match[str]], choices: Sequence[str]
) -> str | None:
    """The only option in bold in a sentence, by letter or text, or else the only letter in bold."""

    def within(spans: list[tuple[int, int]]) -> list[re.Match[str]]:
        return [m for m in kept if any(start <= m.start() < end for start, end in spans)]

    in_prose = [span for span in bold_in_prose(reply) if not denied(reply.text, *span)]
    letters, anywhere = within(in_prose), within(reply.bold)
    phrases = " ; ".join(reply.text[start:end] for start, end in in_prose)
    in_the_end = [m for m in kept if not SENTENCE_END.search(reply.text.rstrip(), m.end())]
    if not letters and len(in_the_end) != 1 and (by_text := named_option(phrases, choices)):
        return by_text
    letters = letters or [m for m in anywhere if m not in heads] or anywhere
    joined = with_others(letters[0]) if letters else None
    return joined if joined and all(m[0].upper() in joined for m in letters) else None


def _opening(
    parts: list[str], kept: list[re.Match[str]], choices: Sequence[str], prompt: str
) -> str | None:
    """The option of a first sentence that answers: it is bare, or restates the question."""
    if not parts or CONCLUDES.match(parts[-1].lower()) or _TENTATIVE.search(parts[0]):
        return None
    parts = [*_GIVES_A_REASON.split(parts[0], maxsplit=1), *parts[1:]]
    first = parts[0]
    letters = {m[0].upper() for m in kept if m.start() < len(first)}
    only = letters.pop() if len(letters) == 1 else None if letters else named_option(first, choices)
    if not only or len(parts) == 1:
        return None
    bare = _SAYS_SO.sub("", phrase(first))
    texts = {bare, phrase(first), bare.partition(") ")[2]}
    if texts & set(map(phrase, choices)) or _ONLY_A_LETTER.fullmatch(bare):
        return only
    topic = topic_of(question_of(prompt).lower())
    shares = [restated_share(part.lower(), topic) for part in parts]
    return only if shares[0] > max(0.6, *shares[1:]) else None


def _is_set_against_the_rest(
    letter: re.Match[str], kept: list[re.Match[str]], parts: list[str]
) -> bool:
    """Whether it is alone in the first sentence, and a later one passes over several others."""
    if _TENTATIVE.search(parts[0]) or [m for m in kept if m.start() < len(parts[0])] != [letter]:
        return False
    last_starts = len(letter.string.rstrip()) - len(parts[-1])
    return len({m[0] for m in kept if m.start() >= last_starts}) > 1


def _listed(heads: list[re.Match[str]]) -> set[int]:
    """Where lines go through the options. A last line that goes back to one is a pick."""
    again = heads[-1][0] <= heads[-2][0]
    return {head.start() for head in (heads[:-1] if again else heads)}
