"""Finding known passages in a text, whatever its case, spacing, punctuation or escapes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+|[+*^=]")
_ESCAPED_LETTER = re.compile(r"\\+u([0-9a-fA-F]{4})")
_STRETCH, _OVERLAP = 8_000_000, 1_000_000
_WINDOW = 6
_ESCAPED_SPACE = re.compile(r"\\+[nrt]")


def words_of(text: str) -> list[str]:
    """The same for a text as it stands and as JSON, YAML, CSV or Python would quote it."""
    if "\\" in text:
        text = _ESCAPED_LETTER.sub(lambda escape: chr(int(escape[1], 16)), text)
        text = _ESCAPED_SPACE.sub(" ", text)
    return _WORD.findall(text.casefold())


def stretches_of(text: str) -> Iterator[list[str]]:
    """A long text's words in overlapping stretches, which bounds the memory that they take."""
    for start in range(0, max(len(text) - _OVERLAP, 1), _STRETCH):
        yield words_of(text[start : start + _STRETCH + _OVERLAP])


def holds_a_window(text: str, windows: set[str]) -> bool:
    """Whether the text has one of `Passages.windows`, as it does if it has one of the passages."""
    sizes = {window.count(" ") + 1 for window in windows}
    return any(
        not windows.isdisjoint(map(" ".join, zip(*(words[n:] for n in range(size)), strict=False)))
        for words in stretches_of(text)
        for size in sizes
    )


def is_telling(words: list[str]) -> bool:
    """Whether these are enough words not to turn up in another text by chance."""
    return len(words) >= 5 or (len(words) == 4 and sum(map(len, words)) >= 20)


class Passages:
    """Each is looked for only where its rarest word stands, which keeps a search linear."""

    def __init__(self, passages: Iterable[list[str]]) -> None:
        self._passages = list(passages)
        uses = Counter(chain.from_iterable(self._passages))
        self._by_rarest: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, words in enumerate(self._passages):
            rarest = min(words, key=uses.__getitem__)
            self._by_rarest[rarest].append((number, words.index(rarest)))

    def windows(self) -> list[str]:
        """A few words of each passage, around its rarest."""
        windows = [""] * len(self._passages)
        for number, offset in chain.from_iterable(self._by_rarest.values()):
            words = self._passages[number]
            start = max(min(offset, len(words) - _WINDOW), 0)
            windows[number] = " ".join(words[start : start + _WINDOW])
        return windows

    def places_in(self, words: list[str]) -> Iterator[tuple[int, int]]:
        """The number of each passage that stands whole among these words, and where it starts."""
        if self._by_rarest.keys().isdisjoint(words):
            return
        for at, word in enumerate(words):
            for number, offset in self._by_rarest.get(word, ()):
                passage, start = self._passages[number], at - offset
                end = start + len(passage)
                fits = start >= 0 and end <= len(words) and words[end - 1] == passage[-1]
                if fits and words[start:end] == passage:
                    yield number, start
