"""The answer to a letter that has been obeyed, and the limits on answering."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, func, select

from mailgm.club import outbox
from mailgm.club.commands import effort, file_orders
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.reply import NOT_DONE, Reply
from mailgm.club.commands.request import Request
from mailgm.club.context import Transaction
from mailgm.club.games import conversations, offers
from mailgm.club.letters import receipt_maps, welcome
from mailgm.club.outbox import Draft, quota
from mailgm.reports.receipts import unused_text
from mailgm.reports.words import counted
from mailgm.store.games import Game
from mailgm.store.mail import Enclosure, LetterState, MailKind, MailState, Outgoing
from mailgm.store.people import Person

_REFUSALS_SHOWN = 50
_MERGED_SHOWN = 50
_SHORT_PARAGRAPH = 400
_LONGEST_ANSWER = 1_000_000
_MOST_ENCLOSURES = 60
_UNREADABLE = "I couldn't read your letter, so nothing in it was done."
_NOTHING_FOUND = "I found no orders or commands in your letter, so nothing has changed."
_HOW_TO_TALK = (
    "To write to another player, put your words between a line PRESS TO and their power, and a line ENDPRESS."
)
_SEE_HELP = "HELP lists what you can say."

_RECEIPTS = (
    select(Outgoing)
    .where(Outgoing.recipient == bindparam("recipient"), Outgoing.kind == MailKind.RECEIPT, ~Outgoing.to_stranger)
    .execution_options(autoflush=False)  # Only the receipts of earlier letters are wanted.
)
_COUNT_SENT = _RECEIPTS.with_only_columns(func.count()).where(
    Outgoing.written > bindparam("since"),
    Outgoing.state != MailState.DEFERRED,
    Outgoing.state != MailState.MERGED,
    Outgoing.message_id != bindparam("own"),
)
_COUNT_PRACTICE = _COUNT_SENT.where(Outgoing.priority == quota.Priority.PRACTICE)
_COUNT_REAL = _COUNT_SENT.where(Outgoing.priority != quota.Priority.PRACTICE)
_KEPT_BACK = _RECEIPTS.where(Outgoing.state == MailState.DEFERRED).order_by(Outgoing.id)


def send(request: Request, reply: Reply, envelope: Envelope, notes: Sequence[str] = ()) -> None:
    """Write the receipt, with `notes` on how the letter was read at its foot."""
    body = paragraphs(request, reply)
    if body in (reply.passed_on, [unused_text(reply.unused), *reply.passed_on]):
        if welcome.is_in_no_game(request):
            body = [*reply.passed_on, *welcome.how_to_begin(request.transaction)]
        else:
            body = [_NOTHING_FOUND, *body]
            notes = notes or [_what_to_write(request.selection.game)]
    elif reply.welcomes and welcome.is_in_no_game(request):
        body += welcome.how_to_begin(request.transaction, body)
    if reply.welcomes:
        body.insert(0, welcome.introduction(request.transaction))
    game = request.selection.game
    text = "\n\n".join([*body, *effort.with_warning(notes)])
    reply.enclose(*receipt_maps.maps_of_orders(request, reply))
    draft = Draft(MailKind.RECEIPT, subject_for(game), text, game, enclosures(reply), envelope.thread)
    role = request.selection.role if game else None
    mail = outbox.send(request.transaction, request.person, draft, role)
    mail.offers = offer_ids(reply)
    _apply_daily_limit(request.transaction, mail)


def _what_to_write(game: Game | None) -> str:
    if game and (game.practice or conversations.is_gunboat(game)):
        return _SEE_HELP
    return f"{_HOW_TO_TALK} {_SEE_HELP}"


def send_unreadable(transaction: Transaction, envelope: Envelope, person: Person | None, why: str) -> None:
    """Tell the sender that their letter couldn't be read. `person` is None when the letter isn't proved."""
    text = f"{_UNREADABLE}\n\n{why}"
    if welcome.is_stranger(transaction, envelope.sender):
        text += f"\n\n{welcome.introduction(transaction)} Write HELP, and I will tell you how to begin."
    draft = Draft(MailKind.RECEIPT, "Your letter couldn't be read", text, thread=envelope.thread)
    if person:
        mail = outbox.send(transaction, person, draft)
        _apply_daily_limit(transaction, mail)
        return
    envelope.letter.state = LetterState.IGNORED
    if may_answer_stranger(transaction, envelope.sender):
        mail = outbox.send_to_address(transaction, envelope.sender, draft)
        quota.mark_unproved(transaction, mail, asks_something=False)


def paragraphs(request: Request, reply: Reply, yes_is_taken: bool = False) -> list[str]:
    """Put the reply in order: its questions, the orders, what was refused, what was done, and what went unused.

    Set `yes_is_taken` for a confirm, in which YES can't also take an offer.
    """
    questions = [*reply.about_answers, *offers.in_words(request.transaction, reply.offers, yes_is_taken)]
    about_orders: list[str] = []
    for orders in reply.orders:
        about_orders.extend(file_orders.in_words(request, orders))
    # The answer to DEADLINE is already at the end of a seat's orders.
    said = [paragraph for paragraph in reply.paragraphs if paragraph not in about_orders]
    about_commands = [*_refusals_shown(reply.refusals), *_within_length(said)]
    if reply.unused:
        about_commands.append(unused_text(reply.unused))
    about_commands += reply.passed_on
    if len(reply.orders) == 1:
        # With only one seat's orders, their deadline ends the whole receipt.
        *verdict, deadline = about_orders
        return [*questions, *verdict, *about_commands, deadline]
    return [*questions, *about_orders, *about_commands]


def tells_of_failure(text: str) -> bool:
    """Say whether a receipt tells of a line that was refused or unused, or of a letter with nothing to obey."""
    unused_heading, _, _ = unused_text(["text"]).partition("\n")
    openings = (NOT_DONE, _NOTHING_FOUND, _UNREADABLE, unused_heading)
    return any(line.startswith(openings) for line in text.split("\n"))


def offer_ids(reply: Reply) -> tuple[int, ...] | None:
    """List the offers that the reply asks about, for its mail to keep."""
    return tuple(offer.id for offer in reply.offers) or None


def _refusals_shown(refusals: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(refusals))
    left_out = len(distinct) - _REFUSALS_SHOWN
    if left_out <= 0:
        return distinct
    return [*distinct[:_REFUSALS_SHOWN], f"{counted(left_out, 'more line')} couldn't be obeyed."]


def _within_length(said: list[str]) -> list[str]:
    """Give a long answer only once however often it was asked for, and cut the whole short if it is endless."""
    kept: list[str] = []
    seen: set[str] = set()
    length = 0
    for paragraph in said:
        if length > _LONGEST_ANSWER:
            return [*kept, "The rest of your letter was obeyed, but its answer is too long to send."]
        if len(paragraph) < _SHORT_PARAGRAPH or paragraph not in seen:
            kept.append(paragraph)
            seen.add(paragraph)
            length += len(paragraph)
    return kept


def enclosures(reply: Reply) -> tuple[Enclosure, ...]:
    """Return the reply's enclosures, each only once, and no more than a mail should carry."""
    distinct = {(each.digest, each.filename, each.content_id): each for each in reply.enclosures}
    return tuple(distinct.values())[:_MOST_ENCLOSURES]


def subject_for(game: Game | None) -> str:
    """Word a subject afresh, since the letter's own may name an old phase or hold a password."""
    if game is None:
        return "Receipt"
    if game.in_play:
        return f"{game.label}: receipt, {game.phase_title}"
    return f"{game.label}: receipt"


def may_answer_stranger(transaction: Transaction, address: str) -> bool:
    """Say whether another unproved letter from this address may be answered.

    The outbox sends only a few such answers to one address in an hour, and a day's worth may wait their turn.
    """
    waiting = select(func.count(Outgoing.id)).where(
        Outgoing.recipient == address, Outgoing.to_stranger, Outgoing.state == MailState.QUEUED
    )
    return transaction.session.scalars(waiting).one() < 24 * transaction.config.limits.unproved_answers_per_hour


def _apply_daily_limit(transaction: Transaction, mail: Outgoing) -> None:
    """Keep this receipt back if the day's limit is reached. If it isn't, let it carry any that were kept back."""
    limit = transaction.config.limits.answers_per_day
    today = {"recipient": mail.recipient, "since": transaction.now - timedelta(days=1), "own": mail.message_id}
    # Practice is counted apart, so that it can't use up the receipts of a real game.
    count = _COUNT_PRACTICE if mail.priority == quota.Priority.PRACTICE else _COUNT_REAL
    if transaction.session.scalars(count, today).one() >= limit:
        mail.state = MailState.DEFERRED
        return
    kept_back = transaction.session.scalars(_KEPT_BACK, {"recipient": mail.recipient}).all()
    if not kept_back:
        return
    for earlier in kept_back:
        earlier.state = MailState.MERGED
    shown = kept_back[-_MERGED_SHOWN:]
    mail.text += (
        f"\nYou went past {limit} letters in a day. They were all obeyed, and {counted(len(kept_back), 'receipt')} "
        f"waited for this one. Here are the last {len(shown)}, oldest first.\n"
    )
    mail.text += "".join(f"\n--- {earlier.subject} ---\n\n{earlier.text}" for earlier in shown)
