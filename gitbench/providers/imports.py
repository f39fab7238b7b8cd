"""The user's own files that a script loads: Python's imports, and the scripts that others name.

They are found by pattern, since the script may be for a newer Python than ours.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gitbench.providers.script_search import imported_files, is_installed, module_files

_OF_NODE = (".js", ".mjs", ".cjs", ".ts", ".mts")
_SCRIPTS = (".py", ".sh", ".bash", ".rb", ".pl", *_OF_NODE)
_COMMENT = re.compile(r"^[ \t]*(?:#|//).*", re.MULTILINE)
_IMPORT = re.compile(
    r"""(?:^|[;:"'])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^)]*\)|[\w.,* \t]+)""",
    re.MULTILINE,
)
_IMPORT_BY_NAME = re.compile(r"""(?:import_module|__import__)\(\s*["']([\w.]+)["']""")
_MODULE_TO_RUN = re.compile(r"\s-[A-Za-z]*m[ \t]+(\w[\w.]*)")
_VARIABLE = re.compile(r"\$\{?\w+\}?")
_PATH = re.compile(r"[\w./-]+")


def files_loaded_by(script: Path, text: str, folders: Sequence[Path]) -> Iterator[Path]:
    """A prompt or a data file loads nothing."""
    if script.suffix not in ("", *_SCRIPTS):
        return
    own_folder = script.resolve().parent
    text, nearby = _COMMENT.sub("", text).replace("\\\n", " "), [own_folder, *folders]
    for module in _imported_modules(text):
        name = module.lstrip(".")
        if dots := len(module) - len(name):
            package = own_folder.joinpath(*[".."] * (dots - 1)).resolve()
            yield from imported_files([package.name, *name.split(".")], [package.parent])
        else:
            yield from imported_files(name.split("."), nearby)
            if os.path.isfile(own_folder / "__init__.py"):  # Python may not search its folder.
                yield from imported_files(name.split("."), folders)
    if script.suffix != ".py":
        for module in _MODULE_TO_RUN.findall(text):
            yield from module_files(module, nearby)
        for word in dict.fromkeys(_PATH.findall(_VARIABLE.sub("", text))):
            yield from _named_script(word, nearby)


def _imported_modules(text: str) -> Iterator[str]:
    """`from a import b` gives `a.b`, which may be a module too."""
    for package, names in _IMPORT.findall(text):
        start = f"{package}." if package.strip(".") else package
        for item in re.sub(r"#.*|[()]", "", names).split(","):
            if words := item.split():
                yield start + words[0]
    yield from _IMPORT_BY_NAME.findall(text)


def _named_script(word: str, folders: Sequence[Path]) -> list[Path]:
    """A leading slash may be what is left of `$DIR/`, and Node leaves a suffix out."""
    names = []
    if word.endswith(_SCRIPTS):
        names = [word.lstrip("/"), word]
    if word.startswith(("./", "../")):
        stem = word.removesuffix(".js")
        names += [stem + inner + suffix for inner in ("", "/index") for suffix in _OF_NODE]
    found = (folder / name for folder in folders for name in names)
    return [file for file in found if os.path.isfile(file) and not is_installed(file)][:1]
