"""Looking at stored letters, and deciding about those that the judge could not handle."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.host import HostError
from mailgm.limits import Limits
from mailgm.post.reading import Unreadable, read_heading
from mailgm.post.reading.fields import as_sent
from mailgm.post.reading.mime import read_parts
from mailgm.store.mail import Letter, LetterState

UNFINISHED = (LetterState.SET_ASIDE, LetterState.HELD, LetterState.WAITING)


@dataclass(frozen=True)
class LetterSummary:
    """Holds what a list of letters shows of each."""

    number: int
    arrived: datetime
    state: LetterState
    sender: str | None
    why: str


def summaries(session: Session, states: tuple[LetterState, ...]) -> list[LetterSummary]:
    """List the letters that are in any of these states, the oldest first."""
    columns = select(Letter.id, Letter.arrived, Letter.state, Letter.sender, Letter.why)
    rows = session.execute(columns.where(Letter.state.in_(states)).order_by(Letter.id))
    return [LetterSummary(*row) for row in rows]


def find(session: Session, number: int) -> Letter:
    """Load the letter with this number. Raises HostError if there is none."""
    letter = session.get(Letter, number)
    if letter is None:
        raise HostError(f"There is no letter {number}. `mailgm letters list` gives the numbers.")
    return letter


def as_text(letter: Letter, limits: Limits) -> str:
    """Set a letter out for the host to read: its heading, and the text of each part, quotations and all."""
    heading = read_heading(letter.raw)
    why = f" ({letter.why})" if letter.why else ""
    heading_lines = [
        f"Letter {letter.id}: {letter.state}{why}",
        f"Arrived: {letter.arrived:%Y-%m-%d %H:%M:%S} UTC, by {letter.via}",
        f"From: {heading.name} <{heading.sender or 'no one sender'}>",
        f"Subject: {heading.subject}",
    ]
    paragraphs = ["\n".join(heading_lines), *_part_texts(letter.raw, limits)]
    return "\n\n".join(paragraphs).replace("\r\n", "\n")


def queue_again(session: Session, number: int) -> None:
    """Put a letter that was set aside back in the queue.

    It keeps its time of arrival, so orders that came in time still count.
    """
    letter = _find_and_lock(session, number)
    if letter.state is not LetterState.SET_ASIDE:
        raise HostError(f"Letter {number} is {letter.state}. Only one that is set aside can be tried again.")
    letter.state = LetterState.WAITING
    letter.why = ""


def drop(session: Session, number: int) -> None:
    """Give up on a letter that is set aside, held or waiting. It stays readable."""
    letter = _find_and_lock(session, number)
    if letter.state not in UNFINISHED:
        raise HostError(f"Letter {number} is already {letter.state}.")
    letter.state = LetterState.IGNORED
    letter.why = "the host dropped it"
    letter.held = None


def _part_texts(raw: bytes, limits: Limits) -> list[str]:
    texts = []
    try:
        for part in read_parts(as_sent(raw), limits).leaves():
            if part.media_type.startswith("text/"):
                texts.append(part.text())
            else:
                texts.append(f"[{part.media_type}, {len(part.content):,} bytes]")
    except Unreadable:
        return ["[Its parts are past the limits. --raw gives its bytes.]"]
    return texts


def _find_and_lock(session: Session, number: int) -> Letter:
    """Load a letter once it is locked, so that its state is read after any judge that is handling it has finished."""
    session.execute(select(Letter.id).where(Letter.id == number).with_for_update())
    return find(session, number)
