"""Writing one part of the site, and remembering which files belong to it."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mailgm.club.archive.folder import Folder
from mailgm.club.context import Transaction
from mailgm.club.outbox import drawing
from mailgm.reports.site import render
from mailgm.reports.site.contents import Card, Link, Masthead
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant
from mailgm.store.mail import Blob, Enclosure


class PartWriter:
    """Writes the files of one part of the site, and keeps the list of them.

    A picture's path changes whenever the picture does. So one that is there already is never made again.
    """

    def __init__(self, transaction: Transaction, folder: Folder, masthead: Masthead) -> None:
        self.transaction = transaction
        self.files: list[str] = []
        self._folder = folder
        self.masthead = masthead

    def file(self, path: str, content: bytes) -> None:
        """Write a file of this part."""
        self._folder.write(path, content)
        self.files.append(path)

    def page(self, template: str, path: str, **values: object) -> None:
        """Write a page from a template."""
        self.file(path, render(template, path, self.masthead, **values))

    def stored_picture(self, path: str, picture: Enclosure) -> None:
        """Write a picture that went out with a mail."""
        if self._folder.has(path):
            self.files.append(path)
            return
        if picture.is_map_to_draw:
            content = drawing.draw_stored(self.transaction.services, picture.digest)
        else:
            content = self.transaction.session.get_one(Blob, picture.digest).content
        if content is not None:
            self.file(path, content)

    def content_of(self, path: str) -> bytes | None:
        """Read back a file of this part, or return None if it has none at that path."""
        if path not in self.files:
            return None
        return (self._folder.top / path).read_bytes()

    def map(self, path: str, variant: Variant, position: Position, run: Sequence[Adjudication], title: str) -> str:
        """Draw a map and return its path, or "" if there is none. The position and run must be the public's views."""
        if self._folder.has(path):
            self.files.append(path)
            return path
        picture = drawing.draw(path, variant, position, run, title)
        if picture is None:
            return ""
        self.file(path, picture)
        return path


@dataclass(frozen=True)
class SitePart:
    """Pages that are written together."""

    name: str
    stamp: str
    """Changes whenever the pages might."""
    write: Callable[[PartWriter], tuple[Card, ...]]
    """Writes the pages, and returns the cards by which the site's lists link to them."""


def digest(*facts: object) -> str:
    """Return a short hash of these values, for a stamp or a file's name."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


def sheet_path(variant_id: str) -> str:
    """Return the path of a variant's rules sheet. An ID is a folder's name, so one that is unsafe is hashed."""
    is_safe = re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,60}", variant_id)
    name = variant_id if is_safe else digest(variant_id)
    return f"rules/{name}.html"


def game_rules_path(name: str) -> str:
    """Return the path of the page with one game's own settings, rules and map."""
    return f"games/{name}/rules.html"


def neighbours(links: Sequence[Link], place: int) -> tuple[Link | None, Link | None]:
    """Return the links before and after the one in this place. Either is None at its end of the list."""
    before = links[place - 1] if place > 0 else None
    after = links[place + 1] if place + 1 < len(links) else None
    return before, after
