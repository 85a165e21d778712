"""Looking at the mail that hasn't reached its recipient, and deciding about it."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select, true
from sqlalchemy.orm import Session

from mailgm.club.outbox import pause
from mailgm.host import HostError
from mailgm.store.mail import MailKind, MailState, Outgoing, PauseCause

_UNDELIVERED = (MailState.QUEUED, MailState.REFUSED, MailState.BOUNCED)


@dataclass(frozen=True)
class MailSummary:
    """Describes one mail, without its text. Its fields are keys of `mailgm outbox --json`."""

    number: int
    written: datetime
    state: MailState
    kind: MailKind
    game: str | None
    recipient: str
    why: str
    recipient_at_fault: bool


def summaries(session: Session, everything: bool) -> list[MailSummary]:
    """List the mails that are queued, refused or bounced, or else all of them, the oldest first."""
    query = select(
        Outgoing.id,
        Outgoing.written,
        Outgoing.state,
        Outgoing.kind,
        Outgoing.game_name,
        Outgoing.recipient,
        Outgoing.trouble,
        Outgoing.recipient_at_fault,
    )
    if not everything:
        query = query.where(Outgoing.state.in_(_UNDELIVERED))
    return [MailSummary(*row) for row in session.execute(query.order_by(Outgoing.id))]


def pause_in_words(session: Session, outage_began_by: datetime) -> str | None:
    """Say why sending is paused, if mail is waiting. A server that went down after the given time isn't reported."""
    paused = pause.current(session)
    waiting = session.scalar(select(Outgoing.id).where(Outgoing.state == MailState.QUEUED).limit(1))
    if paused is None or waiting is None:
        return None
    if paused.cause is PauseCause.SERVER and paused.since > outage_began_by:
        return None
    return f"Sending has been paused since {paused.since:%Y-%m-%d %H:%M} UTC. {paused.why}"


def retry(session: Session, now: datetime) -> None:
    """End the pause in sending and every queued mail's wait."""
    pause.cut_short(session, now)
    pause.release(session, true())


def drop(session: Session, number: int) -> None:
    """Give up on a queued mail. It isn't counted against its recipient."""
    mail = session.get(Outgoing, number, with_for_update=True)
    if mail is None:
        raise HostError(f"There is no mail {number}. `mailgm outbox` gives the numbers.")
    if mail.state is not MailState.QUEUED:
        raise HostError(f"Mail {number} is already {mail.state}.")
    mail.state = MailState.DROPPED
