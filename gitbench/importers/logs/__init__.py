"""Other tools' logs. A format is one module, and a line in `FORMATS`."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from gitbench.errors import UsageError
from gitbench.importers.logs.document import Document
from gitbench.importers.logs.log import BadLog, Log
from gitbench.text import one_line

FORMATS = {
    "inspect_ai": "Inspect (.eval or .json)",
    "promptfoo": "promptfoo (`-o FILE.json`)",
    "lm_eval": "lm-eval (results_*.json or samples_*.jsonl, with --log_samples)",
}
"""Each module has `read(document) -> list[Log] | None`, and gives None for another's file."""


@contextmanager
def faults_of(path: Path) -> Iterator[None]:
    """Turn what is wrong with this file into an error that names it."""
    try:
        yield
    except BadLog as fault:
        raise UsageError(f"{path}: {one_line(str(fault), 1000)}.") from None
    except RecursionError:
        raise UsageError(f"{path}: it is nested too deeply for any tool's log.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def find_logs(document: Document) -> list[Log] | None:
    """A log for each model in the file. None if no known tool wrote it."""
    with faults_of(document.path):
        if document.path.is_dir():
            raise BadLog("it is a folder. Name the log inside it")
        document.path.stat()
        for name in FORMATS:
            logs: list[Log] | None = import_module(f"{__name__}.{name}").read(document)
            if logs is not None:
                return logs
    return None


def read_logs(path: Path) -> list[Log]:
    """Raises UsageError unless the file is a log."""
    document = Document(path)
    if logs := find_logs(document):
        return logs
    with faults_of(path):
        raise document.fault or BadLog(
            f"it is no log of {', '.join(FORMATS.values())}. For plain outputs, use "
            "`gitbench register --from` and `gitbench compare --from`"
        )
