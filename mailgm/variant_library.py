"""Finding variants on disk, and reading a variant's folder into the one table that the rules are built from."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from mailgm import shipped
from mailgm.parts import load_variant
from mailgm.plaintext import read_text
from mailgm.rules import borders
from mailgm.rules.spelling import fold, suggestion
from mailgm.rules.tables import Table, VariantError
from mailgm.rules.variant import Variant

FILES = ("variant.toml", "board.toml", "drawing.json")
LARGEST_FILE = 2_000_000
_DEEPEST = 20
_PASTED = str.maketrans(dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ") | dict.fromkeys("\x1a\u200b\ufeff"))


class FolderFault(VariantError):
    """A fault in how a folder is put together. With no key, `path` is a file that can't be read."""

    def __init__(self, path: Path, key: str, problem: str, item: str = "") -> None:
        super().__init__(f"{path.name}: {key}" if key else f"{path.parent.name}/{path.name}", problem)
        self.path, self.key, self.item = path, key, item


Report = Callable[[FolderFault], None]


def _raise(fault: FolderFault) -> None:
    raise fault


class VariantLibrary:
    """The shipped variants, and those in the host's own directory, which win where the IDs are the same."""

    def __init__(self, own: Path | None = None) -> None:
        self.own = own
        self._shipped = _variants_in(shipped.VARIANTS)
        self._loaded: dict[Path, Variant] = {}
        self._stamps: dict[Path, dict[Path, tuple[int, int] | None]] = {}
        """For each of a host's variants, how the files that it was read from stood."""

    @property
    def folders(self) -> dict[str, Path]:
        return self._shipped | _variants_in(self.own) if self.own else self._shipped

    def by_id(self, name: str) -> Variant:
        """A variant on the shelf. This is all that a letter can ask for: it never names a path."""
        return self._load(self._folder(name))

    def by_id_or_path(self, name: str) -> Variant:
        return self._load(self.find(name))

    def find(self, name: str, base: Path = Path()) -> Path:
        """The folder that an ID or a path means."""
        if name not in self.folders and _is_variant(base / name):
            return (base / name).resolve()
        return self._folder(name)

    def read(self, folder: Path, report: Report = _raise) -> tuple[dict[str, Any], list[Path]]:
        """A variant's data, and the folders that it comes from, its own first."""
        layers = {folder: _read_folder(folder, report)}
        while (base := layers[folder].pop("based_on", None)) is not None:
            folder = self._base(folder, base, list(layers))
            layers[folder] = _read_folder(folder, report)
        data: dict[str, Any] = {}
        for folder, layer in reversed(layers.items()):
            _remove(data, layer.pop("remove", []), folder, report)
            edits = layer.pop("borders", {})
            data.pop("regular", None)  # An edit of the regular game is a variant.
            data = _merged(data, layer)
            _edit_borders(data, edits, folder, report)
        return data, list(layers)

    def _folder(self, name: str) -> Path:
        found = self.folders.get(name) or next((f for n, f in self.folders.items() if fold(n) == fold(name)), None)
        if found is None:
            known = f"{suggestion(name, self.folders)} There are: {', '.join(self.folders)}."
            raise VariantError("", f"There is no variant {name!r}.{known}")
        return found

    def _base(self, folder: Path, name: object, descendants: list[Path]) -> Path:
        """A base is an ID, a path from the folder, or a folder beside it. A host's variant may edit its namesake."""
        if not isinstance(name, str) or not name:
            raise FolderFault(folder, "based_on", "must be a variant's ID in quotes")
        if name == folder.name and _is_variant(shipped.VARIANTS / name):
            base = shipped.VARIANTS / name
        else:
            try:
                base = self.find(name, folder if _is_variant(folder / name) else folder.parent)
            except VariantError as error:
                raise FolderFault(folder, "based_on", error.problem) from None
        if base.resolve() in map(Path.resolve, descendants):
            loop = ", on ".join(each.name for each in (*descendants[1:], base))
            raise FolderFault(folder, "based_on", f"{descendants[0].name} is based on {loop}, which makes a loop")
        return base

    def _load(self, folder: Path) -> Variant:
        if folder not in self._loaded or any(_stamp(file) != was for file, was in self._stamps[folder].items()):
            data, lineage = self.read(folder)
            try:
                variant = load_variant(data)
            except VariantError as error:
                raise FolderFault(folder, error.where, error.problem) from None
            except Exception as error:  # A package's part may raise anything.
                raise FolderFault(folder, "parts", f"a part failed: {type(error).__name__}: {error}") from error
            if folder.parent != shipped.VARIANTS and (bad := next(borders.bad_borders(variant.board.provinces), None)):
                raise FolderFault(folder, bad.where, bad.problem)
            files = (
                each / name for each in lineage if each.parent != shipped.VARIANTS for name in (*FILES, "rules.md")
            )
            self._loaded[folder], self._stamps[folder] = variant, {file: _stamp(file) for file in files}
        return self._loaded[folder]


def _variants_in(root: Path) -> dict[str, Path]:
    return {each.name: each for each in sorted(root.glob("*")) if _is_variant(each)}


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _is_variant(folder: Path) -> bool:
    return os.path.isfile(folder / "variant.toml")  # noqa: PTH113  Unlike Path's, it raises for no name.


def read_file(file: Path) -> str:
    """A file's text, without the odd spaces that pasting brings. A missing file is empty."""
    try:
        if not file.is_file():
            return ""
        if file.stat().st_size > LARGEST_FILE:
            raise FolderFault(file, "", f"it is larger than a variant's file may be, {LARGEST_FILE:,} bytes")
        return read_text(file).translate(_PASTED)
    except OSError as error:
        raise FolderFault(file, "", f"it can't be read: {error.strerror}") from None


def _read_folder(folder: Path, report: Report) -> dict[str, Any]:
    rules, board, drawing = (_read_table(folder / name, report) for name in FILES)
    added = {"id": folder.name, "drawing": drawing, "sheet": read_file(folder / "rules.md")}
    return _merged(rules, board) | {key: value for key, value in added.items() if value}


def _read_table(file: Path, report: Report) -> dict[str, Any]:
    text = read_file(file)
    try:
        table = (json if file.suffix == ".json" else tomllib).loads(text) if text.strip() else {}
        if isinstance(table, dict) and (file.parent.parent == shipped.VARIANTS or _depth(table) <= _DEEPEST):
            return table
        problem = f"it must be one table, at most {_DEEPEST} deep"
    except RecursionError:
        problem = f"it must be one table, at most {_DEEPEST} deep"
    except ValueError as error:
        curly = " Quotation marks must be straight, not curly." if re.search("[=:,[] *[“”‘’]", text) else ""
        problem = f"it isn't {file.suffix[1:].upper()}: {error}.{curly}"
    report(FolderFault(file, "", problem))
    return {}


def _depth(table: dict[str, Any]) -> int:
    level, depth = list[Any]([table]), 0
    while level:
        held = (inner for each in level for inner in (each.values() if isinstance(each, dict) else each))
        level, depth = [inner for inner in held if isinstance(inner, dict | list)], depth + 1
    return depth


def _remove(base: dict[str, Any], keys: object, folder: Path, report: Report) -> None:
    """`keys` is the variant's `remove`: what it doesn't inherit, such as "powers" or "provinces.SWI"."""
    if not isinstance(keys, list) or not all(isinstance(key, str) for key in keys):
        report(FolderFault(folder, "remove", "must be a list of keys in quotes"))
        return
    for key in keys:
        *path, last = key.split(".")
        table = base
        for step in path:
            table = inner if isinstance(inner := table.get(step), dict) else {}
        if table.pop(last, None) is None:
            report(FolderFault(folder, "remove", f"the base has no key {key!r}.{suggestion(last, table)}", key))
        elif path == ["provinces"]:
            borders.cut_off(table, last)


def _edit_borders(data: dict[str, Any], edits: object, folder: Path, report: Report) -> None:
    try:
        table, provinces = Table({"borders": edits}).table("borders"), Table(data).table("provinces").data
        listed = [(key, border) for key in borders.EDITS for border in table.texts(key)]
        table.finish()
    except VariantError as error:
        report(FolderFault(folder, error.where, error.problem))
        return
    for key, border in listed:
        try:
            borders.edit(provinces, key, border)
        except ValueError as error:
            report(FolderFault(folder, f"borders.{key}", str(error), border))


def _merged(base: Mapping[str, Any], edits: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key. Any other value replaces the base's."""
    merged = dict(base)
    for key, value in edits.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both_tables else value
    return merged
