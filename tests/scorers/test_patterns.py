"""A pattern is compiled on first use, so a faulty one could wait for a rare reply."""

import importlib
import pkgutil

import gitbench.importers
import gitbench.scorers
from gitbench.scorers.reading.patterns import pattern


def test_every_pattern_compiles():
    lazy = type(pattern(""))
    found = [
        value
        for package in (gitbench.scorers, gitbench.importers)
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        for value in vars(importlib.import_module(module.name)).values()
        if isinstance(value, lazy)
    ]
    assert len(found) > 100
    assert all(each.pattern for each in found)
