"""Writing a variant's data as a folder that a person can read and edit."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mailgm.variant_library import FILES


class FolderError(ValueError):
    """Why a variant can't be written there."""


def files_of(data: Mapping[str, Any]) -> dict[str, str]:
    rules = {key: value for key, value in data.items() if key not in ("provinces", "drawing")}
    files = {"variant.toml": as_toml(rules), "board.toml": as_toml({"provinces": data["provinces"]})}
    return files | ({"drawing.json": json.dumps(data["drawing"], separators=(",", ":"))} if "drawing" in data else {})


def write_folder(folder: Path, files: Mapping[str, str], replace: bool = False) -> None:
    """Nothing is overwritten unless `replace` is set."""
    try:
        there = [name for name in {*FILES, *files} if (folder / name).exists()]
        if there and not replace:
            raise FolderError(f"{folder} already holds {max(there)}, so nothing was written.")
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8", errors="replace")
        for name in set(there) - set(files):
            (folder / name).unlink()
    except OSError as error:
        raise FolderError(f"{folder} can't be written: {error.strerror}.") from None


def as_toml(data: Mapping[str, Any]) -> str:
    return "\n".join(_lines(data, "")).lstrip() + "\n"


def _lines(table: Mapping[str, Any], path: str) -> Iterator[str]:
    """The two outer levels of tables get headings. Deeper ones are written inline."""
    headed = {key: v for key, v in table.items() if (isinstance(v, dict) and "." not in path) or key == "parts"}
    if path and (len(headed) < len(table) or not table):
        yield from ("", f"[{path}]")
    yield from (_pair(key, value) for key, value in table.items() if key not in headed)
    for key, value in headed.items():
        if isinstance(value, dict):
            yield from _lines(value, f"{path}.{_key(key)}".lstrip("."))
        else:
            yield from (line for row in value for line in ("", f"[[{key}]]", *map(_pair, row, row.values())))


def _pair(key: str, value: object) -> str:
    return f"{_key(key)} = {_value(value)}"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(map(_pair, value, value.values()))} }}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[\n" + "".join(f"    {_value(item)},\n" for item in value) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
