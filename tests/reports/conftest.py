from types import SimpleNamespace

import pytest

from tests.reports.page_ledgers import Shootout
from tests.reports.report_ledgers import HOSTILE, HOSTILE_NAME, Book, compared, hostile_probes
from tests.support import sums


def _built(tmp_path_factory, build):
    """Session fixtures are made before the `home` fixture puts the user's own out of reach."""
    folder = tmp_path_factory.mktemp("reported")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GITBENCH_HOME", str(folder / "home"))
        return build(folder / "ledger")


def _comparison(*args, **plan):
    return lambda path: SimpleNamespace(path=path, view=compared(path, *args, **plan))


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    return _built(tmp_path_factory, Book)


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """Markup and escapes in every place that takes text."""
    build = _comparison(hostile_probes(), HOSTILE, HOSTILE_NAME, hypothesis=HOSTILE)
    return _built(tmp_path_factory, build)


@pytest.fixture(scope="session")
def wordy(tmp_path_factory):
    """Long, wide names, and long replies that grow when they are escaped."""
    probes = sums(25, tags=["漢" * 90])
    reply = "start " + "`" * 400 + "\x01" * 5000 + "漢" * 5000 + " end"
    return _built(tmp_path_factory, _comparison(probes, reply, "長" * 200))


@pytest.fixture(scope="session")
def shootout(tmp_path_factory):
    return _built(tmp_path_factory, Shootout)
