"""The answer to a letter that has been obeyed, and the limits on answering."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import exists, func, select

from mailgm.club import outbox
from mailgm.club.commands import file_orders
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.request import Sitting
from mailgm.club.context import Transaction
from mailgm.club.outbox import Draft
from mailgm.reports.receipts import excerpt
from mailgm.reports.words import counted
from mailgm.store.mail import Enclosure, Kind, Letter, LetterState, MailState, Outgoing
from mailgm.store.people import Person

_REFUSALS_SHOWN = 50
_MERGED_SHOWN = 50
_SHORT, _LONGEST_ANSWER = 400, 1_000_000
_MOST_ENCLOSURES = 60
_NOTHING_FOUND = "I found no orders or commands in your letter, so nothing has changed."
_WHAT_TO_WRITE = (
    "Orders go in the letter's text, not its subject. To write to another player, put your words between a line "
    "PRESS TO and their power, and a line ENDPRESS. HELP lists what you can say."
)


def plain_name(name: str) -> str:
    """A name to print beside a power. One that holds an address isn't used, since reports are public."""
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return "" if "@" in name else " ".join(printable.split())[:60]


def refusal(line: str, why: object) -> str:
    return f"Not done: {excerpt(line)}\n  {why}"


def paragraphs(sitting: Sitting) -> list[str]:
    """The verdict on the orders comes first, then what was refused, then what was done."""
    accounts = [file_orders.account_for(sitting, account) for account in sitting.accounts.values()]
    refusals = list(dict.fromkeys(sitting.refusals))
    if len(refusals) > _REFUSALS_SHOWN:
        refusals[_REFUSALS_SHOWN:] = [f"{counted(len(refusals) - _REFUSALS_SHOWN, 'more line')} couldn't be obeyed."]
    rest = [*refusals, *_within_length(sitting.paragraphs)]
    if len(accounts) == 1 and accounts[0]:
        return [*accounts[0][:-1], *rest, accounts[0][-1]]
    return [*(paragraph for account in accounts for paragraph in account), *rest]


def _within_length(said: list[str]) -> list[str]:
    """A letter that asks for the same long answer again gets it once, and no letter gets an endless one."""
    kept: list[str] = []
    seen, length = set[str](), 0
    for paragraph in said:
        if length > _LONGEST_ANSWER:
            return [*kept, "The rest of your letter was obeyed, but its answer is too long to send."]
        if len(paragraph) < _SHORT or paragraph not in seen:
            kept.append(paragraph)
            seen.add(paragraph)
            length += len(paragraph)
    return kept


def enclosures(sitting: Sitting) -> tuple[Enclosure, ...]:
    distinct = {(each.digest, each.filename, each.content_id): each for each in sitting.enclosures}
    return tuple(distinct.values())[:_MOST_ENCLOSURES]


def send(sitting: Sitting, envelope: Envelope, notes: Sequence[str] = ()) -> None:
    transaction, game = sitting.transaction, sitting.selected
    body = paragraphs(sitting)
    text = "\n\n".join([*body, *notes] if body else [_NOTHING_FOUND, *(notes or [_WHAT_TO_WRITE])])
    draft = Draft(Kind.RECEIPT, _subject(sitting), text, game, enclosures(sitting), envelope.thread)
    _within_limit(transaction, outbox.send(transaction, sitting.person, draft, sitting.role if game else None))


def unreadable(transaction: Transaction, envelope: Envelope, person: Person | None, why: str) -> None:
    """`person` is None when the letter isn't proved."""
    text = f"I couldn't read your letter, so nothing in it was done.\n\n{why}"
    draft = Draft(Kind.RECEIPT, "Your letter couldn't be read", text, thread=envelope.thread)
    if person:
        _within_limit(transaction, outbox.send(transaction, person, draft))
    elif may_answer_stranger(transaction, envelope.sender):
        outbox.send_to_address(transaction, envelope.sender, draft).to_stranger = True


def may_answer_stranger(transaction: Transaction, address: str) -> bool:
    """A `confirm` that got its YES was wanted, and doesn't count against the address."""
    lately = (
        Outgoing.recipient == address,
        Outgoing.written > transaction.now - timedelta(hours=1),
        Outgoing.to_stranger,
    )
    wanted = exists().where(Letter.id == Outgoing.confirms, Letter.state == LetterState.HANDLED)
    unwanted = transaction.session.scalars(select(func.count(Outgoing.id)).where(*lately, ~wanted)).one()
    return unwanted < transaction.config.limits.unproved_answers_per_hour


def _subject(sitting: Sitting) -> str:
    """The judge's own words, since the letter's subject may name an old phase or hold a password."""
    game = sitting.selected
    if game is None:
        return "Receipt"
    return f"{game.name}: receipt, {game.phase_title}" if game.in_play else f"{game.name}: receipt"


def _within_limit(transaction: Transaction, mail: Outgoing) -> None:
    """Past the day's limit a receipt is kept back, and the next one that goes out carries it."""
    limit, since = transaction.config.limits.answers_per_day, transaction.now - timedelta(days=1)
    theirs = Outgoing.recipient == mail.recipient, Outgoing.kind == Kind.RECEIPT, ~Outgoing.to_stranger
    gone = select(func.count()).where(
        *theirs,
        Outgoing.written > since,
        Outgoing.state != MailState.DEFERRED,
        Outgoing.state != MailState.MERGED,
        Outgoing.message_id != mail.message_id,
    )
    if transaction.session.scalars(gone).one() >= limit:
        mail.state = MailState.DEFERRED
        return
    deferred = select(Outgoing).where(Outgoing.state == MailState.DEFERRED, *theirs).order_by(Outgoing.id)
    kept_back = list(transaction.session.scalars(deferred))
    for earlier in kept_back:
        earlier.state = MailState.MERGED
    if kept_back:
        shown = kept_back[-_MERGED_SHOWN:]
        mail.text += (
            f"\nYou went past {limit} letters in a day. They were all obeyed, and {counted(len(kept_back), 'receipt')} "
            f"waited for this one. Here are the last {len(shown)}, oldest first.\n"
        ) + "".join(f"\n--- {earlier.subject} ---\n\n{earlier.text}" for earlier in shown)
