"""Questions that ask which option is false. There, a reply picks an option by calling it wrong."""

import re
from collections.abc import Sequence

from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import split_instructions

CUES_OF_THE_FALSE = ("false", "not true", "wrong", "错误")

_FIRST_OPTION = pattern(r"(?<![A-Za-z0-9])\(?A[.．)）、:：]")
_ASKS_FOR_THE_FALSE = pattern(
    r"(?i)\b(?:is|are) (?:not (?:true|correct|accurate)|false|incorrect|untrue|wrong)\W*\Z"
    r"|\bwhich\b[^.?]{0,80}\b(?:is (?:not (?:true|correct|accurate)|false|incorrect))\b[^.]*\Z"
    r"|\b(?:true|correct)\b[^.]{0,80}\bexcept\W*\Z"
)
_ASKS_IN_CHINESE = pattern(r"(?:错误|不正确|有误|不合理|不恰当)的(?:一项)?是[^。]{0,20}\Z")
_CALLED_WRONG = pattern(
    r"(?:[).:,][^\n.]{0,160}?(?:\. This|,? which)?)? is (?:the )?(?:false|incorrect|wrong|not true)"
    r"|[).:][^\n]{0,160}?[-—:(.] ?\**(?:[Ff]alse|FALSE|[Ii]ncorrect)\b"
    r"|(?:(?!正确|选项[A-Z]|[A-Z]选项)[^\n。]){0,80}?(?:错误|不正确)"
)
_NAMED_AS_WRONG = pattern(
    r"(?:(?:false|incorrect) \w+ is (?:option )?\(?|(?:错误|不正确)的\w{0,4}?是(?:选项)? ?)\Z"
)


def asks_for_the_false(prompt: str) -> bool:
    prompt = split_instructions(prompt[-3000:])[0]
    options = list(_FIRST_OPTION.finditer(prompt))
    stem = (prompt[: options[-1].start()] if options else prompt)[-200:]
    if _ASKS_FOR_THE_FALSE.search(stem):
        return True
    return bool(_ASKS_IN_CHINESE.search("".join(stem.split())))


def false_option(
    text: str, letters: Sequence[re.Match[str]], approved: Sequence[re.Match[str]]
) -> str | None:
    """The one letter that the reply calls wrong. `approved` are those that it calls correct."""
    wrong = [
        letter
        for letter in letters
        if _CALLED_WRONG.match(text, letter.end())
        or _NAMED_AS_WRONG.search(text, max(letter.start() - 40, 0), letter.start())
    ]
    if len({letter[0] for letter in wrong}) != 1:
        return None
    # "Wrong" can also mean "not the answer". Then the reply goes on to call one other correct.
    if len({letter[0] for letter in approved}) == 1 and approved[-1].start() > wrong[-1].start():
        return None
    return wrong[0][0].upper()
