"""`verify`, `push`, `pull`, `signers`, `stamp`, `reveal` and `close`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import PATH, key_option, together
from gitbench.cli.output import emit, emit_json, emit_verification, json_option, note, say
from gitbench.text import count, one_line

if TYPE_CHECKING:
    from gitbench.api.remote import Exchange
    from gitbench.api.view import View

writes = together(key_option, json_option)


def announce(views: Sequence["View"], as_json: bool) -> None:
    """Say what was just committed."""
    if as_json:
        emit_json(views[-1].brief() | {"commits": [view.commit for view in views]})
    else:
        say(*(f"Committed {view.commit[:10]}: {view.summary}" for view in views))


@app.command(epilog=example("gitbench verify", "gitbench verify URL --signer SHA256:..."))
@click.argument("source", default=".", metavar="[PATH|URL]")
@click.option("--signer", metavar="FINGERPRINT", help="The key that must have started the ledger.")
@click.option("--head", metavar="COMMIT", help="A commit that the ledger must contain.")
@click.option("--quick", is_flag=True, help="Check only signatures, chain and authority.")
@click.option(
    "--tsa-root",
    "tsa_roots",
    type=PATH,
    multiple=True,
    envvar="GITBENCH_TSA_ROOT",
    metavar="PEM",
    help="Trust these timestamp roots, not the public ones.",
)
@click.option("--forget", is_flag=True, help="Accept that this source was rolled back or replaced.")
@json_option
def verify(source: str, as_json: bool, tsa_roots: tuple[Path, ...], **options: Any) -> None:
    """Check a ledger, yours or anyone's.

    Exits 4 if it breaks a rule, and 3 if it holds something that this release cannot confirm.
    """
    from gitbench.api.verify import verify

    found = verify(source, tsa_roots=tsa_roots, **options)
    emit_json(found.as_json()) if as_json else emit_verification(found)
    for text in found.notes:
        note(text)
    sys.exit(found.exit_code)


def _tell(done: "Exchange", as_json: bool) -> None:
    if as_json:
        return emit_json(done)
    words = [f"Verified and took in {count(done.received, 'record')}."] * bool(done.received)
    words += ["Joined them with a signed merge."] * done.merged
    words += [f"Pushed {count(done.sent, 'record')}."] * bool(done.sent)
    words += [f"Copied the evidence of {count(done.evidence, 'sealed record')}."] * bool(
        done.evidence
    )
    return say(" ".join(words) or "Nothing new.", f"Head: {done.head}")


exchanges = together(
    click.argument("remote", required=False),
    click.option("--sealed", is_flag=True, help="Copy sealed evidence too. Name a private REMOTE."),
    writes,
)


@app.command(epilog=example("gitbench push", "gitbench push --sealed backup"))
@exchanges
def push(remote: str | None, as_json: bool, **options: Any) -> None:
    """Publish the ledger, with its probes, answers and outputs."""
    from gitbench.api.remote import push

    _tell(push(remote, notify=note, **options), as_json)


@app.command(epilog=example("gitbench pull"))
@exchanges
def pull(remote: str | None, as_json: bool, **options: Any) -> None:
    """Verify a remote's ledger, and take in its records."""
    from gitbench.api.remote import pull

    _tell(pull(remote, notify=note, **options), as_json)


@app.group(epilog=example("gitbench signers add ci.pub --name ci"))
def signers() -> None:
    """List, admit and remove the keys that may write."""


@signers.command("list", epilog=example("gitbench signers list --allowed-signers > allowed"))
@click.option("--allowed-signers", is_flag=True, help="Print git's allowed-signers format.")
@json_option
def list_(allowed_signers: bool, as_json: bool) -> None:
    """List owners, writers and removed keys."""
    from gitbench.api.signers import list_signers

    known = list_signers()
    if as_json:
        emit_json({"signers": known})
    elif allowed_signers:
        # Removed keys stay, so that git still accepts what they signed before.
        emit(f'{s.role} namespaces="git" {s.key}' for s in known)
    else:
        emit(f"{s.role:<8}{s.fingerprint} {one_line(s.name or '')}".rstrip() for s in known)


@signers.command(epilog=example("gitbench signers add ci.pub --name ci"))
@click.argument("public_key", nargs=-1, required=True, metavar="KEY.pub")
@click.option("--name", help="What to call this key.")
@writes
def add(public_key: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Admit a writer, given a .pub file or its line."""
    from gitbench.api.signers import add_signer

    announce([add_signer(" ".join(public_key), **options)], as_json)


@signers.command(epilog=example("gitbench signers remove ci"))
@click.argument("writer", nargs=-1, required=True, metavar="WRITER")
@writes
def remove(writer: tuple[str, ...], key: str | None, as_json: bool) -> None:
    """Remove a writer for good, by name, fingerprint or public key."""
    from gitbench.api.signers import remove_signer

    announce([remove_signer(" ".join(writer), key=key)], as_json)


@app.command(epilog=example("gitbench stamp --tsa http://timestamp.digicert.com"))
@click.option("--tsa", metavar="URL", help="An RFC 3161 authority; default git's gitbench.tsa.")
@writes
def stamp(tsa: str | None, key: str | None, as_json: bool) -> None:
    """Have an authority witness that every record so far exists."""
    from gitbench.api.stamp import stamp

    announce([stamp(tsa, key=key, notify=note)], as_json)


@app.command(epilog=example("gitbench reveal before"))
@click.argument("ref")
@writes
def reveal(ref: str, key: str | None, as_json: bool) -> None:
    """Add a sealed record's evidence to the ledger, for good.

    A registration is revealed with its comparisons, and a comparison with its registration.
    """
    from gitbench.api.reveal import reveal

    announce(reveal(ref, key=key), as_json)


@app.command(epilog=example("gitbench close before"))
@click.argument("ref")
@writes
def close(ref: str, key: str | None, as_json: bool) -> None:
    """Release a registration's probes, so that they may change."""
    from gitbench.api.close import close

    announce([close(ref, key=key)], as_json)
