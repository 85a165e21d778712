"""Checking a variant's folder, and finding the file and the line of each fault."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mailgm.kit.checking import check_data
from mailgm.kit.faults import MOST_FAULTS, Fault
from mailgm.kit.key_lines import KeyLines
from mailgm.variant_library import (
    BOARD_FILE,
    DATA_FILES,
    RULES_SHEET_FILE,
    VARIANT_FILE,
    FolderFault,
    VariantLibrary,
    read_file,
)

_WHAT_A_SHEET_TELLS = ("name", "rulebook", "resolver", "calendar", "parts", "powers", "provinces")
_BORDER_PATH = re.compile(r"provinces\.(?P<code>[^.]+)\.(?:(?P<army>army)|fleet|coasts\.(?P<coast>\w+))")


class LocatedFault(NamedTuple):
    """Holds a fault, with the file and the line where the designer can mend it."""

    file: Path
    line: int
    fault: Fault

    def __str__(self) -> str:
        pieces = [f"{self.file}:{self.line}", self.fault.where, self.fault.problem]
        if self.fault.is_warning:
            pieces.insert(1, "warning")
        text = ": ".join(piece for piece in pieces if piece)
        return text.encode(errors="replace").decode()  # JSON can hold half a surrogate pair, which can't be printed.


def check_folder(library: VariantLibrary, folder: Path) -> list[LocatedFault]:
    """List every fault in a variant's folder, in the order of its files and lines.

    While a file can't be parsed, only such files are reported.
    """
    folder_faults: list[FolderFault] = []
    try:
        data, source_folders = library.read(folder, folder_faults.append)
    except FolderFault as error:
        folder_faults.append(error)
        data, source_folders = {}, [folder]

    unreadable = [error for error in folder_faults if not error.key]
    if unreadable:
        return [LocatedFault(error.path, _syntax_error_line(error), Fault("", error.problem)) for error in unreadable]

    locator = _FaultLocator()
    located = [locator.locate(Fault(error.key, error.problem, error.item), [error.path]) for error in folder_faults]
    if data:
        located += [locator.locate(fault, source_folders) for fault in check_data(data)[: MOST_FAULTS + 1]]
        located += [locator.locate(fault, [folder]) for fault in _inherited_sheet(library, data, source_folders)]
    distinct = {str(each): each for each in located}.values()
    return sorted(distinct, key=lambda each: (each.file.parent != folder, each.file, each.line))


def _inherited_sheet(library: VariantLibrary, data: Mapping[str, Any], source_folders: list[Path]) -> Iterator[Fault]:
    """Warn if the rules sheet comes from a base that has another name, or other rules."""
    with_sheet = [folder for folder in source_folders if read_file(folder / RULES_SHEET_FILE)]
    if not data.get("sheet") or not with_sheet or with_sheet[0] == source_folders[0]:
        return
    base_data, _ = library.read(with_sheet[0], lambda _fault: None)
    if any(data.get(key) != base_data.get(key) for key in _WHAT_A_SHEET_TELLS):
        problem = f"players would get the rules sheet of {with_sheet[0].name}, which is a different game"
        yield Fault("based_on", f'{problem}. Write a {RULES_SHEET_FILE}, or say remove = ["sheet"]', is_warning=True)


def _syntax_error_line(error: FolderFault) -> int:
    """Take the line's number from the parser's message, which is the only place that has it."""
    found = re.search(r"line (\d+),? column", error.problem)
    if found:
        return int(found[1])
    if "end of document" in error.problem:
        return len(read_file(error.path).rstrip().split("\n"))
    return 1


class _FaultLocator:
    """Finds where a fault in the merged data was written, among the files of a variant and its bases."""

    def __init__(self) -> None:
        self._lines_by_file: dict[Path, KeyLines] = {}

    def locate(self, fault: Fault, source_folders: list[Path]) -> LocatedFault:
        """Find the nearest file that has the fault's key or, failing that, the table that the key belongs in."""
        files = self._files_to_search(fault, source_folders)
        border_edit = self._border_edit(fault, files)
        if border_edit:
            return border_edit
        for key in _path_and_parents(fault.where):
            for file in files:
                lines = self._lines(file)
                line = lines.of_items.get((key, fault.item)) or lines.of_keys.get(key)
                if line:
                    return LocatedFault(file, line, fault)
        return LocatedFault(source_folders[0] / VARIANT_FILE, 1, fault)

    def _lines(self, file: Path) -> KeyLines:
        if file not in self._lines_by_file:
            self._lines_by_file[file] = KeyLines(read_file(file), is_drawing=file.suffix == ".json")
        return self._lines_by_file[file]

    def _files_to_search(self, fault: Fault, source_folders: list[Path]) -> list[Path]:
        """List the files that the fault may come from, with those that override others first."""
        names = DATA_FILES if fault.where.startswith("drawing") else (BOARD_FILE, VARIANT_FILE)
        files = []
        for folder in source_folders:
            files += [folder / name for name in names]
        if "[" in fault.where:
            # Lists are not merged, so all the rows of this one come from the first file that has it.
            list_key = fault.where.partition("[")[0]
            for file in files:
                if list_key in self._lines(file).of_keys:
                    return [file]
        return files

    def _border_edit(self, fault: Fault, files: list[Path]) -> LocatedFault | None:
        """Find the entry of `[borders]` that made a faulty border, if it was made there."""
        border = _BORDER_PATH.fullmatch(fault.where)
        if not border:
            return None
        edit_key = "borders.army" if border["army"] else "borders.fleet"
        place = border["code"]
        if border["coast"]:
            place += f"/{border['coast']}"
        ends = {place, fault.item} - {""}
        for file in files:
            for (key, item), line in self._lines(file).of_items.items():
                if key == edit_key and ends <= set(re.split(r"\s*-\s*", item)):
                    return LocatedFault(file, line, Fault(key, fault.problem, item))
        return None


def _path_and_parents(path: str) -> list[str]:
    """List a path and each shorter one: `parts[2].use`, `parts[2]`, `parts`."""
    parents = [path[: separator.start()] for separator in re.finditer(r"[.[]", path)]
    return [path, *reversed(parents)]
