"""Whether this process is a CI job, whose output is a log and whose clone is thrown away."""

import os

_VARIABLES = ("CI", "GITHUB_ACTIONS", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION")


def in_ci() -> bool:
    return any(os.environ.get(name, "").lower() not in ("", "0", "false") for name in _VARIABLES)
