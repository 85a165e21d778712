"""One scan of the inbox and the junk folders: which letters are new, and how the place in each is kept."""

import asyncio
import heapq
import logging
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Protocol

from mailgm.config import ImapSection
from mailgm.post.imap import replies
from mailgm.post.imap.connection import Connection
from mailgm.post.imap.replies import FolderState, ListedFolder, MessageSummary

log = logging.getLogger(__name__)

_CLOCK_SLACK = timedelta(minutes=5)
_USUAL_JUNK = re.compile(r"((inbox|\[gmail\]|\[google mail\])/)?(spam|(junk|bulk)( ?(e-?)?mail)?)", re.IGNORECASE)


@dataclass(frozen=True)
class Cursor:
    """How far a folder has been read. `arrived` is the latest arrival seen there, or the time of the first run.

    A server numbers a folder's messages with rising UIDs. If it ever renumbers them, it changes `uidvalidity`, and then
    only `arrived` can tell which letters we have had.
    """

    uidvalidity: int
    uid: int
    arrived: datetime


class Inbox(Protocol):
    """Where letters and cursors are kept. Each method may block.

    When a server renumbers a folder, a second cursor is kept under the name "FOLDER (renumbered)".
    """

    def cursor(self, mailbox: str) -> Cursor | None:
        """Return the folder's cursor, or None if it has never been read."""

    def move_to(self, mailbox: str, cursor: Cursor) -> None:
        """Save the folder's cursor."""

    def store(self, mailbox: str, cursor: Cursor, raw: bytes, arrived: datetime, oversize: bool) -> None:
        """Commit the letter and the cursor together. Storing the same letter again changes nothing."""


class EarlierMail(Protocol):
    """Picks the letters to read among those that a mailbox held before its first run. Each method may block."""

    def wanted_since(self) -> datetime | None:
        """Return the earliest arrival that can matter, or None if no letter can."""

    def is_wanted(self, header: bytes) -> bool:
        """Say whether to read the letter that has this header."""


@dataclass(frozen=True)
class _NewLetter:
    folder: str
    summary: MessageSummary
    cursor: Cursor


class MailboxScan:
    """One reading of the inbox and the junk folders, to their ends."""

    def __init__(
        self,
        connection: Connection,
        inbox: Inbox,
        settings: ImapSection,
        message_bytes: int,
        launched: datetime,
        earlier_mail: EarlierMail | None,
    ) -> None:
        """Begin a scan. `launched` is when the judge began trying to read the mailbox."""
        self._launched = launched
        self._earlier_mail = earlier_mail
        self._connection = connection
        self._inbox = inbox
        self._settings = settings
        self._message_bytes = message_bytes
        self._open_folder = ""
        self.started = datetime.now(UTC)

    async def store_new_letters(self) -> FolderState:
        """Store every new letter, and return the state in which the inbox was found."""
        main = replies.folder_name(self._settings.mailbox)
        first_run = await asyncio.to_thread(self._inbox.cursor, main) is None
        junk = _junk_folders(await self._connection.folders(), self._settings.junk)
        # The inbox comes last, so that a first run that is cut short is still the first run next time.
        folders = [name for name in junk if name != main]
        folders.append(main)
        queues = []
        for folder in folders:
            state = await self._select(folder)
            queues.append(await self._new_letters(folder, state, first_run))
        # Later orders replace earlier ones, whichever folder each landed in.
        for letter in heapq.merge(*queues, key=lambda letter: letter.summary.arrived):
            await self._store(letter)
        return state

    async def _select(self, folder: str) -> FolderState:
        self._open_folder = folder
        return await self._connection.select(folder)

    async def _new_letters(self, folder: str, state: FolderState, first_run: bool) -> list[_NewLetter]:
        cursor = await self._starting_cursor(folder, state, first_run)
        if state.exists == 0:
            return []
        renumbered = await asyncio.to_thread(self._inbox.cursor, _renumbered(folder))
        if renumbered and renumbered.uidvalidity != state.uidvalidity:
            renumbered = None
        since = renumbered.arrived - _CLOCK_SLACK if renumbered else None
        latest = cursor.arrived
        letters = []
        for summary in await self._summaries_after(cursor.uid, since):
            arrived = min(summary.arrived, datetime.now(UTC))  # A time in the future would hide later letters.
            latest = max(latest, arrived)
            # Renumbered mail is in any order, so `arrived` vouches for nothing new until all of it has been read.
            catching_up = renumbered is not None and summary.uid < renumbered.uid
            read_up_to = cursor.arrived if catching_up else latest
            letters.append(_NewLetter(folder, summary, Cursor(state.uidvalidity, summary.uid, read_up_to)))
        return letters

    async def _starting_cursor(self, folder: str, state: FolderState, first_run: bool) -> Cursor:
        cursor = await asyncio.to_thread(self._inbox.cursor, folder)
        if cursor and cursor.uidvalidity == state.uidvalidity:
            return cursor
        if cursor:
            # The folder has been renumbered, so we read it from the start and skip what arrived before our cursor.
            # That time is saved apart, because a migration may go on copying old mail in for many scans to come.
            mark = Cursor(state.uidvalidity, await self._last_uid(state), cursor.arrived)
            await asyncio.to_thread(self._inbox.move_to, _renumbered(folder), mark)
            cursor = Cursor(state.uidvalidity, 0, cursor.arrived)
        elif first_run:
            cursor = Cursor(state.uidvalidity, await self._last_before_launch(state), self.started)
            if self._earlier_mail and state.exists:
                await self._store_earlier_mail(folder, cursor, self._earlier_mail)
        else:
            cursor = Cursor(state.uidvalidity, 0, self.started)  # The folder is new, so all that it holds is too.
        await asyncio.to_thread(self._inbox.move_to, folder, cursor)
        return cursor

    async def _store_earlier_mail(self, folder: str, start: Cursor, earlier_mail: EarlierMail) -> None:
        """Store the wanted letters among those up to `start`, and log the skipping of the rest.

        Each one stored moves the cursor only as far as itself, so a run that is cut short skips no more than this.
        """
        since = await asyncio.to_thread(earlier_mail.wanted_since)
        recent = await self._summaries_after(0, since - _CLOCK_SLACK) if since else []
        stored = 0
        for summary in recent:
            if summary.uid > start.uid:
                continue
            header = await self._connection.message(summary.uid, headers_only=True)
            if header is None:  # It has just been deleted.
                continue
            if await asyncio.to_thread(earlier_mail.is_wanted, header):
                await self._store(_NewLetter(folder, summary, Cursor(start.uidvalidity, summary.uid, start.arrived)))
                stored += 1
            else:
                log.warning(
                    "Skipped message %d in %s, of %s, which is for no game", summary.uid, folder, summary.arrived
                )
        earlier = [uid for uid in await self._connection.search("ALL") if uid <= start.uid]
        if earlier:
            message = "First reading of %s: skipped %d earlier messages, and read %d that are for running games"
            log.warning(message, folder, len(earlier) - stored, stored)

    async def _last_before_launch(self, state: FolderState) -> int:
        """Find the last UID of the mail that was there before the judge, which is mostly skipped.

        What came while the first connection was being made, or was failing, is for the judge.
        """
        last = await self._last_uid(state)
        if not state.exists or self.started.replace(microsecond=0) <= self._launched:
            return last
        for summary in await self._summaries_after(0, self._launched):
            if summary.arrived <= self.started:
                last = min(last, summary.uid - 1)
        return last

    async def _last_uid(self, state: FolderState) -> int:
        if state.uidnext:
            return state.uidnext - 1
        return max(await self._connection.search("ALL"), default=0)

    async def _summaries_after(self, uid: int, since: datetime | None) -> list[MessageSummary]:
        criteria = f"UID {uid + 1}:*"
        if since:  # SINCE goes by the day, in the server's own time zone.
            criteria += f" SINCE {replies.search_date(since - timedelta(days=1))}"
        # RFC 3501 6.4.8: "n:*" always includes the last message, even when its UID is below n.
        uids = [found for found in await self._connection.search(criteria) if found > uid]
        summaries = await self._connection.summaries(uids)
        if since is None:
            return summaries
        return [summary for summary in summaries if summary.arrived >= since]

    async def _store(self, letter: _NewLetter) -> None:
        folder = letter.folder
        summary = letter.summary
        if folder != self._open_folder:
            state = await self._select(folder)
            if state.uidvalidity != letter.cursor.uidvalidity:
                raise self._connection.failure(f"the folder {folder} was renumbered while it was being read")
        oversize = summary.size > self._message_bytes
        raw = await self._connection.message(summary.uid, headers_only=oversize)
        if raw and not oversize and len(raw) > self._message_bytes:  # Some servers only estimate the size.
            oversize = True
            raw = await self._connection.message(summary.uid, headers_only=True)
        if raw is not None:
            await asyncio.to_thread(self._inbox.store, folder, letter.cursor, raw, summary.arrived, oversize)
            await self._connection.mark_seen(summary.uid)


def _renumbered(folder: str) -> str:
    return f"{folder} (renumbered)"


def _junk_folders(folders: list[ListedFolder], configured: str | None) -> list[str]:
    selectable = [folder for folder in folders if not folder.flags & {"\\noselect", "\\nonexistent"}]
    return [folder.name for folder in selectable if _is_junk(folder, configured)]


def _is_junk(folder: ListedFolder, configured: str | None) -> bool:
    if configured:
        return folder.name.lower() == replies.folder_name(configured).lower()
    if "\\junk" in folder.flags:
        return True
    path = folder.name.replace(folder.delimiter, "/")
    return bool(_USUAL_JUNK.fullmatch(path))
