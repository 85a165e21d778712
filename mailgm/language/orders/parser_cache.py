"""Compiling a grammar with Lark, which is slow enough that the result is kept for the next process.

Lark keeps it as a pickle, and loading a pickle runs whatever code it names. So it is kept only in the user's own cache
folder, never in Lark's default, which is the shared folder of temporary files.
"""

import hashlib
import os
import stat
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import lark
from lark import Lark


def compile_grammar(text: str, **options: Any) -> Lark:
    """Make Lark's parser for a grammar. If the cache can't be used, the grammar is compiled afresh."""
    with suppress(OSError, RuntimeError):
        path = _private_folder() / _file_name(text)
        if path.is_file():
            return Lark(text, cache=str(path), **options)
        # Lark writes its file in place, where two processes that start together could mix their bytes.
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as folder:
            draft = Path(folder, path.name)
            parser = Lark(text, cache=str(draft), **options)
            draft.replace(path)
        return parser
    return Lark(text, **options)


def _private_folder() -> Path:
    """Find or make the folder. Raises OSError if it isn't ours alone, and RuntimeError if the user has no home."""
    cache_home = Path(os.environ.get("XDG_CACHE_HOME", ""))
    if not cache_home.is_absolute():
        cache_home = Path.home() / ".cache"
    folder = cache_home / "mailgm" / "grammars"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform != "win32":
        status = folder.stat()
        if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
            raise PermissionError(f"others can write to {folder}")
    return folder


def _file_name(text: str) -> str:
    made_from = f"{lark.__version__} {sys.version_info[:2]} {text}"
    digest = hashlib.sha256(made_from.encode()).hexdigest()
    return f"{digest[:32]}.pickle"
