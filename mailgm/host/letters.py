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
class Line:
    number: int
    arrived: datetime
    state: LetterState
    sender: str | None
    why: str


def lines(session: Session, states: tuple[LetterState, ...]) -> list[Line]:
    columns = select(Letter.id, Letter.arrived, Letter.state, Letter.sender, Letter.why)
    return [Line(*row) for row in session.execute(columns.where(Letter.state.in_(states)).order_by(Letter.id))]


def find(session: Session, number: int) -> Letter:
    letter = session.get(Letter, number)
    if letter is None:
        raise HostError(f"There is no letter {number}. `mailgm letters list` gives the numbers.")
    return letter


def in_words(letter: Letter, limits: Limits) -> str:
    """Its heading and the text of each part, quotations and all."""
    heading = read_heading(letter.raw)
    head = [
        f"Letter {letter.id}: {letter.state}" + (f" ({letter.why})" if letter.why else ""),
        f"Arrived: {letter.arrived:%Y-%m-%d %H:%M:%S} UTC, by {letter.via}",
        f"From: {heading.name} <{heading.sender or 'no one sender'}>",
        f"Subject: {heading.subject}",
    ]
    try:
        parts = [
            part.text() if part.media_type.startswith("text/") else f"[{part.media_type}, {len(part.content):,} bytes]"
            for part in read_parts(as_sent(letter.raw), limits).leaves()
        ]
    except Unreadable:
        parts = ["[Its parts are past the limits. --raw gives its bytes.]"]
    return "\n\n".join(["\n".join(head), *parts]).replace("\r\n", "\n")


def put_back(session: Session, number: int) -> None:
    """It keeps its time of arrival, so orders that came in time still count."""
    letter = _take(session, number)
    if letter.state is not LetterState.SET_ASIDE:
        raise HostError(f"Letter {number} is {letter.state}. Only one that is set aside can be tried again.")
    letter.state, letter.why = LetterState.WAITING, ""


def drop(session: Session, number: int) -> None:
    letter = _take(session, number)
    if letter.state not in UNFINISHED:
        raise HostError(f"Letter {number} is already {letter.state}.")
    letter.state, letter.why, letter.held = LetterState.IGNORED, "the host dropped it", None


def _take(session: Session, number: int) -> Letter:
    """Locked first, so that its state is read after any judge that is handling it has finished."""
    session.execute(select(Letter.id).where(Letter.id == number).with_for_update())
    return find(session, number)
