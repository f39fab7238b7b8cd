"""`capture`: pass an application's calls on to its provider, and write them down."""

import threading
from pathlib import Path
from typing import Self

from gitbench.capture.recorder import Recorder
from gitbench.capture.server import POLL_SECONDS, PassThrough
from gitbench.capture.upstream import Upstream
from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.notes import Notify
from gitbench.providers.endpoint import parse_url

_OWN_HOSTS = ("127.0.0.1", "localhost", "0.0.0.0")


class Capture:
    """Serves on 127.0.0.1 for as long as its `with` block lasts. Port 0 takes a free one."""

    def __init__(
        self, url: str, out: StrPath, *, port: int = 0, notify: Notify = lambda note: None
    ) -> None:
        server = parse_url(url)
        if server is None:  # The URL is not repeated: it may hold a password.
            raise UsageError(
                "The URL is not a valid http or https URL. Give the base URL that the "
                "application uses now, such as https://api.openai.com/v1."
            )
        if server.host in _OWN_HOSTS and server.port == port:
            raise UsageError("--url names capture's own port. Give --port another number.")
        self._upstream = Upstream(server)
        try:
            self._server = PassThrough(port, self._upstream)
        except (OSError, OverflowError) as error:
            reason = getattr(error, "strerror", error)
            raise UsageError(f"Cannot listen on port {port}: {reason}. Try another.") from error
        try:
            self._recorder = self._server.recorder = Recorder(Path(out), notify)
        except UsageError:
            self._server.server_close()
            raise
        self.port = self._server.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}{self._upstream.version_path}"
        """The base URL to give the application."""
        self.upstream = server.origin

    @property
    def recorded(self) -> int:
        return self._recorder.recorded

    @property
    def missed(self) -> dict[str, int]:
        """How many calls to a model were passed on but not recorded, for each reason."""
        return dict(self._recorder.missed)

    def __enter__(self) -> Self:
        self._recorder.start()
        serve = self._server.serve_forever
        threading.Thread(target=serve, args=(POLL_SECONDS,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.shutdown()
        self._server.server_close()
        self._server.cut_connections()
        self._upstream.close()
        self._recorder.close()
