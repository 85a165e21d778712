"""Writing a variant's data as a folder that a person can read and edit."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mailgm.kit.draw.points import POINTS_FILE
from mailgm.variant_library import BOARD_FILE, DATA_FILES, DRAWING_FILE, VARIANT_FILE


class WriteError(ValueError):
    """Says why a variant can't be written to a folder."""


def as_files(data: Mapping[str, Any]) -> dict[str, str]:
    """Divide a variant's data among its files, and return the text of each by name."""
    rules = {key: value for key, value in data.items() if key not in ("provinces", "drawing", "points")}
    files = {VARIANT_FILE: as_toml(rules), BOARD_FILE: as_toml({"provinces": data["provinces"]})}
    if "drawing" in data:
        files[DRAWING_FILE] = json.dumps(data["drawing"], separators=(",", ":"))
    if "points" in data:
        files[POINTS_FILE] = as_toml(data["points"])
    return files


def write_folder(folder: Path, files: Mapping[str, str], replace: bool = False) -> None:
    """Write a variant's files into a folder.

    Nothing is overwritten unless `replace` is set, and then any data file that the new variant lacks is deleted.
    """
    try:
        existing = {name for name in (*DATA_FILES, *files) if (folder / name).exists()}
        if existing and not replace:
            raise WriteError(f"{folder} already holds {max(existing)}, so nothing was written.")
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8", errors="replace")
        for name in existing - files.keys():
            (folder / name).unlink()
    except OSError as error:
        raise WriteError(f"{folder} can't be written: {error.strerror}.") from None


def as_toml(data: Mapping[str, Any]) -> str:
    """Write a variant's data as TOML, laid out as the shipped variants are."""
    return "\n".join(_table_lines(data, "")).lstrip() + "\n"


def _table_lines(table: Mapping[str, Any], path: str) -> Iterator[str]:
    """Write one table. The two outer levels of tables get headings, as do parts. Deeper ones are written inline."""
    inline = {}
    headed = {}
    for key, value in table.items():
        if key == "parts" or (isinstance(value, dict) and "." not in path):
            headed[key] = value
        else:
            inline[key] = value

    # A table that holds only other tables needs no heading of its own.
    if path and (inline or not table):
        yield ""
        yield f"[{path}]"
    yield from _pairs(inline)
    for key, value in headed.items():
        if isinstance(value, dict):
            yield from _table_lines(value, f"{path}.{_key(key)}".lstrip("."))
            continue
        for row in value:
            yield ""
            yield f"[[{key}]]"
            yield from _pairs(row)


def _pairs(table: Mapping[str, Any]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items()]


def _key(key: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_-]+", key):
        return key
    return _value(key)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        rows = "".join(f"    {_value(item)},\n" for item in value)
        return f"[\n{rows}]"
    # JSON's strings, numbers and lists are TOML's too, except that TOML wants the delete character escaped.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
