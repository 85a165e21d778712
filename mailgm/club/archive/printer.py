"""Writing one part of the site, and remembering which files belong to it."""

import hashlib
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mailgm.club.archive.folder import Folder
from mailgm.club.context import Transaction
from mailgm.reports.site import render
from mailgm.reports.site.contents import Card, Masthead
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

log = logging.getLogger(__name__)


class Printer:
    def __init__(self, transaction: Transaction, folder: Folder, masthead: Masthead) -> None:
        self.transaction, self.folder, self.masthead = transaction, folder, masthead
        self.files: list[str] = []

    def file(self, path: str, content: bytes) -> None:
        self.folder.write(path, content)
        self.files.append(path)

    def page(self, template: str, path: str, **values: object) -> None:
        self.file(path, render(template, path, self.masthead, **values))

    def kept(self, path: str) -> bool:
        """For a picture whose name changes whenever it does: whether it is there already."""
        if found := self.folder.has(path):
            self.files.append(path)
        return found

    def map(self, path: str, variant: Variant, position: Position, run: Sequence[Adjudication], title: str) -> str:
        """Returns its path, or nothing if it can't be drawn. The position and the run are the public's views."""
        if not variant.board.provinces:
            return ""
        if self.kept(path):
            return path
        from mailgm.reports.maps import draw_png

        try:
            picture = draw_png(variant, position, run[0] if run else None, title, run[1:])
        except Exception as error:
            log.error("%s couldn't be drawn: %s", path, type(error).__name__)
            return ""
        self.file(path, picture)
        return path


@dataclass(frozen=True)
class SitePart:
    """Pages that are written together."""

    name: str
    stamp: str
    """Changes whenever the pages might."""
    write: Callable[[Printer], tuple[Card, ...]]


def digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


def sheet_path(variant_id: str) -> str:
    """A variant's ID is a folder's name, and may hold anything."""
    plain = re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,60}", variant_id)
    return f"rules/{variant_id if plain else digest(variant_id)}.html"
