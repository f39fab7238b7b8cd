"""`push`, `pull` and `close`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import key_option, together
from gitbench.cli.output import emit_json, json_option, note, say
from gitbench.text import count

if TYPE_CHECKING:
    from gitbench.api.remote import Exchange
    from gitbench.api.view import View

writes = together(key_option, json_option)


def announce(views: Sequence["View"], as_json: bool, **more: object) -> None:
    """Say what was just committed."""
    if as_json:
        emit_json(views[-1].brief() | {"commits": [view.commit for view in views]} | more)
    else:
        say(*(f"Committed {view.commit[:10]}: {view.summary}" for view in views))


def _tell(done: "Exchange", as_json: bool) -> None:
    if as_json:
        return emit_json(done)
    words = []
    if done.received:
        words.append(f"Took in {count(done.received, 'record')}, and checked who signed.")
    if done.merged:
        words.append("Joined them with a signed merge.")
    if done.sent:
        words.append(f"Pushed {count(done.sent, 'record')}.")
    if done.evidence:
        words.append(f"Copied the evidence of {count(done.evidence, 'sealed record')}.")
    return say(" ".join(words) or "Nothing new.", f"Head: {done.head}")


exchanges = together(
    click.argument("remote", required=False),
    click.option("--sealed", is_flag=True, help="Copy sealed evidence too. Name a private REMOTE."),
    writes,
)


@app.command(epilog=example("gitbench push", "gitbench push --sealed backup"))
@exchanges
@click.option("--anyway", is_flag=True, help="Even if an open record holds sealed probes.")
def push(remote: str | None, as_json: bool, **options: Any) -> None:
    """Publish the ledger, with its probes, answers and outputs."""
    from gitbench.api.remote import push

    _tell(push(remote, notify=note, **options), as_json)


@app.command(epilog=example("gitbench pull"))
@exchanges
@click.option("--drop-unpushed", is_flag=True, help="Drop the records that REMOTE lacks.")
def pull(remote: str | None, as_json: bool, **options: Any) -> None:
    """Verify a remote's ledger, and take in its records."""
    from gitbench.api.remote import pull

    _tell(pull(remote, notify=note, **options), as_json)


@app.command(epilog=example("gitbench close before"))
@click.argument("ref")
@writes
def close(ref: str, key: str | None, as_json: bool) -> None:
    """Release a registration's probes, so that they may change."""
    from gitbench.api.close import close

    announce([close(ref, key=key)], as_json)
