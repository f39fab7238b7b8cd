"""HTML in which every string is text, unless it was built here."""

import json
from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from gitbench.text import inert


class Html(str):
    """Finished markup. Any string operation gives back a plain string, which is text again."""

    __slots__ = ()


Content: TypeAlias = "str | Iterable[Content] | None"

_VOID = frozenset(("input", "link", "meta"))


def join(content: Content) -> Html:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        return Html(escape(inert(content), quote=False))
    return Html("".join(map(join, content or ())))


def el(tag: str, *content: Content, **attributes: str | int | None) -> Html:
    """One element. `tag` may end in `.classes`, and `aria_label` is `aria-label`."""
    tag, *classes = tag.split(".")
    start = f'<{tag} class="{" ".join(classes)}"' if classes else f"<{tag}"
    for name, value in attributes.items():
        if value is not None:
            start += f' {name.replace("_", "-")}="{escape(inert(str(value)))}"'
    return Html(f"{start}>" if tag in _VOID else f"{start}>{join(content)}</{tag}>")


def data(value: object) -> Html:
    """JSON for the page's script. With no `<` in it, nothing can end the element early."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return el("script", Html(text), type="application/json")
