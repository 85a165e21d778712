"""One pass over the whole site, which writes the parts that have changed since the last."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import version

from mailgm.club.archive import front, games, library
from mailgm.club.archive.folder import Folder
from mailgm.club.archive.printer import Printer, SitePart, digest
from mailgm.club.context import Transaction
from mailgm.config import Site
from mailgm.reports.site import design
from mailgm.reports.site.contents import Card, Masthead
from mailgm.rules.records import decode, encode, record

RECORD = ".mailgm-site.json"


@record("site-part")
class Written:
    stamp: str
    files: tuple[str, ...] = ()
    cards: tuple[Card, ...] = ()


@dataclass
class Edition:
    transaction: Transaction
    folder: Folder
    afresh: bool = False
    """Trust no stamp."""
    until: float = float("inf")
    """By the monotonic clock, when to leave the rest for the next pass."""
    finished: bool = True
    faults: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        judge, site = self.transaction.config.judge, self.transaction.config.site or Site()
        self._masthead = Masthead(judge.title, site.url or "", judge.address if site.show_judge_address else "")
        self._look = digest(version("mailgm"), design(), self._masthead, judge.timezone)
        self._before = _read_record(self.folder)
        self._now: dict[str, Written] = {}
        self._begun = False

    def write(self) -> None:
        session = self.transaction.session
        played, issues = self._cards(games.parts(session)), self._cards(library.issues(session))
        games_stamp = digest([each.stamp for name, each in self._now.items() if name.startswith("game ")])
        variants = self._cards(library.sheets(self.transaction.services.library))
        self.until = float("inf")
        self._cards(front.parts(self.transaction, games_stamp, played, issues, variants))
        if self._now != self._before:
            # A web host may serve this file too, and guess from a title in it that it is a page.
            written = json.dumps(encode(self._now), separators=(",", ":")).replace("<", "\\u003c")
            self.folder.write(RECORD, written.encode())
        self.folder.keep_only({RECORD, *(path for each in self._now.values() for path in each.files)})

    def _cards(self, parts: Iterable[SitePart]) -> list[Card]:
        cards: list[Card] = []
        for part in parts:
            self._now[part.name] = self._current(part)
            cards += self._now[part.name].cards
        return cards

    def _current(self, part: SitePart) -> Written:
        """A part that fails keeps its old pages, and the others go on."""
        stamp, before = digest(self._look, part.stamp), self._before.get(part.name, Written(""))
        if stamp == before.stamp and not self.afresh:
            return before
        if self._begun and time.monotonic() > self.until:
            self.finished = False
            return before
        printer = Printer(self.transaction, self.folder, self._masthead)
        try:
            cards = part.write(printer)
        except Exception as error:
            # Any other error's message might quote a secret.
            self.faults.append(f"{part.name}: {error if isinstance(error, OSError) else type(error).__name__}")
            return Written("", tuple(dict.fromkeys([*before.files, *printer.files])), before.cards)
        self._begun = True
        return Written(stamp, tuple(printer.files), cards)


def _read_record(folder: Folder) -> dict[str, Written]:
    """Without a readable one, everything is written again."""
    try:
        found = decode(json.loads((folder.top / RECORD).read_bytes())) if folder.has(RECORD) else {}
        return {name: each for name, each in found.items() if isinstance(each, Written)}
    except (ValueError, TypeError, KeyError, AttributeError):
        return {}
