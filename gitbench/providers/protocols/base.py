"""What a protocol defines. The defaults are OpenAI's."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from gitbench.format.chat import Message, Tool
from gitbench.format.reply import Reply
from gitbench.providers.endpoint import Endpoint

Json = dict[str, Any]

NO_PARAMETERS: Json = {"type": "object", "properties": {}}
_AZURE_HOST = r"\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$"


class Protocol(ABC):
    route: str
    answer_name: str
    """What it calls a successful response."""
    own_fields: tuple[str, ...]
    """Fields of a request that no parameter may set."""
    lacks: tuple[str, ...] = ()
    """Settings that it has no field for."""
    headers: ClassVar[dict[str, str]] = {}

    def path(self, base: str) -> str:
        return base.removesuffix(self.route) + self.route

    def key_header(self, server: Endpoint, key: str) -> dict[str, str]:
        is_token = key.startswith("eyJ") and key.count(".") == 2  # Microsoft Entra's, not a key.
        if is_azure(server) and not is_token:
            return {"api-key": key}
        return {"authorization": f"Bearer {key}"}

    @abstractmethod
    def cap_name(self, server: Endpoint) -> str:
        """The field that limits a reply's tokens."""

    @abstractmethod
    def request(self, messages: Sequence[Message]) -> Json:
        """The fields for a conversation, and any default that a parameter may replace."""

    @abstractmethod
    def tool(self, tool: Tool) -> Json:
        """One entry of the request's `tools`."""

    @abstractmethod
    def reply(self, body: Any) -> Reply | None:
        """What a response says, or None if it is not this protocol's. Its ending is not judged."""


def is_azure(server: Endpoint) -> bool:
    return re.search(_AZURE_HOST, server.host) is not None
