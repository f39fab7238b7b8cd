"""The ledgers that this user has verified, remembered as ssh remembers hosts (rule 7)."""

from pathlib import Path

from gitbench.errors import UsageError
from gitbench.format.codec import sha256
from gitbench.ledger.home import home, staged
from gitbench.ledger.store import Store


def _file(source: str) -> Path:
    return home() / "known_ledgers" / sha256(source.encode(errors="replace"))[:32]


def recall(source: str) -> tuple[str, str] | None:
    """The genesis and head last verified at this source."""
    file = _file(source)
    try:
        genesis, head, *_ = file.read_text(encoding="utf-8").split()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {file}. Use --forget to start afresh.") from error
    return genesis, head


def source_of(store: Store) -> str:
    return str(store.common_dir.resolve())


def forget(source: str) -> None:
    _file(source).unlink(missing_ok=True)


def remember(source: str, genesis: str, head: str) -> None:
    file = _file(source)
    with staged(file, f"{genesis} {head} {source}\n".encode(errors="replace")) as written:
        written.replace(file)
