"""The static site: writing all of it, and keeping it current."""

import logging
import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from sqlalchemy import func, select

from mailgm.club.context import Services, Transaction
from mailgm.store.games import Game
from mailgm.store.log import Entry
from mailgm.store.mail import Letter, LetterState, Outgoing
from mailgm.store.zine import Issue

if TYPE_CHECKING:
    from mailgm.club.archive.edition import Edition

log = logging.getLogger(__name__)

_SECONDS_AT_A_TIME = 10
_RETRY = timedelta(minutes=5)
# Whatever the site shows is changed by a letter, by a turn or by an issue.
_PULSE = select(
    select(func.max(Letter.id)).scalar_subquery(),
    select(func.count()).where(Letter.state == LetterState.WAITING).scalar_subquery(),
    select(func.max(Outgoing.id)).scalar_subquery(),
    select(func.max(Entry.id)).scalar_subquery(),
    select(func.sum(Game.turn)).scalar_subquery(),
    select(func.max(Issue.number)).scalar_subquery(),
)


@dataclass
class _Watch:
    pulse: object = None
    """What it was when the site was last current."""
    resting_until: datetime | None = None


_watches: WeakKeyDictionary[Services, _Watch] = WeakKeyDictionary()


def write_site(services: Services, directory: Path, now: datetime) -> "Edition":
    """Every page is checked, so this also mends a site that has lost files."""
    return _pass(services, directory, now, whole=True)


def refresh(services: Services, now: datetime) -> None:
    """Never raises. A long job is done a few seconds at a time, so that letters are answered in between."""
    directory = services.config.site.directory if services.config.site else None
    if directory is None:
        return
    watch = _watches.setdefault(services, _Watch())
    if watch.resting_until and now < watch.resting_until:
        return
    try:
        with services.database.reading() as session:
            pulse = tuple(session.execute(_PULSE).one())
        if pulse == watch.pulse and not watch.resting_until and (directory / "index.html").exists():
            return
        edition = _pass(services, directory, now, whole=False)
        faults, watch.pulse = edition.faults, pulse if edition.finished else None
    except BlockingIOError:
        return
    except Exception as error:
        faults = [str(error) if isinstance(error, OSError) else type(error).__name__]
    watch.resting_until = now + _RETRY if faults else None
    if faults:
        log.error("The site couldn't be brought up to date: %s", "; ".join(faults[:3]))


def _pass(services: Services, directory: Path, now: datetime, whole: bool) -> "Edition":
    """A judge that has no site never loads the templates."""
    from mailgm.club.archive import folder
    from mailgm.club.archive.edition import Edition

    with folder.opened(directory, wait=whole) as opened, services.database.reading() as session:
        until = float("inf") if whole else time.monotonic() + _SECONDS_AT_A_TIME
        edition = Edition(Transaction(services, session, now), opened, whole, until)
        edition.write()
    return edition
