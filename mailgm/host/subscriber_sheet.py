"""The list of subscribers as CSV, for a spreadsheet. Nothing here touches the database."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

import webencodings

from mailgm.host import HostError

COLUMNS = ("address", "name", "kind", "game", "format", "balance", "issues_left", "paid_until")

_OTHER_HEADINGS = {
    "email": "address",
    "e_mail": "address",
    "mail": "address",
    "email_address": "address",
    "e_mail_address": "address",
    "full_name": "name",
    "credit": "balance",
    "basis": "kind",
}
_DELIMITERS = ",;\t|"
_TEXT_COLUMNS = ("address", "name", "game")
_TAKEN_FOR_MORE_THAN_TEXT = re.compile(r"\s*[=+\-@'＝＋－＠]|[\d\s.,:/%eE-]+$")
"""How a cell begins that a spreadsheet would run as a formula, or all of one that it would make a number or a date."""
_LINES_BEFORE_HEADINGS = 50


class SheetError(HostError):
    """The file can't be read as a list of subscribers."""


def write(rows: Iterable[dict[str, str]]) -> str:
    """Write rows as CSV. Text that a spreadsheet would act on gets an apostrophe before it, which `Sheet` takes off."""
    file = io.StringIO()
    # Every cell is quoted, or a spreadsheet that splits at semicolons would start a new cell inside a name.
    writer = csv.DictWriter(file, COLUMNS, quoting=csv.QUOTE_ALL)
    file.write(",".join(COLUMNS) + "\r\n")
    for row in rows:
        guarded = {name: f"'{row[name]}" for name in _TEXT_COLUMNS if _TAKEN_FOR_MORE_THAN_TEXT.match(row[name])}
        writer.writerow(row | guarded)
    return file.getvalue()


def decoded(content: bytes, encoding: str) -> str:
    """Turn a file into text. A byte order mark overrules `encoding`."""
    try:
        text: str = webencodings.decode(content, encoding, errors="strict")[0]
    except LookupError:
        raise SheetError(f"There is no encoding called {encoding}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SheetError(
            f"Line {line} isn't {encoding}. Save the file as CSV UTF-8, or name its encoding, "
            "as in --encoding windows-1252."
        ) from None
    return text


class Sheet:
    """A CSV file, read from its row of headings down."""

    def __init__(self, text: str) -> None:
        self._lines = io.StringIO(text, newline="").readlines()
        self._heading_line, self._delimiter, headings = self._find_headings()
        self._columns = [_column_for(heading) for heading in headings]
        self.unread = [each.strip() for each in headings if each.strip() and _column_for(each) not in COLUMNS]
        """The headings of the columns that mean nothing here."""
        for column in COLUMNS:
            if self._columns.count(column) > 1:
                raise SheetError(f"Line {self._heading_line}: two columns could be the {column}. Remove one.")

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield each row that isn't empty, with the number of the line that it starts on."""
        below = self._lines[self._heading_line :]
        reader = csv.reader(below, delimiter=self._delimiter, skipinitialspace=True, strict=True)
        while True:
            line = self._heading_line + reader.line_num + 1
            try:
                cells = next(reader, None)
            except csv.Error as error:
                raise SheetError(f"Line {line} isn't CSV: {error}. Look for a stray quotation mark.") from None
            if cells is None:
                return
            repeats_headings = [_column_for(cell) for cell in cells] == self._columns
            if "".join(cells).strip() and not repeats_headings:
                yield line, self._row(line, cells)

    def _row(self, line: int, cells: Sequence[str]) -> dict[str, str]:
        row = dict.fromkeys(COLUMNS, "")
        for place, cell in enumerate(cells):
            column = self._columns[place] if place < len(self._columns) else None
            if column is None and cell.strip():
                raise SheetError(f'Line {line} has more cells than headings. Quote any that holds "{self._delimiter}".')
            if column in COLUMNS:
                row[column] = _unguarded(cell.strip())
        return row

    def _find_headings(self) -> tuple[int, str, list[str]]:
        """Find the first line that has a heading for the address, and what its cells are divided by."""
        for number, line in enumerate(self._lines[:_LINES_BEFORE_HEADINGS], 1):
            for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
                headings = _cells_of(line, delimiter)
                if any(_column_for(heading) == "address" for heading in headings):
                    return number, delimiter, headings
            if "@" in line:
                raise SheetError(f'Line {number} has an address, but no line above it has the heading "address".')
        raise SheetError(f"Line 1 should have the headings, such as {','.join(COLUMNS)}. Only address is needed.")


def _cells_of(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def _column_for(heading: str) -> str:
    name = "_".join(re.findall(r"[^\W_]+", heading.lower()))
    return _OTHER_HEADINGS.get(name, name)


def _unguarded(cell: str) -> str:
    if cell.startswith("'") and _TAKEN_FOR_MORE_THAN_TEXT.match(cell[1:]):
        return cell[1:]
    return cell
