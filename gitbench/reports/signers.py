"""A signer, in words."""

from gitbench.api.signers import SignerInfo
from gitbench.text import one_line


def signer_name(name: str | None, author: str | None) -> str:
    """A name that no owner gave is marked as the key's own claim."""
    if name:
        return one_line(name)
    return f'"{one_line(author)}" (self-named)' if author else ""


def signer_line(signer: SignerInfo) -> str:
    name = signer_name(signer.name, signer.author)
    return f"{signer.role:<8}{signer.fingerprint} {name}".rstrip()
