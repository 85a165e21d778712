"""Finding the line on which each key of a TOML or JSON file stands, which the standard parsers don't say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN_PATTERNS = (
    r"#.*",  # A comment
    r'"""(?:\\[^\0]|[^\\])*?"{3,5}',  # A string of several lines, with escapes
    r"'''[^\0]*?'{3,5}",  # A string of several lines, without
    r'"(?:\\.|[^"\\])*"',  # A string of one line, with escapes
    r"'[^']*'",  # A string of one line, without
    r"[][{}=:,.\n]",  # Punctuation, or the end of a line
    r"""[^][{}=:,.\s"'#]+""",  # A bare key, a number or a word
)
_TOKEN = re.compile("|".join(_TOKEN_PATTERNS))
_END_OF_FILE = ""


class _Token(NamedTuple):
    text: str
    line: int

    @property
    def unquoted(self) -> str:
        return self.text.strip("\"'")


class KeyLines:
    """Indexes a file's keys and list items by line. Keys are spelt as faults spell them: `parts[2].use`.

    The text must already have parsed. It is TOML, or else a drawing in JSON, whose keys all go under `drawing`.
    """

    def __init__(self, text: str, is_drawing: bool = False) -> None:
        self.of_keys: dict[str, int] = {}
        self.of_items: dict[tuple[str, str], int] = {}
        """The line of each string in a list, by the list's key and the string."""
        self._unread = list(_tokens(text))
        self._unread.reverse()  # The next token is the last, where it is quick to pop.
        self._row_counts: dict[str, int] = {}
        """How many `[[name]]` headings there have been, by name."""
        if is_drawing:
            self._read_value("drawing")
        else:
            self._read_document()

    def _take(self) -> _Token:
        if not self._unread:
            return _Token(_END_OF_FILE, 0)
        return self._unread.pop()

    def _peek(self) -> str:
        if not self._unread:
            return _END_OF_FILE
        return self._unread[-1].text

    def _read_document(self) -> None:
        table_path = ""
        while self._unread:
            if self._peek() == "\n":
                self._take()
            elif self._peek() == "[":
                table_path = self._read_heading()
            else:
                self._read_value(self._read_key(table_path))

    def _read_heading(self) -> str:
        """Read `[table]` or `[[row]]`, and return its path."""
        line = self._take().line
        if self._peek() == "[":
            self._take()
            path = self._read_key("")
            self._take()
            self._row_counts[path] = self._row_counts.get(path, 0) + 1
            path = f"{path}[{self._row_counts[path]}]"
        else:
            path = self._read_key("")
        self.of_keys[path] = line
        return path

    def _read_key(self, path: str) -> str:
        """Read a dotted key and the mark that ends it, and return `path` with the key added."""
        while (token := self._take()).text not in ("=", ":", "]", _END_OF_FILE):
            if token.text == ".":
                # In TOML, a key that goes on through a list of tables means that list's latest row.
                if path in self._row_counts:
                    path += f"[{self._row_counts[path]}]"
            elif token.text != "\n":
                path = ".".join(step for step in (path, token.unquoted) if step)
                self.of_keys.setdefault(path, token.line)
        return path

    def _read_value(self, path: str) -> None:
        while self._peek() == "\n":
            self._take()
        opening = self._take().text
        if opening == "{":
            while self._has_another_entry():
                self._read_value(self._read_key(path))
        elif opening == "[":
            self._read_list(path)
        else:
            # A number or a date may be several tokens, since it can hold dots and colons.
            while self._peek() not in (",", "]", "}", "\n", _END_OF_FILE):
                self._take()

    def _read_list(self, path: str) -> None:
        number = 0
        while self._has_another_entry():
            number += 1
            first_token = self._unread[-1]
            self.of_keys[f"{path}[{number}]"] = first_token.line
            self.of_items.setdefault((path, first_token.unquoted), first_token.line)
            self._read_value(f"{path}[{number}]")

    def _has_another_entry(self) -> bool:
        """Move on to the next entry of a list or an inline table, or else past its closing bracket."""
        while self._peek() in (",", "\n"):
            self._take()
        if self._peek() in ("]", "}", _END_OF_FILE):
            self._take()
            return False
        return True


def _tokens(text: str) -> Iterator[_Token]:
    line = 1
    for found in _TOKEN.finditer(text):
        if not found[0].startswith("#"):
            yield _Token(found[0], line)
        line += found[0].count("\n")
