"""The APIs that HttpRunner speaks. Each is one file, and one line here."""

from gitbench.providers.protocols.anthropic import AnthropicMessages
from gitbench.providers.protocols.base import Protocol
from gitbench.providers.protocols.chat import ChatCompletions
from gitbench.providers.protocols.responses import Responses

PROTOCOLS: dict[str, Protocol] = {
    "chat": ChatCompletions(),
    "responses": Responses(),
    "anthropic": AnthropicMessages(),
}
