"""Writing mail. It is stored in the transaction that caused it, and `dispatch` sends it afterwards."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from mailgm.club.context import Transaction
from mailgm.club.outbox import keys
from mailgm.post.compose import Attachment
from mailgm.store.games import Game
from mailgm.store.mail import Blob, Enclosure, Kind, Outgoing, SharedBody
from mailgm.store.people import Person, Role

FIRST, ORDINARY, BULK = 0, 1, 2
_PRIORITIES = {Kind.RESULTS: FIRST, Kind.REMINDER: FIRST, Kind.ISSUE: BULK}


@dataclass(frozen=True)
class Draft:
    kind: Kind
    subject: str
    text: str
    game: Game | None = None
    enclosures: Sequence[Enclosure] = ()
    thread: tuple[str, ...] = ()
    headers: Mapping[str, str] | None = None
    shared: SharedBody | None = None
    html: str | None = None


def send(transaction: Transaction, person: Person, draft: Draft, role: Role | None = None) -> Outgoing:
    """Mail to the address on record, with a key that proves a reply."""
    key = keys.key_for(transaction, person, draft.game, role or keys.role_of(transaction, person, draft.game))
    return send_to_address(transaction, person.address, draft, key=key)


def send_to_address(
    transaction: Transaction, address: str, draft: Draft, key: str | None = None, token: str | None = None
) -> Outgoing:
    """The Message-ID is as hard to guess as a key, and stands for the key where the host has no plus-addressing."""
    judge, game, label = transaction.config.judge, draft.game, token or key
    mail = Outgoing(
        message_id=f"<{secrets.token_hex(16)}@{judge.domain}>",
        recipient=address,
        kind=draft.kind,
        game_id=game.id if game else None,
        game_name=game.name if game else None,
        turn=game.turn if game else None,
        key=key,
        token=token,
        reply_to=keys.labelled(judge.address, game, label) if label and judge.key_in == "address" else judge.address,
        thread=draft.thread,
        headers=draft.headers,
        shared=draft.shared,
        html=draft.html,
        enclosures=tuple(draft.enclosures),
        written=transaction.now,
        priority=_PRIORITIES.get(draft.kind, ORDINARY),
        subject=draft.subject,
        text=draft.text.rstrip("\n") + "\n",
    )
    transaction.session.add(mail)
    return mail


def notify(transaction: Transaction, people: Iterable[Person], game: Game | None, subject: str, text: str) -> None:
    draft = Draft(Kind.NOTICE, f"{game.name}: {subject}" if game else subject, text, game)
    for person in dict.fromkeys(people):
        send(transaction, person, draft)


def tell_gm(transaction: Transaction, game: Game | None, subject: str, text: str) -> None:
    """Only a GM who doesn't play in the game hears of it."""
    notify(transaction, transaction.referees(game) if game else transaction.editors(), game, subject, text)


def keep(transaction: Transaction, content: bytes) -> str:
    """Store the bytes once, however many mails carry them, and return their digest."""
    digest = hashlib.sha256(content).hexdigest()
    if transaction.session.scalar(select(Blob.digest).where(Blob.digest == digest)) is None:
        transaction.session.add(Blob(digest=digest, content=content))
    return digest


def enclose(transaction: Transaction, attachment: Attachment) -> Enclosure:
    digest, parameters = keep(transaction, attachment.content), tuple(attachment.parameters.items())
    return Enclosure(digest, attachment.filename, attachment.media_type, attachment.content_id, parameters)
