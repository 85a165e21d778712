"""One pass over the whole site, which writes the parts that have changed since the last.

The site is divided into parts, such as one game's pages, and each part has a stamp that changes whenever its pages
might. A file in the site's folder records each part's stamp and files, so a part whose stamp is the same is skipped.
"""

import json
import math
import time
from collections.abc import Iterable
from importlib.metadata import version

from mailgm.club.archive import games, issues, lists, openings, variants
from mailgm.club.archive.folder import Folder
from mailgm.club.archive.writer import PartWriter, SitePart, digest
from mailgm.club.context import Transaction
from mailgm.config import Site
from mailgm.reports.site import design
from mailgm.reports.site.contents import Card, Masthead
from mailgm.rules.records import decode, encode, record

RECORD = ".mailgm-site.json"


@record("site-part")
class WrittenPart:
    """What is remembered of a part once it has been written."""

    stamp: str
    files: tuple[str, ...] = ()
    cards: tuple[Card, ...] = ()


class SiteUpdate:
    """One pass over the site.

    With `afresh`, no stamp is trusted. `until` is when, by the monotonic clock, to leave the rest for the next pass.
    """

    def __init__(self, transaction: Transaction, folder: Folder, afresh: bool, until: float) -> None:
        self.folder = folder
        self.finished = True
        """False if time ran out before every part was current."""
        self.faults: list[str] = []
        self._transaction = transaction
        self._afresh = afresh
        self._until = until

        judge = transaction.config.judge
        site = transaction.config.site or Site()
        shown_address = judge.address if site.show_judge_address else ""
        self._masthead = Masthead(judge.title, site.url or "", shown_address)
        self._design_stamp = digest(version("mailgm"), design(), self._masthead, judge.timezone)
        self._old_parts = _read_record(folder)
        self._new_parts: dict[str, WrittenPart] = {}
        self._has_written = False

    def write(self) -> None:
        """Write the parts that have changed, and delete the files that no part has any longer."""
        transaction = self._transaction
        game_cards = self._update_parts(games.parts(transaction.session))
        games_stamp = digest([part.stamp for part in self._new_parts.values()])
        issue_cards = self._update_parts(issues.parts(transaction.session, transaction.config.judge.paper))
        variant_cards = self._update_parts(variants.parts(transaction.services.library))
        # The lists are written however late it is, so that they link to whatever pages there now are.
        self._until = math.inf
        self._update_parts(openings.parts(transaction))
        self._update_parts(lists.parts(transaction, games_stamp, game_cards, issue_cards, variant_cards))

        if self._new_parts != self._old_parts:
            _write_record(self.folder, self._new_parts)
        wanted = {RECORD}
        for part in self._new_parts.values():
            wanted.update(part.files)
        self.folder.keep_only(wanted)

    def _update_parts(self, parts: Iterable[SitePart]) -> list[Card]:
        cards: list[Card] = []
        for part in parts:
            written = self._update_part(part)
            self._new_parts[part.name] = written
            cards += written.cards
        return cards

    def _update_part(self, part: SitePart) -> WrittenPart:
        stamp = digest(self._design_stamp, part.stamp)
        old = self._old_parts.get(part.name, WrittenPart(""))
        if stamp == old.stamp and not self._afresh:
            return old
        # Each pass writes at least one part, so that the site gets there in the end.
        if self._has_written and time.monotonic() > self._until:
            self.finished = False
            return old
        writer = PartWriter(self._transaction, self.folder, self._masthead)
        try:
            cards = part.write(writer)
        except Exception as error:
            # The part keeps its old pages and the others go on. With no stamp, it is tried again next time.
            self.faults.append(f"{part.name}: {describe_fault(error)}")
            files = tuple(dict.fromkeys([*old.files, *writer.files]))
            return WrittenPart("", files, old.cards)
        self._has_written = True
        return WrittenPart(stamp, tuple(writer.files), cards)


def describe_fault(error: Exception) -> str:
    """Describe an error for the log. Only a file system's own message is given, since another might quote a secret."""
    return str(error) if isinstance(error, OSError) else type(error).__name__


def _read_record(folder: Folder) -> dict[str, WrittenPart]:
    """Read what the last pass wrote. If the record is missing or damaged, everything is written again."""
    if not folder.has(RECORD):
        return {}
    try:
        parts = decode(json.loads((folder.top / RECORD).read_bytes()))
        return {name: part for name, part in parts.items() if isinstance(part, WrittenPart)}
    except (ValueError, TypeError, KeyError, AttributeError):
        return {}


def _write_record(folder: Folder, parts: dict[str, WrittenPart]) -> None:
    text = json.dumps(encode(parts), separators=(",", ":"))
    # A web host may serve this file too, and guess from markup in a title that it is a page.
    folder.write(RECORD, text.replace("<", "\\u003c").encode())
