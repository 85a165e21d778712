"""The static site: writing all of it, and keeping it current."""

import logging
import math
import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from weakref import WeakKeyDictionary

from sqlalchemy import func, select

from mailgm.club.archive import folder
from mailgm.club.archive.update import SiteUpdate, describe_fault
from mailgm.club.context import Services, Transaction
from mailgm.store.games import Game
from mailgm.store.log import LogEntry
from mailgm.store.mail import Letter, LetterState, Outgoing
from mailgm.store.zine import Issue

log = logging.getLogger(__name__)

_SECONDS_AT_A_TIME = 10
_RETRY = timedelta(minutes=5)
_FAULTS_LOGGED = 3


@dataclass
class _LastRefresh:
    """What one process remembers between refreshes."""

    activity: tuple[object, ...] | None = None
    """What `_activity` gave when the site was last current."""
    retry_at: datetime | None = None
    """When to try again, if there was a fault."""


_last_refreshes: WeakKeyDictionary[Services, _LastRefresh] = WeakKeyDictionary()


def write_site(services: Services, directory: Path, now: datetime) -> SiteUpdate:
    """Write the whole site. Every page is checked, so this also mends a site that has lost files."""
    return _update(services, directory, now, whole=True)


def refresh(services: Services, now: datetime) -> None:
    """Write the pages of the configured site that have changed. A fault is logged, and never raised.

    A long job is done a few seconds at a time, so that letters are answered in between.
    """
    site = services.config.site
    if site is None or site.directory is None:
        return
    last = _last_refreshes.setdefault(services, _LastRefresh())
    if last.retry_at and now < last.retry_at:
        return
    try:
        activity = _activity(services)
        if activity == last.activity and not last.retry_at and (site.directory / "index.html").exists():
            return
        update = _update(services, site.directory, now, whole=False)
        last.activity = activity if update.finished else None
        faults = update.faults
    except BlockingIOError:
        return  # Another process is writing the site.
    except Exception as error:
        faults = [describe_fault(error)]
    if faults:
        last.retry_at = now + _RETRY
        log.error("The site couldn't be brought up to date: %s", "; ".join(faults[:_FAULTS_LOGGED]))
    else:
        last.retry_at = None


def _activity(services: Services) -> tuple[object, ...]:
    """Return figures that change with every letter, turn and issue. Nothing else changes what the site shows."""
    figures = select(
        select(func.max(Letter.id)).scalar_subquery(),
        select(func.count()).where(Letter.state == LetterState.WAITING).scalar_subquery(),
        select(func.max(Outgoing.id)).scalar_subquery(),
        select(func.max(LogEntry.id)).scalar_subquery(),
        select(func.sum(Game.turn)).scalar_subquery(),
        select(func.max(Issue.number)).scalar_subquery(),
    )
    with services.database.reading() as session:
        return tuple(session.execute(figures).one())


def _update(services: Services, directory: Path, now: datetime, whole: bool) -> SiteUpdate:
    with folder.opened(directory, wait=whole) as site_folder, services.database.reading() as session:
        until = math.inf if whole else time.monotonic() + _SECONDS_AT_A_TIME
        update = SiteUpdate(Transaction(services, session, now), site_folder, afresh=whole, until=until)
        update.write()
    return update
