"""Text with `{column}` or `{{column}}` in it. Nothing in it is run."""

import re
import shlex
from collections.abc import Callable, Sequence

# Braces around anything else, such as an example of JSON, are text.
_NAME = r"""\w[^{}"':|\n\\]{0,100}?|#|[#$%] [\w ]{0,100}\w"""
_FIELD = re.compile(rf"\{{\{{ *({_NAME}) *\}}\}}|\{{({_NAME})\}}")


class Template:
    def __init__(self, text: str) -> None:
        self.text = text
        self.names = list(dict.fromkeys(a or b for a, b in _FIELD.findall(text)))

    @classmethod
    def from_option(cls, text: str) -> "Template":
        r"""A shell leaves `\n` as two characters. `\\n` keeps them."""
        return cls(re.sub(r"\\([n\\])", lambda found: found[1].replace("n", "\n"), text))

    def fill(self, text_of: Callable[[str], str | None]) -> str:
        """A field stays as it is where `text_of` gives None."""

        def filled(field: re.Match[str]) -> str:
            text = text_of(field[1] or field[2])
            return field[0] if text is None else text

        return _FIELD.sub(filled, self.text).strip()


def template_option(
    columns: Sequence[str], then: str = "", with_names: Sequence[str] = (), first: str = ""
) -> str:
    """The option that puts these columns in the prompt, ready for a shell."""
    parts = [f"{name}: {_field(name)}" if name in with_names else _field(name) for name in columns]
    text = r"\n\n".join(part for part in (first, *parts, then) if part)
    return "--prompt-template " + shlex.quote(text)


def _field(name: str) -> str:
    """A column is found without its punctuation, some of which a field cannot hold."""
    fits = re.fullmatch(_NAME, name)
    return "{" + (name if fits else " ".join(re.findall(r"\w+", name))) + "}"
