"""Writing mail. It is stored in the transaction that caused it, and `dispatch` sends it afterwards."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from mailgm import budget
from mailgm.club.context import Transaction
from mailgm.club.outbox import keys, quota
from mailgm.post.compose import Attachment
from mailgm.store.games import Game
from mailgm.store.mail import Blob, Enclosure, MailKind, Outgoing, SharedBody
from mailgm.store.people import Person, Role

_STEPS_PER_MAIL = 350
"""What it takes to compose and send a mail. It counts against the letter that causes the mail."""


@dataclass(frozen=True)
class Draft:
    """A mail that has no recipient yet."""

    kind: MailKind
    subject: str
    text: str
    game: Game | None = None
    enclosures: Sequence[Enclosure] = ()
    thread: tuple[str, ...] = ()
    """The Message-IDs of the letter that it answers and of those before that, oldest first."""
    headers: Mapping[str, str] | None = None
    shared: SharedBody | None = None
    """A body that is stored once for many mails. `text` and `html` are put after it."""
    html: str | None = None
    """Without this, the HTML part is made from the text when the mail is composed."""
    orders_link: str | None = None


def join_paragraphs(*paragraphs: str) -> str:
    """Join the paragraphs with blank lines, leaving out any that are empty."""
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def send(
    transaction: Transaction, person: Person, draft: Draft, role: Role | None = None, token: str | None = None
) -> Outgoing:
    """Queue a mail to the person's address on record, with a key that proves a reply, or a `token` for that key."""
    role = role or keys.role_of(transaction, person, draft.game)
    key = keys.key_for(transaction, person, draft.game, role)
    priority = quota.priority_for(transaction, person, draft.kind, role)
    mail = send_to_address(transaction, person.address, draft, key, token)
    if mail.priority != quota.Priority.PRACTICE:
        mail.priority = priority
    mail.text_only = person.wants_text_only
    return mail


def send_to_address(
    transaction: Transaction, address: str, draft: Draft, key: str | None = None, token: str | None = None
) -> Outgoing:
    """Queue a mail to any address. Its Reply-To carries `token`, which is for this one mail, or else `key`.

    The Message-ID is as hard to guess as a key, and stands for the key where the host has no plus-addressing.
    """
    judge = transaction.config.judge
    game = draft.game
    reply_to = judge.address
    secret = token or key
    if secret and judge.key_in == "address":
        reply_to = keys.labelled(judge.address, game, secret)
    subject = draft.subject
    if token and judge.key_in == "message-id":
        subject += f" [{token}]"  # The address can't carry it, and a server may replace the Message-ID.
    mail = Outgoing(
        message_id=f"<{secrets.token_hex(16)}@{judge.domain}>",
        recipient=address,
        kind=draft.kind,
        game_id=game.id if game else None,
        game_name=game.name if game else None,
        turn=game.turn if game else None,
        key=key,
        token=token,
        reply_to=reply_to,
        thread=draft.thread,
        headers=draft.headers,
        shared=draft.shared,
        html=draft.html,
        orders_link=draft.orders_link,
        enclosures=tuple(draft.enclosures),
        written=transaction.now,
        priority=quota.usual_priority(draft.kind),
        subject=subject,
        text=draft.text.rstrip("\n") + "\n",
    )
    if game and game.practice:
        mail.priority = quota.Priority.PRACTICE
    transaction.session.add(mail)
    if draft.shared is None:  # A mailing to all the readers mustn't crowd out the rest of the editor's letter.
        budget.spend(_STEPS_PER_MAIL)
    return mail


def notify(transaction: Transaction, people: Iterable[Person], game: Game | None, subject: str, text: str) -> None:
    """Send one notice to each of these people, with the game's name at the head of the subject."""
    if game:
        subject = f"{game.label}: {subject}"
    draft = Draft(MailKind.NOTICE, subject, text, game)
    for person in dict.fromkeys(people):
        send(transaction, person, draft)


def tell_gm(transaction: Transaction, game: Game | None, subject: str, text: str, secret: bool = False) -> None:
    """Send a notice to the game's GMs, except any who play in it. With no game, it goes to the zine's GMs.

    Whoever is sent a `secret` one, such as everyone's orders, can't play in the game afterwards.
    """
    readers = transaction.referees(game) if game else transaction.editors()
    if game and (secret or game.settings.anonymous):
        for reader in readers:
            game.note_secrets_shown(reader)
    notify(transaction, readers, game, subject, text)


def keep(transaction: Transaction, content: bytes) -> str:
    """Store the bytes once, however many mails carry them, and return their digest."""
    digest = hashlib.sha256(content).hexdigest()
    if transaction.session.scalar(select(Blob.digest).where(Blob.digest == digest)) is None:
        transaction.session.add(Blob(digest=digest, content=content))
    return digest


def enclose(transaction: Transaction, attachment: Attachment) -> Enclosure:
    """Store an attachment's content, and return the reference to it that a mail keeps."""
    digest = keep(transaction, attachment.content)
    parameters = tuple(attachment.parameters.items())
    return Enclosure(digest, attachment.filename, attachment.media_type, attachment.content_id, parameters)
