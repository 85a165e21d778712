"""Whether a letter comes from the person in its From line."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from mailgm.club.commands import passwords
from mailgm.club.context import Services, Transaction
from mailgm.club.outbox import keys
from mailgm.post import signatures
from mailgm.post.reading import Heading
from mailgm.store.mail import Letter, Outgoing, Via
from mailgm.store.people import Key, Person, Role


@dataclass(frozen=True)
class Proof:
    """A signature, a password or a YES is good for anything. A key is good for its game and role."""

    key: Key | None = None

    def covers(self, game_id: int | None, role: Role | None) -> bool:
        return self.key is None or (self.key.game_id == game_id and role in (None, self.key.role))


@dataclass(frozen=True)
class Envelope:
    """What can be known of a letter before its text is read."""

    letter: Letter
    heading: Heading
    sender: str
    signed: bool
    labels: tuple[keys.Label, ...]
    answered: Outgoing | None
    """The judge's mail to this sender that the letter replies to."""
    carried: tuple[Key, ...]
    """The keys, whoever's they are, in the addresses that it was sent to."""

    @property
    def tokens(self) -> list[str]:
        return [label.token for label in self.labels if label.token]

    @property
    def thread(self) -> tuple[str, ...]:
        own = self.heading.message_id
        return (*self.heading.references[-10:], own) if own else ()


def is_signed(services: Services, letter: Letter, heading: Heading) -> bool:
    """This may ask the DNS, so it is done before any lock is taken."""

    def is_judge(address: str) -> bool:
        return keys.is_ours(services, address)

    imap = services.config.imap
    trusted = imap.trusted_server if imap and letter.via is not Via.LISTENER else None
    if trusted and signatures.dmarc_proves(letter.raw, heading, trusted, is_judge, letter.arrived):
        return True
    return signatures.dkim_proves(letter.raw, heading, is_judge, letter.arrived, services.dkim_lookup)


def open_envelope(transaction: Transaction, letter: Letter, heading: Heading, sender: str, signed: bool) -> Envelope:
    judge = transaction.config.judge.address
    labels = [keys.read_label(judge, address) for address in (*letter.recipients, *heading.recipients)]
    for address in letter.recipients or heading.recipients[:10]:
        local, _, host = address.lower().rpartition("@")
        if host == transaction.config.judge.domain and not keys.read_label(judge, address):
            labels.append(keys.Label(local))
    parent = heading.in_reply_to or next(reversed(heading.references), None)
    parent_mail = select(Outgoing).where(Outgoing.message_id == parent, Outgoing.recipient == sender)
    answered = transaction.session.scalar(parent_mail) if parent else None
    kept = tuple(dict.fromkeys(filter(None, labels)))[:10]
    carried = (transaction.session.get(Key, label.token) for label in kept if label.token)
    return Envelope(letter, heading, sender, signed, kept, answered, tuple(filter(None, carried)))


def confirmation(transaction: Transaction, envelope: Envelope) -> Outgoing | None:
    """The `confirm` mail that the letter replies to."""
    if envelope.answered and envelope.answered.confirms:
        return envelope.answered
    tokens = list(set(envelope.tokens) - {key.token for key in envelope.carried})
    asked = select(Outgoing).where(Outgoing.token.in_(tokens), Outgoing.recipient == envelope.sender)
    return transaction.session.scalar(asked) if tokens else None


def prove(transaction: Transaction, envelope: Envelope, person: Person | None, given: Sequence[str]) -> Proof | None:
    if envelope.signed:
        return Proof()
    if person is None:
        return None
    stored = person.password_hash
    if stored and any(passwords.matches(password, stored) for password in given if password):
        return Proof()
    key = None if person.always_signs else _key(transaction, envelope, person)
    return Proof(key) if key else None


def _key(transaction: Transaction, envelope: Envelope, person: Person) -> Key | None:
    tokens, offered = envelope.tokens, list[Key | None](envelope.carried)
    if transaction.config.judge.key_in == "message-id" and envelope.answered and envelope.answered.key:
        tokens, offered = (
            [envelope.answered.key, *tokens],
            [transaction.session.get(Key, envelope.answered.key), *offered],
        )
    for key in offered:
        if key and key.person_id == person.id:
            return key
    asked = confirmation(transaction, envelope) if tokens else None
    return transaction.session.get(Key, asked.key) if asked and asked.key and asked.token in tokens else None
