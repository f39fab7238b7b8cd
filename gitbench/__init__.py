"""Measure a model before and after a change, and sign the verdict into git."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gitbench.version import __version__ as __version__

if TYPE_CHECKING:
    from gitbench.analysis import paired_verdict as paired_verdict
    from gitbench.errors import GitbenchError as GitbenchError
    from gitbench.probes.load import load_probes as load_probes
    from gitbench.probes.probe import Probe as Probe
    from gitbench.runners.base import CallableRunner as CallableRunner
    from gitbench.runners.base import Reply as Reply
    from gitbench.runners.base import Runner as Runner
    from gitbench.runners.command import CmdRunner as CmdRunner
    from gitbench.runners.http import HttpRunner as HttpRunner
    from gitbench.scoring import score as score
    from gitbench.workflows.benchmarking import benchmark as benchmark
    from gitbench.workflows.benchmarking import predict as predict
    from gitbench.workflows.comparing import compare as compare
    from gitbench.workflows.notices import add_signer as add_signer
    from gitbench.workflows.notices import close as close
    from gitbench.workflows.notices import list_signers as list_signers
    from gitbench.workflows.notices import remove_signer as remove_signer
    from gitbench.workflows.notices import reveal as reveal
    from gitbench.workflows.persona import PersonaSource as PersonaSource
    from gitbench.workflows.reading import log as log
    from gitbench.workflows.reading import show as show
    from gitbench.workflows.registering import register as register
    from gitbench.workflows.sharing import pull as pull
    from gitbench.workflows.sharing import push as push
    from gitbench.workflows.stamping import stamp as stamp
    from gitbench.workflows.starting import init as init
    from gitbench.workflows.status import status as status
    from gitbench.workflows.telemetry import export as export
    from gitbench.workflows.telemetry import telemetry as telemetry
    from gitbench.workflows.verifying import verify as verify

# Each name is imported on first use, so that `--help` and the hook start quickly.
_MODULES = {
    "analysis": "paired_verdict",
    "errors": "GitbenchError",
    "probes.load": "load_probes",
    "probes.probe": "Probe",
    "runners.base": "CallableRunner Reply Runner",
    "runners.command": "CmdRunner",
    "runners.http": "HttpRunner",
    "scoring": "score",
    "workflows.benchmarking": "benchmark predict",
    "workflows.comparing": "compare",
    "workflows.notices": "add_signer close list_signers remove_signer reveal",
    "workflows.persona": "PersonaSource",
    "workflows.reading": "log show",
    "workflows.registering": "register",
    "workflows.sharing": "pull push",
    "workflows.stamping": "stamp",
    "workflows.starting": "init",
    "workflows.status": "status",
    "workflows.telemetry": "export telemetry",
    "workflows.verifying": "verify",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'gitbench' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"gitbench.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
