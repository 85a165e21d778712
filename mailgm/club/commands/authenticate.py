"""Whether a letter comes from the person in its From line.

Anyone can write any From line, so a letter is obeyed only if one of four things proves it.

- A signature. The sender's mail provider has vouched for the letter, by DKIM or DMARC.
- A password, which the sender chose earlier and has written in the letter.
- A key. Each mail from the judge has a secret token in its reply address, so a reply shows that its writer can read
  the mail of the address on record. Mail gets forwarded, so a key is good for only one game and one role. And once all
  of a person's letters have been signed, a key alone no longer proves one of theirs.
- A YES. A letter with none of these is held, and the judge writes to the address in its From line. That mail has a
  token of its own, and a reply of YES to it releases the letter.

A letter that the host makes with `mailgm gm` needs none of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from mailgm.club.commands import passwords
from mailgm.club.commands.answered import Answered, find_answered
from mailgm.club.context import Services, Transaction
from mailgm.club.outbox import keys
from mailgm.post import signatures
from mailgm.post.reading import Heading
from mailgm.store.mail import Letter, MailKind, Via
from mailgm.store.people import Key, Person, Role

_RECIPIENTS_READ = 10
_REFERENCES_KEPT = 10


@dataclass(frozen=True)
class Proof:
    """What proved a letter. With no key, it was a signature, a password or a YES, which are good for anything."""

    key: Key | None = None
    answers_issue: bool = False
    """The letter with that key is a reply to an issue of the zine."""

    def covers(self, game_id: int | None, role: Role | None) -> bool:
        """Say whether it is good for this game (None is the zine as a whole) and role (None is any role)."""
        if self.key is None:
            return True
        return self.key.game_id == game_id and role in (None, self.key.role)


@dataclass(frozen=True)
class Envelope:
    """What can be known of a letter before its text is read."""

    letter: Letter
    heading: Heading
    sender: str
    signed: bool
    labels: tuple[keys.AddressLabel, ...]
    """The games and tokens named in the judge's addresses that it was sent to."""
    answered: Answered
    carried_keys: tuple[Key, ...]
    """The keys that those tokens stand for, whoever's they are."""

    @property
    def tokens(self) -> list[str]:
        """The tokens in the addresses that it was sent to."""
        return [label.token for label in self.labels if label.token]

    @property
    def thread(self) -> tuple[str, ...]:
        """The Message-IDs that an answer should refer to, so that mail programs show it under the letter."""
        if not self.heading.message_id:
            return ()
        return (*self.heading.references[-_REFERENCES_KEPT:], self.heading.message_id)


def is_signed(services: Services, letter: Letter, heading: Heading) -> bool:
    """Say whether the sender's provider vouches for the letter. This may ask the DNS, so call it with no lock held."""

    def is_judge(address: str) -> bool:
        return keys.is_ours(services, address)

    # A letter that came to our own listener never passed the trusted server, so any verdict of its is forged.
    imap = services.config.imap
    trusted = imap.trusted_server if imap and letter.via is not Via.LISTENER else None
    if trusted and signatures.dmarc_proves(letter.raw, heading, trusted, is_judge, letter.arrived):
        return True
    return signatures.dkim_proves(letter.raw, heading, is_judge, letter.arrived, services.dkim_lookup)


def open_envelope(transaction: Transaction, letter: Letter, heading: Heading, sender: str, signed: bool) -> Envelope:
    """Look up the keys and the earlier mail that a letter's headers refer to."""
    labels = _labels(transaction, letter, heading)
    carried_keys = []
    for label in labels:
        key = transaction.key(label.token) if label.token else None
        if key:
            carried_keys.append(key)
    tokens = [label.token for label in labels if label.token]
    key_tokens = [key.token for key in carried_keys]
    answered = find_answered(transaction, letter.raw, heading, tokens, key_tokens, signed)
    return Envelope(letter, heading, sender, signed, labels, answered, tuple(carried_keys))


def _labels(transaction: Transaction, letter: Letter, heading: Heading) -> tuple[keys.AddressLabel, ...]:
    judge = transaction.config.judge
    labels = []
    for address in (*letter.recipients, *heading.recipients):
        label = keys.read_label(judge.address, address)
        if label:
            labels.append(label)
    # Any other address at the judge's domain may be a game's own, as in vienna@judge.example.
    for address in letter.recipients or heading.recipients[:_RECIPIENTS_READ]:
        local_part, _, domain = address.lower().rpartition("@")
        if domain == judge.domain and not keys.read_label(judge.address, address):
            labels.append(keys.AddressLabel(local_part))
    return tuple(dict.fromkeys(labels))[:_RECIPIENTS_READ]


def prove(
    transaction: Transaction, envelope: Envelope, person: Person | None, given_passwords: Sequence[str] = ()
) -> Proof | None:
    """Find the best proof that the letter is this person's: a signature, then a password, then a key."""
    if envelope.signed or envelope.letter.via is Via.SHELL:
        return Proof()
    if person is None:
        return None
    stored = person.password_hash
    if stored and any(passwords.matches(password, stored) for password in given_passwords if password):
        return Proof()
    if person.always_signs:
        return None
    key = _own_key(transaction, envelope, person)
    if key is None:
        return None
    answered = envelope.answered.mail
    return Proof(key, answers_issue=answered is not None and answered.kind is MailKind.ISSUE)


def _own_key(transaction: Transaction, envelope: Envelope, person: Person) -> Key | None:
    """Find a key of this person's that the letter shows its writer to have seen."""
    tokens = envelope.tokens
    offered: list[Key | None] = list(envelope.carried_keys)
    # Where the host can't put tokens in addresses, the Message-ID of the mail being answered stands for its key.
    named = envelope.answered.mail if envelope.answered.is_named else None
    if transaction.config.judge.key_in == "message-id" and named and named.key:
        tokens.insert(0, named.key)
        offered.insert(0, transaction.key(named.key))
    for key in offered:
        if key and key.person_id == person.id:
            return key
    if not tokens:
        return None
    # The token of a mail that asks for a YES stands for the key that the mail would otherwise have carried.
    asked = envelope.answered.confirm
    if asked and asked.key and asked.token in tokens:
        return transaction.key(asked.key)
    return None
