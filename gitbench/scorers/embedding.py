"""The sentence-transformers embedder, in which the whole of a long text counts."""

import hashlib
import threading
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

from gitbench.errors import UsageError
from gitbench.scorers.protocols import Embedder
from gitbench.text import one_line

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_FILES = (
    "modules.json",
    "1_Pooling/config.json",
    "config.json",
    "config_sentence_transformers.json",
    "model.safetensors",
    "sentence_bert_config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
)


def load_embedder(folder: str | None = None) -> Embedder:
    """The pinned model, downloaded only if it is not cached, or the model saved in `folder`.

    Raises UsageError if the extra or the model is missing.
    """
    if folder is not None and not Path(folder).is_dir():
        raise UsageError(f"{folder}: no such folder. Name a saved sentence-transformers model.")
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise UsageError(
            "Similarity needs sentence-transformers. "
            'In the gitbench source folder, run: pip install ".[drift]"'
        ) from None
    import_module("transformers.utils.logging").disable_progress_bar()
    # The libraries underneath raise many unrelated types for a missing or damaged model.
    try:
        if folder is not None:
            model = SentenceTransformer(folder, device="cpu", local_files_only=True)
            return _Windows(model, _folder_name(Path(folder).resolve()))
        # Loading by name contacts the hub even with local_files_only, so load the cached folder.
        model = SentenceTransformer(_pinned_folder(), device="cpu", local_files_only=True)
    except Exception as error:
        raise UsageError(
            f"The embedding model {folder or MODEL} cannot be loaded: {one_line(str(error))} "
            "Go online once to download the default, or name a folder that holds a saved model."
        ) from error
    return _Windows(model, f"{MODEL}@{REVISION}")


def _pinned_folder() -> str:
    hub = import_module("huggingface_hub")
    files = [hub.try_to_load_from_cache(MODEL, name, revision=REVISION) for name in _FILES]
    if not all(isinstance(file, str) for file in files):
        files = [hub.hf_hub_download(MODEL, name, revision=REVISION) for name in _FILES]
    return str(Path(files[0]).parent)


def _folder_name(folder: Path) -> str:
    hasher = hashlib.sha256()
    for name in sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*")):
        if (folder / name).is_file() and "/." not in f"/{name}":
            with (folder / name).open("rb") as stream:
                hasher.update(
                    name.encode() + b"\0" + hashlib.file_digest(stream, "sha256").digest()
                )
    return f"{folder.name}@sha256:{hasher.hexdigest()[:16]}"


class _Windows:
    """The model drops what follows its first window, so every window is embedded and averaged."""

    def __init__(self, model: Any, name: str) -> None:
        self.name = name
        self._model = model
        self._lock = threading.Lock()  # A tokenizer cannot be used by two threads at once.
        self._remembered = lru_cache(maxsize=8)(self._mean)

    def embed(self, text: str) -> Sequence[float]:
        with self._lock:
            return self._remembered(text.encode(errors="replace").decode())

    def _mean(self, text: str) -> Sequence[float]:
        tokens = self._model.tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )["offset_mapping"] or [(0, len(text))]
        # Room for the special tokens, and for a word cut at the edge to split differently.
        size = max(self._model.max_seq_length - 8, 1)
        windows = [tokens[start : start + size] for start in range(0, len(tokens), size)]
        vectors = self._model.encode(
            [text[window[0][0] : window[-1][1]] for window in windows],
            normalize_embeddings=True,
            show_progress_bar=False,
        )
        total: Any = sum(
            vector * len(window) for vector, window in zip(vectors, windows, strict=True)
        )
        return tuple(float(part) / len(tokens) for part in total)
