"""What tells one runner from another, in a later process and on another machine."""

import hashlib
import os
from collections.abc import Callable, Mapping
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from gitbench.errors import UsageError
from gitbench.providers.secrets import names_a_secret, publishable

_DEPTH = 8


def digest(*parts: object) -> str:
    """SHA-256 of values whose repr is stable."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def slow_hash(text: str, salt: str) -> str:
    """A hash for the record. It is slow because `text` may hold a secret that nothing marks."""
    return hashlib.scrypt(text.encode(), salt=salt.encode(), n=2**14, r=8, p=1, dklen=16).hex()


def qualified_name(target: object) -> str:
    while isinstance(target, partial):
        target = target.func
    named: Any = target if hasattr(target, "__qualname__") else type(target)
    return f"{getattr(named, '__module__', None) or 'builtins'}.{named.__qualname__}"


def given_identity(target: object) -> str | None:
    """What an object, or the object that a method belongs to, says through `identity()`."""
    owner = target.__self__ if isinstance(target, MethodType) else target
    identity = None if isinstance(owner, type) else getattr(owner, "identity", None)
    given = identity() if callable(identity) else None
    return None if given is None else str(given)


def judge_traits(target: object, inside: tuple[int, ...] = (), *, code: bool = False) -> object:
    """What a Python judge is known by: `identity()`, or else its name.

    A lambda, closure or partial shares its name with others, so its source and the values that it
    was made with count too. Secrets and folders do not, as they differ on a teammate's machine.
    With `code`, so does the user's own code that any function or object among them runs.
    """
    if target is None or isinstance(target, int | float | bytes):
        return repr(target)
    if isinstance(target, str | os.PathLike):
        return publishable(os.fspath(target))
    if id(target) in inside or len(inside) > _DEPTH:
        return "..."
    traits = partial(judge_traits, inside=(*inside, id(target)), code=code)
    if isinstance(target, Mapping):
        kept = (item for item in target.items() if not _is_secret(*item))
        return sorted(ascii(traits(item)) for item in kept)
    if isinstance(target, list | tuple):
        return [traits(item) for item in target]
    if isinstance(target, set | frozenset):
        return sorted(ascii(traits(item)) for item in target)
    if isinstance(target, partial):
        return traits(target.func), traits(target.args), traits(target.keywords)
    if (given := given_identity(target)) is not None:
        return given
    if not code:
        return _name_or_source(target, traits)
    from gitbench.providers.own_code import own_code

    return _name_or_source(target, traits), own_code(target)


def _name_or_source(target: object, traits: Callable[[object], object]) -> object:
    if isinstance(target, FunctionType) and "<" in target.__qualname__:
        from gitbench.providers.function_source import source_and_values

        source, values = source_and_values(target)
        if source is None and target.__name__ == "<lambda>":
            raise UsageError(
                "The judge is or holds a lambda whose source cannot be read, so a comparison "
                "could not tell it from another. Name it: define it with `def`, or as a Runner "
                "whose identity() returns a name."
            )
        return source, traits(values)
    return qualified_name(target)


def _is_secret(name: object, value: object) -> bool:
    return isinstance(value, str) and names_a_secret(str(name))
