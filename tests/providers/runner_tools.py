"""What the runners' tests share."""

import time
from contextlib import closing

from gitbench.errors import CallError
from gitbench.run.executor import run_all
from gitbench.run.retry import Caller

KEY = "sk-test-0123456789abcdef"


def user(prompt):
    return [{"role": "user", "content": prompt}]


def ask(runner, prompt="hi", **options):
    with Caller(runner, 1, **options) as caller:
        return caller.ask(user(prompt))


def ask_all(runner, prompts, jobs=1, **options):
    """Each prompt's reply text or CallError, in the prompts' order."""
    with Caller(runner, jobs, **options) as caller:

        def work(task):
            try:
                return task[0], caller.ask(user(str(task[1]))).text
            except CallError as error:
                return task[0], error

        with closing(run_all(enumerate(prompts), work, jobs, caller.cancel)) as results:
            return [outcome for _, outcome in sorted(results)]


def failures(outcomes):
    return [n for n, outcome in enumerate(outcomes) if isinstance(outcome, CallError)]


def eventually(condition):
    give_up = time.monotonic() + 10
    while not condition() and time.monotonic() < give_up:
        time.sleep(0.005)
    return condition()
