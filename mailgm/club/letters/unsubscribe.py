"""The letter that a mail program sends when its reader presses Unsubscribe (RFC 2369 3.2)."""

import re

from mailgm.club import outbox
from mailgm.club.commands import instructions, script
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.context import Transaction
from mailgm.club.letters import receipt
from mailgm.club.outbox import Draft, keys
from mailgm.club.zine import subscriptions
from mailgm.post.reading import Unreadable, Vocabulary, read_body
from mailgm.store.mail import MailKind
from mailgm.store.people import Key, Person, Role

_REQUEST = re.compile(r"\s*unsubscribe(?: (?P<token>[a-z2-7]{24}))?[\s.!]*", re.IGNORECASE)


def who_is_leaving(transaction: Transaction, envelope: Envelope) -> Person | None:
    """Find the reader who is unsubscribing, if the letter is such a request.

    A letter that asks for anything else as well isn't one, and is left to be read in the ordinary way.
    """
    if envelope.heading.is_bounce:
        return None
    in_subject = _REQUEST.fullmatch(envelope.heading.subject)
    person = _reader(transaction, envelope, in_subject)
    if person and _asks_only_to_leave(transaction, envelope, person, bool(in_subject)):
        return person
    return None


def unsubscribe(transaction: Transaction, envelope: Envelope, person: Person) -> None:
    """Stop the reader's issues, and tell them so unless the letter was sent automatically."""
    text = subscriptions.leave(transaction, person)
    if envelope.heading.automatic or not receipt.may_answer_stranger(transaction, person.address):
        return
    thread = envelope.thread if envelope.sender == person.address else ()
    draft = Draft(MailKind.RECEIPT, "You will get no more issues", text, thread=thread)
    mail = outbox.send(transaction, person, draft, Role.READER)
    mail.to_stranger = True


def _reader(transaction: Transaction, envelope: Envelope, in_subject: re.Match[str] | None) -> Person | None:
    """Find whose letter it is. Its key comes first, since a reader whose mail is forwarded writes from elsewhere."""
    offered: list[Key | None] = list(envelope.carried_keys)
    if in_subject and in_subject["token"]:
        offered.append(transaction.key(in_subject["token"].lower()))
    for key in offered:
        if key and key.role is Role.READER and key.game_id is None:
            return key.person
    from_the_judge = keys.read_label(transaction.config.judge.address, envelope.sender)
    if in_subject and envelope.signed and not from_the_judge:
        return transaction.known(envelope.sender)
    return None


def _asks_only_to_leave(transaction: Transaction, envelope: Envelope, person: Person, in_subject: bool) -> bool:
    limits = transaction.config.limits
    variants = instructions.likely_variants(transaction, person)

    def is_instruction(line: str) -> bool:
        return instructions.is_instruction(line, variants, limits)

    vocabulary = Vocabulary(script.opens_block, script.closes_block, is_instruction, transaction.config.judge.address)
    try:
        body = read_body(envelope.letter.raw, limits, vocabulary)
    except Unreadable:
        return False
    lines = [passage.line for passage in body.passages if passage.line]
    other_lines = [line for line in lines if not _REQUEST.fullmatch(line)]
    in_body = len(other_lines) < len(lines)
    # An automatic reply with other words in it may only have "Unsubscribe" in its own footer.
    if envelope.heading.automatic and other_lines:
        in_body = False
    # Mail programs add a sentence of their own, so other lines are allowed if they ask for nothing.
    return (in_subject or in_body) and not any(is_instruction(line) for line in other_lines)
