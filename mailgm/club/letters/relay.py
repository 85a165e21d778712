"""Mail whose replies are passed on to another person.

The judge stands between the two. A reply is matched to the mail by its In-Reply-To, and only its new text travels, in
a fresh mail of the judge's. So neither person sees the other's key.
"""

import re
from collections.abc import Iterable, Sequence

from sqlalchemy import bindparam, select

from mailgm.club import outbox
from mailgm.club.commands import passwords
from mailgm.club.commands.answered import inherited_subjects, names_as_parent
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.context import Transaction
from mailgm.club.outbox import Draft
from mailgm.language.passwords import STRUCK, without_passwords
from mailgm.store.mail import MailKind, Outgoing
from mailgm.store.people import Person
from mailgm.store.remarks import ReplyRoute

# A reply key, or the Message-ID that may stand for one.
_KEY = re.compile(r"(?<![a-z0-9])(?:[a-z2-7]{24}|[0-9a-f]{32})(?![a-z0-9])", re.I)
_WORDS_TRIED = 3
_FORWARD = re.compile(r"\[?(?:fwd?|wg|tr|rv|enc|vb) ?:", re.I)

_ROUTES = select(ReplyRoute).where(ReplyRoute.mail_id == bindparam("mail")).order_by(ReplyRoute.number)


def send(transaction: Transaction, reader: Person, draft: Draft, routes: Sequence[ReplyRoute]) -> None:
    """Queue a notice, and record where a reply to it goes. The routes are numbered from 1."""
    mail = outbox.send(transaction, reader, draft)
    for number, route in enumerate(routes, start=1):
        route.mail = mail
        route.number = number
        transaction.session.add(route)


def routes_of(transaction: Transaction, mail: Outgoing | None) -> list[ReplyRoute]:
    """Find where a reply to this mail goes. Only a notice can have anywhere."""
    if mail is None or mail.kind is not MailKind.NOTICE:
        return []
    return list(transaction.session.scalars(_ROUTES, {"mail": mail.id}))


def is_sure_of_route(transaction: Transaction, envelope: Envelope) -> bool:
    """Say whether a reply can be passed on without asking who it is for.

    Unless the letter names its parent, the mail that it answers is a guess. That will do only if the letter has that
    mail's subject, and a reply to any other mail with the subject would go to the same people.
    """
    mail = envelope.answered.mail
    if mail is None or _FORWARD.match(envelope.heading.subject):
        return False
    if names_as_parent(envelope.heading, mail):
        return True
    subject = mail.press_route.subject if mail.press_route else mail.subject
    if subject not in inherited_subjects(envelope.heading):
        return False
    alike = select(Outgoing).where(
        Outgoing.recipient == mail.recipient, Outgoing.subject.in_((subject, f"Re: {subject}"))
    )
    destinations = {_destination(transaction, each) for each in transaction.session.scalars(alike)}
    return len(destinations) == 1


def _destination(transaction: Transaction, mail: Outgoing) -> object:
    """Sum up where a reply to the mail goes, in no more detail than its reader has been shown."""
    route = mail.press_route
    if route is None:
        return tuple((each.person_id, each.game_id) for each in routes_of(transaction, mail))
    if route.is_broadcast:
        # Two broadcasts under one name may have different authors, and being asked or not must not show that.
        return mail.id
    return route.conversation, route.reader


def without_secrets(lines: Iterable[str]) -> str:
    """Join the lines into a text that another person may read, with passwords and keys struck out."""
    text = "\n".join(without_passwords(lines))
    return _KEY.sub(STRUCK, text).strip()


def without_own_password(text: str, writer: Person) -> str:
    """Strike out the writer's password where it stands alone on a line."""
    lone_words = [line.strip() for line in text.splitlines() if len(line.split()) == 1]
    return without_password_among(lone_words, text, writer)


def without_password_among(words: Sequence[str], text: str, writer: Person) -> str:
    """Strike out whichever of these words is the writer's password. Hashing is slow, so few are tried."""
    stored = writer.password_hash
    if stored is None:
        return text
    for word in words[:_WORDS_TRIED]:
        if passwords.matches(word, stored):
            text = text.replace(word, STRUCK)
    return text
