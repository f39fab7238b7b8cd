"""A model's settings, and which of them differ between two runs."""

from typing import Any

from pydantic import Field

from gitbench.format.model import Model
from gitbench.format.run_info import CAP_NAMES, RunnerInfo


class Change(Model):
    """One setting on both sides of a comparison. Null where it was not given."""

    before: Any = Field(description="The baseline's value. Null if it was not set.")
    after: Any = Field(description="This run's value. Null if it is not set.")


def setting_name(given: str) -> str:
    """As a user may spell it: `--max-tokens` is `max_tokens`."""
    name = given.lstrip("-").replace("-", "_")
    return "max_tokens" if name in CAP_NAMES else name


def settings_of(runner: RunnerInfo) -> dict[str, Any]:
    """What the model was run with. A system prompt is known only by its hash."""
    settings = {setting_name(name): value for name, value in runner.parameters.items()}
    if runner.system_prompt_sha256:
        settings["system"] = f"sha256:{runner.system_prompt_sha256[:16]}"
    return settings


def changed_settings(before: RunnerInfo, after: RunnerInfo) -> dict[str, Change]:
    if "recorded" in (before.kind, after.kind):  # A file's settings are not known.
        return {}
    old, new = settings_of(before), settings_of(after)
    return {
        name: Change(before=old.get(name), after=new.get(name))
        for name in sorted(old | new)
        if old.get(name) != new.get(name)
    }
