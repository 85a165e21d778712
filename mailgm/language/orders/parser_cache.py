"""Compiling a grammar with Lark, which is slow enough that the result is kept for the next process.

Lark keeps it as a pickle, and loading a pickle runs whatever code it names. So it is kept only in the user's own cache
folder, never in Lark's default, which is the shared folder of temporary files.
"""

import fcntl
import hashlib
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import lark
from lark import Lark


def compile_grammar(text: str, **options: Any) -> Lark:
    """Make Lark's parser for a grammar. If the cache can't be used, the grammar is compiled afresh."""
    with suppress(OSError, RuntimeError):
        path = _private_folder() / _file_name(text)
        # Lark writes the file in place, so without the lock two processes that start together could mix their bytes.
        with path.open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            return Lark(text, cache=str(path), **options)
    return Lark(text, **options)


def _private_folder() -> Path:
    """Find or make the folder. Raises OSError if it isn't ours alone, and RuntimeError if the user has no home."""
    cache_home = Path(os.environ.get("XDG_CACHE_HOME", ""))
    if not cache_home.is_absolute():
        cache_home = Path.home() / ".cache"
    folder = cache_home / "mailgm" / "grammars"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise PermissionError(f"others can write to {folder}")
    return folder


def _file_name(text: str) -> str:
    made_from = f"{lark.__version__} {sys.version_info[:2]} {text}"
    digest = hashlib.sha256(made_from.encode()).hexdigest()
    return f"{digest[:32]}.pickle"
