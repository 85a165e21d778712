"""Finding variants on disk, and reading a variant's folder into the one table that the rules are built from."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mailgm import shipped
from mailgm.parts import load_variant
from mailgm.plaintext import read_text
from mailgm.rules import borders, neighbours
from mailgm.rules.spelling import fold, suggestion
from mailgm.rules.tables import Table, VariantError
from mailgm.rules.variant import Variant

VARIANT_FILE = "variant.toml"
BOARD_FILE = "board.toml"
DRAWING_FILE = "drawing.json"
RULES_SHEET_FILE = "rules.md"
DATA_FILES = (VARIANT_FILE, BOARD_FILE, DRAWING_FILE)
ALL_FILES = (*DATA_FILES, RULES_SHEET_FILE)
LARGEST_FILE = 2_000_000

_DEEPEST_NESTING = 20
_ODD_SPACES = "\u00a0\u2007\u2009\u202f\u3000"
_INVISIBLE_MARKS = "\x1a\u200b\ufeff"
_PASTED_CHARACTERS = str.maketrans(_ODD_SPACES, " " * len(_ODD_SPACES), _INVISIBLE_MARKS)

_FileVersion = tuple[int, int] | None
"""A file's time of change and its size, or None if there is no such file."""


class FolderFault(VariantError):
    """Reports a fault in how a variant's folder is put together.

    With a `key`, `path` is the folder, and `item` may name the entry of a list. With none, `path` is a file that
    can't be read.
    """

    def __init__(self, path: Path, key: str, problem: str, item: str = "") -> None:
        where = f"{path.name}: {key}" if key else f"{path.parent.name}/{path.name}"
        super().__init__(where, problem)
        self.path = path
        self.key = key
        self.item = item


FaultHandler = Callable[[FolderFault], None]
"""Is given each fault that reading can go on after. The judge stops at the first, and `variant check` collects them."""


def _raise(fault: FolderFault) -> None:
    raise fault


@dataclass(frozen=True)
class _LoadedVariant:
    """Holds a variant, with the version of each of the host's files that it was read from."""

    variant: Variant
    file_versions: Mapping[Path, _FileVersion]

    def is_current(self) -> bool:
        """Say whether all of those files are still as they were."""
        return all(_file_version(file) == version for file, version in self.file_versions.items())


class VariantLibrary:
    """Finds and loads the shipped variants, and those in the host's directory, which win where an ID is in both.

    A running judge sees a host's variant as soon as it is added or edited.
    """

    def __init__(self, host_directory: Path | None = None) -> None:
        self.host_directory = host_directory
        self._shipped = _variants_in(shipped.VARIANTS)
        self._loaded: dict[Path, _LoadedVariant] = {}

    @property
    def folders(self) -> dict[str, Path]:
        """Map the ID of each variant to its folder."""
        if self.host_directory is None:
            return self._shipped
        return self._shipped | _variants_in(self.host_directory)

    def by_id(self, name: str) -> Variant:
        """Load a variant by its ID. This is all that a letter can ask for: it never names a path."""
        return self._load(self._folder_of_id(name))

    def by_id_or_path(self, name: str) -> Variant:
        """Load a variant by its ID or by the path of its folder, as the command line may."""
        return self._load(self.find(name))

    def find(self, name: str, relative_to: Path = Path()) -> Path:
        """Find the folder that an ID or a path means. An ID goes before a path."""
        if name not in self.folders and _is_variant(relative_to / name):
            return (relative_to / name).resolve()
        return self._folder_of_id(name)

    def read(self, folder: Path, on_fault: FaultHandler = _raise) -> tuple[dict[str, Any], list[Path]]:
        """Read a variant's data, and return it with the folders that it comes from: its own, then each base."""
        layers = {folder: _read_folder(folder, on_fault)}
        while (base_name := layers[folder].pop("based_on", None)) is not None:
            folder = self._base_folder(folder, base_name, list(layers))
            layers[folder] = _read_folder(folder, on_fault)

        # The farthest base comes first, and each variant that is based on it is applied in turn as edits.
        data: dict[str, Any] = {}
        for folder, layer in reversed(layers.items()):
            _remove_keys(data, layer.pop("remove", []), folder, on_fault)
            border_edits = layer.pop("borders", {})
            data.pop("regular", None)  # An edit of the regular game is a variant.
            neighbours.forget_inherited(_table_at(data, ["provinces"]), _table_at(layer, ["provinces"]))
            if isinstance(layer.get("drawing"), dict) and layer["drawing"].get("whole"):
                data.pop("drawing", None)
            data = _merged(data, layer)
            for border in neighbours.work_out(_table_at(data, ["provinces"])):
                on_fault(FolderFault(folder, border.where, border.problem, border.to))
            _edit_borders(data, border_edits, folder, on_fault)
        return data, list(layers)

    def _folder_of_id(self, name: str) -> Path:
        folders = self.folders
        if name in folders:
            return folders[name]
        for variant_id, folder in folders.items():
            if fold(variant_id) == fold(name):
                return folder
        hint = suggestion(name, folders)
        raise VariantError("", f"There is no variant {name!r}.{hint} There are: {', '.join(folders)}.")

    def _base_folder(self, folder: Path, name: object, descendants: list[Path]) -> Path:
        """Find what a variant is `based_on`: an ID, a path from its folder, or a folder beside it."""
        if not isinstance(name, str) or not name:
            raise FolderFault(folder, "based_on", "must be a variant's ID in quotes")
        if name == folder.name and _is_variant(shipped.VARIANTS / name):
            # A host's variant may be written as edits to the shipped one whose place it takes.
            base = shipped.VARIANTS / name
        elif _is_variant(folder / name):
            base = self.find(name, folder)
        else:
            try:
                base = self.find(name, folder.parent)
            except VariantError as error:
                raise FolderFault(folder, "based_on", error.problem) from None
        if base.resolve() in map(Path.resolve, descendants):
            chain = ", on ".join(each.name for each in (*descendants[1:], base))
            raise FolderFault(folder, "based_on", f"{descendants[0].name} is based on {chain}, which makes a loop")
        return base

    def _load(self, folder: Path) -> Variant:
        loaded = self._loaded.get(folder)
        if loaded is None or not loaded.is_current():
            data, source_folders = self.read(folder)
            loaded = _LoadedVariant(_build(data, folder), _host_file_versions(source_folders))
            self._loaded[folder] = loaded
        return loaded.variant


def read_file(file: Path) -> str:
    """Read a variant's file, without the odd spaces that pasting brings. A missing file is empty."""
    try:
        if not file.is_file():
            return ""
        if file.stat().st_size > LARGEST_FILE:
            raise FolderFault(file, "", f"it is larger than a variant's file may be, {LARGEST_FILE:,} bytes")
        return read_text(file).translate(_PASTED_CHARACTERS)
    except OSError as error:
        raise FolderFault(file, "", f"it can't be read: {error.strerror}") from None


def _variants_in(directory: Path) -> dict[str, Path]:
    return {folder.name: folder for folder in sorted(directory.glob("*")) if _is_variant(folder)}


def _is_variant(folder: Path) -> bool:
    # Path.is_file would raise an error for a name that is too long, and the name may be anything that was typed.
    return os.path.isfile(folder / VARIANT_FILE)  # noqa: PTH113


def _is_shipped(folder: Path) -> bool:
    return folder.parent == shipped.VARIANTS


def _build(data: Mapping[str, Any], folder: Path) -> Variant:
    """Build a variant from its data, refusing a host's variant whose borders are faulty."""
    try:
        variant = load_variant(data)
    except VariantError as error:
        raise FolderFault(folder, error.where, error.problem) from None
    except Exception as error:  # A package's part may raise anything.
        raise FolderFault(folder, "parts", f"a part failed: {type(error).__name__}: {error}") from error
    if not _is_shipped(folder):
        bad_border = next(borders.bad_borders(variant.board.provinces), None)
        if bad_border:
            raise FolderFault(folder, bad_border.where, bad_border.problem)
    return variant


def _host_file_versions(folders: Iterable[Path]) -> dict[Path, _FileVersion]:
    versions = {}
    for folder in folders:
        if not _is_shipped(folder):
            for name in ALL_FILES:
                versions[folder / name] = _file_version(folder / name)
    return versions


def _file_version(file: Path) -> _FileVersion:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _read_folder(folder: Path, on_fault: FaultHandler) -> dict[str, Any]:
    """Read the files of one folder into one table, leaving `based_on` and the edits in it."""
    rules = _read_table(folder / VARIANT_FILE, on_fault)
    board = _read_table(folder / BOARD_FILE, on_fault)
    extras = {
        "id": folder.name,
        "drawing": _read_table(folder / DRAWING_FILE, on_fault),
        "sheet": read_file(folder / RULES_SHEET_FILE),
    }
    return _merged(rules, board) | {key: value for key, value in extras.items() if value}


def _read_table(file: Path, on_fault: FaultHandler) -> dict[str, Any]:
    """Parse a TOML or JSON file. One that is missing or faulty counts as an empty table."""
    text = read_file(file)
    if not text.strip():
        return {}
    problem = f"it must be one table, at most {_DEEPEST_NESTING} deep"
    try:
        table = json.loads(text) if file.suffix == ".json" else tomllib.loads(text)
        if isinstance(table, dict) and (_is_shipped(file.parent) or _depth(table) <= _DEEPEST_NESTING):
            return table
    except RecursionError:
        pass
    except ValueError as error:
        problem = f"it isn't {file.suffix[1:].upper()}: {error}."
        if re.search("[=:,[] *[“”‘’]", text):
            problem += " Quotation marks must be straight, not curly."
    on_fault(FolderFault(file, "", problem))
    return {}


def _depth(table: dict[str, Any]) -> int:
    """Count the levels of tables and lists, without recursion, since there may be very many."""
    depth = 0
    level: list[Any] = [table]
    while level:
        depth += 1
        values: list[Any] = []
        for container in level:
            values += container.values() if isinstance(container, dict) else container
        level = [value for value in values if isinstance(value, dict | list)]
    return depth


def _remove_keys(base: dict[str, Any], keys: object, folder: Path, on_fault: FaultHandler) -> None:
    """Apply a variant's `remove`, which lists what it doesn't inherit, such as "powers" or "provinces.SWI"."""
    if not isinstance(keys, list) or not all(isinstance(key, str) for key in keys):
        on_fault(FolderFault(folder, "remove", "must be a list of keys in quotes"))
        return
    for key in keys:
        *table_path, last = key.split(".")
        table = _table_at(base, table_path)
        if table.pop(last, None) is None:
            on_fault(FolderFault(folder, "remove", f"the base has no key {key!r}.{suggestion(last, table)}", key))
        elif table_path == ["provinces"]:
            borders.cut_off(table, last)


def _table_at(table: dict[str, Any], path: list[str]) -> dict[str, Any]:
    """Follow a path of keys to an inner table. If there is none there, return an empty one."""
    for key in path:
        inner = table.get(key)
        if not isinstance(inner, dict):
            return {}
        table = inner
    return table


def _edit_borders(data: dict[str, Any], edits: object, folder: Path, on_fault: FaultHandler) -> None:
    """Apply a variant's `[borders]` to its provinces."""
    try:
        table = Table({"borders": edits}).table("borders")
        provinces = Table(data).table("provinces").data
        borders_by_key = {key: table.texts(key) for key in borders.EDITS}
        table.finish()
    except VariantError as error:
        on_fault(FolderFault(folder, error.where, error.problem))
        return
    for key, listed_borders in borders_by_key.items():
        for border in listed_borders:
            try:
                borders.edit(provinces, key, border)
            except ValueError as error:
                on_fault(FolderFault(folder, f"borders.{key}", str(error), border))


def _merged(base: Mapping[str, Any], edits: Mapping[str, Any]) -> dict[str, Any]:
    """Lay edits over a base. Tables merge key by key, and any other value replaces the base's."""
    merged = dict(base)
    for key, value in edits.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], value)
        else:
            merged[key] = value
    return merged
