"""The letter that a mail program sends when its reader presses Unsubscribe (RFC 2369 3.2)."""

import re

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.commands import choose_game, script
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.context import Transaction
from mailgm.club.letters import receipt
from mailgm.club.outbox import Draft, keys
from mailgm.club.zine import subscriptions
from mailgm.language.commands import read_command
from mailgm.language.orders.read import looks_like_order
from mailgm.post.reading import Unreadable, Vocabulary, read_body
from mailgm.store.mail import Kind, Letter
from mailgm.store.people import Key, Person, Role

_REQUEST = re.compile(r"\s*unsubscribe(?: ([a-z2-7]{24}))?[\s.!]*", re.IGNORECASE)


def unsubscribes(transaction: Transaction, envelope: Envelope) -> bool:
    """Whether the letter was such a request, which has now been carried out.

    The key says who is leaving, since a reader whose mail is forwarded writes from another address. A letter that
    asks for anything else as well is left to be read in the ordinary way.
    """
    heading = envelope.heading
    in_subject = _REQUEST.fullmatch(heading.subject)
    person = None if heading.is_bounce else _leaver(transaction, envelope, in_subject)
    if (
        person is None
        or not _asks_only_that(transaction, envelope, person, bool(in_subject))
        or _is_copy(transaction, envelope)
    ):
        return False
    text = subscriptions.leave(transaction, person)
    if not heading.automatic and receipt.may_answer_stranger(transaction, person.address):
        thread = envelope.thread if envelope.sender == person.address else ()
        draft = Draft(Kind.RECEIPT, "You will get no more issues", text, thread=thread)
        outbox.send(transaction, person, draft, Role.READER).to_stranger = True
    return True


def _leaver(transaction: Transaction, envelope: Envelope, in_subject: re.Match[str] | None) -> Person | None:
    for token in filter(None, [*envelope.tokens, in_subject[1] if in_subject else None]):
        key = transaction.session.get(Key, token.lower())
        if key and key.role is Role.READER and key.game_id is None:
            return key.person
    ours = keys.read_label(transaction.config.judge.address, envelope.sender)
    return transaction.known(envelope.sender) if in_subject and envelope.signed and not ours else None


def _is_copy(transaction: Transaction, envelope: Envelope) -> bool:
    twins = Letter.fingerprint == envelope.heading.fingerprint, Letter.id != envelope.letter.id
    return transaction.session.scalar(select(Letter.id).where(*twins).limit(1)) is not None


def _asks_only_that(transaction: Transaction, envelope: Envelope, person: Person, in_subject: bool) -> bool:
    """Mail programs add a sentence of their own. An automatic reply may have the word in its own footer."""
    limits, variants = transaction.config.limits, choose_game.variants_of(transaction, person)

    def is_instruction(line: str) -> bool:
        if len(line) > limits.line_length:
            return False
        return read_command(line) is not None or any(looks_like_order(line, variant) for variant in variants)

    vocabulary = Vocabulary(script.opens_block, script.closes_block, is_instruction, transaction.config.judge.address)
    try:
        lines = [each.line for each in read_body(envelope.letter.raw, limits, vocabulary).passages if each.line]
    except Unreadable:
        return False
    rest = [line for line in lines if not _REQUEST.fullmatch(line)]
    in_body = len(rest) < len(lines) and not (rest and envelope.heading.automatic)
    return (in_subject or in_body) and not any(map(is_instruction, rest))
