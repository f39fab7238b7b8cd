"""Measure a model before and after a change, and sign the verdict into git."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gitbench.version import __version__ as __version__

if TYPE_CHECKING:
    from gitbench.api.benchmark import benchmark as benchmark
    from gitbench.api.candidates import compare_models as compare_models
    from gitbench.api.close import close as close
    from gitbench.api.compare import compare as compare
    from gitbench.api.diff import diff as diff
    from gitbench.api.init import init as init
    from gitbench.api.log import log as log
    from gitbench.api.owners import add_owner as add_owner
    from gitbench.api.owners import list_owners as list_owners
    from gitbench.api.owners import remove_owner as remove_owner
    from gitbench.api.predict import predict as predict
    from gitbench.api.register import register as register
    from gitbench.api.remote import pull as pull
    from gitbench.api.remote import push as push
    from gitbench.api.reveal import reveal as reveal
    from gitbench.api.show import show as show
    from gitbench.api.signers import add_signer as add_signer
    from gitbench.api.signers import list_signers as list_signers
    from gitbench.api.signers import remove_signer as remove_signer
    from gitbench.api.stamp import stamp as stamp
    from gitbench.api.status import status as status
    from gitbench.api.telemetry import export as export
    from gitbench.api.telemetry import telemetry as telemetry
    from gitbench.api.try_probes import try_probes as try_probes
    from gitbench.api.verify import verify as verify
    from gitbench.errors import GitbenchError as GitbenchError
    from gitbench.format.probe import Probe as Probe
    from gitbench.format.reply import Reply as Reply
    from gitbench.importers.probe_file import load_probes as load_probes
    from gitbench.persona.load import PersonaSource as PersonaSource
    from gitbench.providers.command import CmdRunner as CmdRunner
    from gitbench.providers.http import HttpRunner as HttpRunner
    from gitbench.providers.runner import CallableRunner as CallableRunner
    from gitbench.providers.runner import Runner as Runner
    from gitbench.scorers import score as score
    from gitbench.verdict import paired_verdict as paired_verdict

# Each name is imported on first use, so that `--help` and the hook start quickly.
_HOMES = {
    "CallableRunner": "providers.runner",
    "CmdRunner": "providers.command",
    "GitbenchError": "errors",
    "HttpRunner": "providers.http",
    "PersonaSource": "persona.load",
    "Probe": "format.probe",
    "Reply": "format.reply",
    "Runner": "providers.runner",
    "add_owner": "api.owners",
    "add_signer": "api.signers",
    "benchmark": "api.benchmark",
    "close": "api.close",
    "compare": "api.compare",
    "compare_models": "api.candidates",
    "diff": "api.diff",
    "export": "api.telemetry",
    "init": "api.init",
    "list_owners": "api.owners",
    "list_signers": "api.signers",
    "load_probes": "importers.probe_file",
    "log": "api.log",
    "paired_verdict": "verdict",
    "predict": "api.predict",
    "pull": "api.remote",
    "push": "api.remote",
    "register": "api.register",
    "remove_owner": "api.owners",
    "remove_signer": "api.signers",
    "reveal": "api.reveal",
    "score": "scorers",
    "show": "api.show",
    "stamp": "api.stamp",
    "status": "api.status",
    "telemetry": "api.telemetry",
    "try_probes": "api.try_probes",
    "verify": "api.verify",
}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'gitbench' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"gitbench.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
