"""The lines of a map file, and the messages that importing it gives about them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from mailgm.plaintext import read_text

LARGEST_FILE = 1_000_000
_INVISIBLE = re.compile("[\x1a\u00ad\u200b-\u200f\u2060\ufeff]")
_CONTROL_CHARACTER = re.compile("[\0-\x08\x0e-\x1f]")
_COMMENT = re.compile(r"(?:^|\s)#.*")


@dataclass(frozen=True)
class MapLine:
    """Holds one line of a map file, without its comment. It prints as the file's name and the line's number."""

    file: Path
    number: int
    text: str

    @property
    def words(self) -> list[str]:
        """Split the line into words, as they are written."""
        return self.text.split()

    @property
    def keyword(self) -> str:
        """Give the first word, in capitals."""
        return self.words[0].upper()

    @property
    def arguments(self) -> list[str]:
        """Give the words after the first, in capitals."""
        return self.text.upper().split()[1:]

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


class MapError(ValueError):
    """Says what is wrong with the line or the file that is being read."""


@dataclass
class ImportMessages:
    """Collects the faults and warnings of one import."""

    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def refuse(self, where: MapLine | Path, problem: str) -> None:
        """Note a fault, which stops the import."""
        self.faults.append(f"{where}: {problem}")

    def warn(self, where: MapLine | Path, problem: str) -> None:
        """Note something that the variant does differently from the map."""
        self.warnings.append(f"{where}: warning: {problem}")


def read_lines(file: Path) -> list[MapLine]:
    """Read the lines of a file that aren't blank or comments, with single spaces between their words."""
    try:
        if file.stat().st_size > LARGEST_FILE:
            raise MapError(f"{file.name} is larger than a map may be, {LARGEST_FILE:,} bytes")
        text = _INVISIBLE.sub("", read_text(file))
    except OSError as error:
        raise MapError(f"{file.name} can't be read: {error.strerror}") from None
    if _CONTROL_CHARACTER.search(text):
        raise MapError(f"{file.name} is not a text file")
    lines = []
    for number, written in enumerate(text.split("\n"), start=1):
        words = _COMMENT.sub("", written).split()
        if words:
            lines.append(MapLine(file, number, " ".join(words)))
    return lines


def find_included(name: str, beside: Path) -> Path:
    """Find the file that a USE line names, in the folder of the file that has the line. Its case may differ."""
    if "." not in name:
        name += ".map"
    folder = beside.parent
    try:
        if (folder / name).is_file():
            return folder / name
        for file in sorted(folder.glob("*")):
            if file.name.casefold() == name.casefold() and file.is_file():
                return file
    except OSError as error:
        raise MapError(f"{name} can't be read: {error.strerror}") from None
    raise MapError(f"it uses {name}, which is missing. Put that file in the same folder as {beside.name}.")
