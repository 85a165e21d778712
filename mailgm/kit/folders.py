"""Checking a variant's folder, and finding the file and the line of each fault."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mailgm.kit.checking import check_data
from mailgm.kit.faults import MOST_FAULTS, Fault
from mailgm.kit.lines import Lines
from mailgm.variant_library import FILES, FolderFault, VariantLibrary, read_file


class Finding(NamedTuple):
    file: Path
    line: int
    fault: Fault

    def __str__(self) -> str:
        labels = filter(None, ("" if self.fault.grave else "warning", self.fault.where, self.fault.problem))
        return f"{self.file}:{self.line}: {': '.join(labels)}".encode(errors="replace").decode()


def check_folder(library: VariantLibrary, folder: Path) -> list[Finding]:
    """In the order of the files. While a file can't be parsed, only such files are reported."""
    slips: list[FolderFault] = []
    data, lineage = None, [folder]
    try:
        data, lineage = library.read(folder, slips.append)
    except FolderFault as fault:
        slips.append(fault)
    if unread := [slip for slip in slips if not slip.key]:
        return [Finding(slip.path, _line_named(slip), Fault("", slip.problem)) for slip in unread]
    index = _Index()
    findings = [index.find(Fault(slip.key, slip.problem, slip.item), [slip.path]) for slip in slips]
    findings += [index.find(fault, lineage) for fault in (check_data(data)[: MOST_FAULTS + 1] if data else ())]
    distinct = {str(each): each for each in findings}.values()
    return sorted(distinct, key=lambda each: (each.file.parent != folder, each.file, each.line))


def _line_named(slip: FolderFault) -> int:
    if found := re.search(r"line (\d+),? column", slip.problem):
        return int(found[1])
    return len(read_file(slip.path).rstrip().split("\n")) if "end of document" in slip.problem else 1


class _Index:
    def __init__(self) -> None:
        self._lines = cache(lambda file: Lines(read_file(file), file.suffix == ".json"))

    def find(self, fault: Fault, lineage: list[Path]) -> Finding:
        """The nearest file that has the key or, failing that, the table that it belongs in."""
        names = FILES if fault.where.startswith("drawing") else FILES[1::-1]
        files = [folder / name for folder in lineage for name in names]
        if whole := re.match(r"[^[]*(?=\[)", fault.where):  # A list isn't merged: it all comes from one file.
            files = [file for file in files if whole[0] in self._lines(file).keys][:1] or files
        if edit := self._border_edit(fault, files):
            return edit
        for key in _paths_to(fault.where):
            for file in files:
                if line := self._lines(file).items.get((key, fault.item)) or self._lines(file).keys.get(key):
                    return Finding(file, line, fault)
        return Finding(lineage[0] / FILES[0], 1, fault)

    def _border_edit(self, fault: Fault, files: list[Path]) -> Finding | None:
        """The entry of `[borders]` that made a faulty border."""
        border = re.fullmatch(r"provinces\.([^.]+)\.(?:(army)|fleet|coasts\.(\w+))", fault.where)
        if not border:
            return None
        ends = {"/".join(filter(None, (border[1], border[3]))), fault.item} - {""}
        for file in files:
            for (key, item), line in self._lines(file).items.items():
                if key == f"borders.{border[2] or 'fleet'}" and ends <= set(re.split(r"\s*-\s*", item)):
                    return Finding(file, line, Fault(key, fault.problem, item))
        return None


def _paths_to(where: str) -> Iterable[str]:
    """The path, then each shorter one."""
    return [where, *(where[: step.start()] for step in reversed(list(re.finditer(r"[.[]", where))))]
