"""Finding, in a reply to a mail that made offers, which of them it takes and which it declines."""

from collections.abc import Callable, Sequence

from sqlalchemy import select

from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.player import identity
from mailgm.club.commands.script import CommandItem, Item, LinesItem
from mailgm.club.context import Transaction
from mailgm.club.games import offers
from mailgm.club.letters import assent
from mailgm.language.choices import Response, read_response, split_opening
from mailgm.rules.records import record
from mailgm.store.games import Game
from mailgm.store.mail import MailState, Outgoing
from mailgm.store.offers import Offer
from mailgm.store.people import Person

_NOT_CLEAR = "I couldn't tell which of the choices you want, so I have taken none."
_NOT_A_REPLY = "Your answer wasn't a reply to the mail that asked, so I couldn't be sure what it was for."


@record("offer-choice")
class OfferAnswer:
    """Answers one offer."""

    offer: int
    option: int | None
    """The place of the chosen option among the offer's own, or None to decline them all."""


@record("offer-choices")
class Choices:
    """Holds all that a letter says about earlier offers."""

    made: tuple[OfferAnswer, ...] = ()
    asked: tuple[int, ...] = ()
    """The offers that it was answering. The receipt asks again about any that stay open."""
    trouble: str = ""
    """Why its answer couldn't be used."""


def take_out(
    transaction: Transaction,
    envelope: Envelope,
    person: Person | None,
    game: Game | None,
    items: Sequence[Item],
    is_instruction: Callable[[str], bool],
) -> tuple[Choices, tuple[Item, ...]]:
    """Separate a letter's answers to offers from its other items."""
    is_reply = envelope.answered.mail is not None or envelope.answered.confirm is not None
    mail = _mail_answered(envelope) if is_reply else _latest_mail(transaction, envelope.sender)
    asked = load(transaction, person, mail.offers if mail else None)
    # A line that only begins with "Yes," is talk, unless it is in a reply to the question itself.
    response, others = _split(items, is_instruction if asked and is_reply else None)
    if mail and mail.confirms:
        # Here YES and NO are about the held letter, so only numbers can mean an offer.
        response = Response(response.accepts, response.refuses)
    if not response:
        return Choices(), tuple(items)
    if not asked:
        still_open = offers.open_by_person(transaction, game).get(person) if game and person else None
        if not still_open:
            return Choices(), tuple(items)
        return Choices(asked=tuple(offer.id for offer in still_open), trouble=_NOT_A_REPLY), others
    ids = tuple(offer.id for offer in asked)
    made = _choices(response, asked)
    if made is None:
        return Choices(asked=ids, trouble=_NOT_CLEAR), others
    return Choices(made, ids), others


def replies_to_offers(envelope: Envelope) -> bool:
    """Say whether the letter names, as the mail that it answers, one in which YES takes an offer."""
    mail = envelope.answered.mail
    return bool(mail and envelope.answered.is_named and mail.offers and not mail.confirms)


def _mail_answered(envelope: Envelope) -> Outgoing | None:
    if replies_to_offers(envelope):
        return envelope.answered.mail
    return envelope.answered.confirm or envelope.answered.mail


def _latest_mail(transaction: Transaction, address: str) -> Outgoing | None:
    theirs = select(Outgoing).where(Outgoing.recipient == address, Outgoing.state == MailState.SENT)
    return transaction.session.scalar(theirs.order_by(Outgoing.written.desc(), Outgoing.id.desc()).limit(1))


def load(transaction: Transaction, person: Person | None, ids: Sequence[int] | None) -> list[Offer]:
    """Fetch those of these offers that were made to this person."""
    found = [transaction.session.get(Offer, number) for number in ids or ()]
    return [offer for offer in found if offer and offer.person is person]


def _split(items: Sequence[Item], is_instruction: Callable[[str], bool] | None) -> tuple[Response, tuple[Item, ...]]:
    """Gather the answers among the items, and return them with what is left.

    With None for `is_instruction`, only a whole line can be an answer.
    """
    response = Response()
    others: list[Item] = []
    for item in items:
        if isinstance(item, CommandItem):
            if item.spec is identity.yes:
                response |= Response(yes=True)
            else:
                others.append(item)
            continue
        lines = []
        for line in item.lines:
            answer, rest = _split_line(line, is_instruction)
            response |= answer
            if rest or not answer:
                lines.append(rest)
        if any(lines):
            others.append(LinesItem(tuple(lines)))
    return response, tuple(others)


def _split_line(line: str, is_instruction: Callable[[str], bool] | None) -> tuple[Response, str]:
    """Split a line into an answer, which may be empty, and the rest. "Yes, but not yet" is no answer."""
    whole = read_response(line)
    if whole:
        return whole, ""
    if is_instruction is None:
        return Response(), line
    opening, rest, has_pause = split_opening(line)
    if opening.yes and not assent.has_doubt(rest) and (has_pause or is_instruction(rest)):
        return opening, rest
    if opening.no and has_pause:
        return opening, rest
    return Response(), line


def _choices(response: Response, asked: Sequence[Offer]) -> tuple[OfferAnswer, ...] | None:
    """Match an answer to the offers. The result is None if it could mean two things, or gives an unknown number."""
    option_count = sum(len(offer.terms.options) for offer in asked)
    known = set(range(1, option_count + 1))
    contradicts_itself = (response.yes and response.no) or response.accepts & response.refuses
    if contradicts_itself or not known.issuperset(response.accepts | response.refuses):
        return None
    accepts = set(response.accepts)
    refuses = set(response.refuses)
    if response.yes and not accepts:
        if not refuses and offers.has_rivals(asked):
            return None
        accepts = known - refuses
    if response.no and not refuses:
        refuses = known - accepts

    made = []
    first = 1
    for offer in asked:
        numbers = range(first, first + len(offer.terms.options))
        chosen = accepts.intersection(numbers)
        if len(chosen) > 1:
            return None
        if chosen:
            made.append(OfferAnswer(offer.id, chosen.pop() - first))
        elif refuses.issuperset(numbers):
            made.append(OfferAnswer(offer.id, None))
        first = numbers.stop
    return (*made, *_passed_over(made, asked))


def _passed_over(made: Sequence[OfferAnswer], asked: Sequence[Offer]) -> list[OfferAnswer]:
    """Decline each unanswered offer that was only a rival to those that were chosen, as "Option 1" is to "Option 2"."""
    chosen = {choice.offer for choice in made if choice.option is not None}
    answered = {choice.offer for choice in made}
    settled: set[str] = set()
    for offer in asked:
        if offer.id in chosen:
            settled |= offers.slots_at_stake(offer)
    unanswered = [offer for offer in asked if offer.id not in answered and offers.slots_at_stake(offer)]
    return [OfferAnswer(offer.id, None) for offer in unanswered if offers.slots_at_stake(offer) <= settled]
