"""A constitution from a command, such as `tur wake`."""

import re
from typing import NamedTuple

from gitbench.errors import UsageError
from gitbench.notes import SealedText

# Tur wraps its output to the terminal's width, so any space in its banner may be a line break,
# and a word that is longer than a line is broken too.
_BANNER = (
    r"---\s+SYSTEM\s+WAKE:\s+(?P<name>.{1,300}?)\s+\(v(?P<version>[^()]{1,100})\)\s+---\s*"
    r"(?:Active\s+Persona:\s+(?P<id>[^()]{1,300}?)\s+\(.{0,300}?\)[ \t]*\n)?"
    r"(?:\s*(?:Session\s+ID|Auto-started\s+new\s+session):\s+\S+)*"
)
_READY = r"(.*)---\s+SYSTEM\s+READY\s+---"


class Woken(NamedTuple):
    constitution: str
    identity: dict[str, str]
    """The `id`, `name` and `version` in Tur's banner, if there was one."""


def wake(command: str) -> Woken:
    """Run the command once: each call of `tur wake` changes Tur's state."""
    from gitbench.providers.command import CmdRunner
    from gitbench.providers.faults import Fault
    from gitbench.providers.secrets import Masker, secrets_in

    try:
        output = CmdRunner(command).run("")  # Not through a Caller, which might run it twice.
    except Fault as fault:
        failed = f"--wake-cmd failed: {fault}. Run it yourself to see why."
        detail = Masker(secrets_in(command))(fault.detail)  # It may also be the constitution.
        raise UsageError(SealedText.of(f"{failed}\n{detail}".strip(), failed)) from None
    output = re.sub(r"\x1b\[[0-9;]*m|\r", "", output)
    banner = re.search(_BANNER, output, re.DOTALL)
    if banner is None:
        return Woken(output.strip(), {})
    ready = re.match(_READY, output[banner.end() :], re.DOTALL)
    if ready is None:
        raise UsageError("--wake-cmd stopped before `--- SYSTEM READY ---`. Run it to see why.")
    identity = {
        key: (" " if key == "name" else "").join(value.split())
        for key, value in banner.groupdict().items()
        if value
    }
    return Woken(ready[1].strip(), identity)
