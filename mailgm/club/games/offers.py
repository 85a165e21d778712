"""Which offers are still open, and what a mail says of them.

An offer is a question such as "Did you mean F Brest-Mid-Atlantic Ocean?". `commands/offering` makes one, and
`letters/take_offers` acts on the answer. Each mail that asks keeps the list of its offers, so a number in a reply means
what it meant in that mail.

In an anonymous game a decoy's offers are kept, repeated and answered just as real ones are, so neither proves a seat.
"""

from collections.abc import Sequence
from datetime import timedelta
from itertools import combinations

from sqlalchemy import bindparam, select

from mailgm.club.context import Transaction
from mailgm.reports import offers as wording
from mailgm.store.games import Game
from mailgm.store.offers import ItemsOption, Offer, OfferState, Option, OrdersOption, Voice
from mailgm.store.people import Person

MOST_IN_A_MAIL = 30

_COMMANDS_OPEN_FOR = timedelta(days=30)
_UNANSWERED = (
    select(Offer)
    .where(Offer.game_id == bindparam("game"), Offer.turn == bindparam("turn"), Offer.state == OfferState.OPEN)
    .order_by(Offer.id)
    .execution_options(autoflush=False)
)


def unanswered(transaction: Transaction, game: Game) -> list[Offer]:
    """List everyone's offers in the game's present turn that have had no answer, oldest first.

    An offer is written to the database as soon as it is made, but this letter's answers may not have been written yet.
    """
    stored = transaction.session.scalars(_UNANSWERED, {"game": game.id, "turn": game.turn})
    return [offer for offer in stored if offer.state is OfferState.OPEN]


def open_by_person(transaction: Transaction, game: Game) -> dict[Person, list[Offer]]:
    """Gather each person's open offers in this game, each question once, and no more than one mail may ask about."""
    found: dict[Person, list[Offer]] = {}
    for offer in unanswered(transaction, game):
        if not is_open(transaction, offer):
            continue
        others = [earlier for earlier in found.get(offer.person, []) if not asks_the_same(earlier, offer)]
        found[offer.person] = [*others, offer][-MOST_IN_A_MAIL:]
    return found


def asks_the_same(one: Offer, other: Offer) -> bool:
    """Say whether two offers in one turn put the same choice to the same person."""
    same_speaker = (one.person_id, one.voice, one.power) == (other.person_id, other.voice, other.power)
    return same_speaker and one.terms.options == other.terms.options


def slots_at_stake(offer: Offer) -> frozenset[str]:
    """Gather the slots that any of the offer's options would fill or empty."""
    slots: frozenset[str] = frozenset()
    for option in offer.terms.options:
        if isinstance(option, OrdersOption):
            slots |= option.sheet.slots | option.drops.slots
    return slots


def has_rivals(offers: Sequence[Offer]) -> bool:
    """Say whether any two of these offers are about the same unit, so that a bare YES would be ambiguous."""
    return any(slots_at_stake(one) & slots_at_stake(other) for one, other in combinations(offers, 2))


def awaits_a_player(transaction: Transaction, game: Game) -> bool:
    """Say whether a player has yet to answer a question about their own orders."""
    own = [offer for offer in unanswered(transaction, game) if offer.voice is Voice.OWN and is_about_orders(offer)]
    return any(is_open(transaction, offer) for offer in own)


def is_about_orders(offer: Offer) -> bool:
    """Say whether the offer would change a seat's orders, rather than have a command obeyed."""
    return isinstance(offer.terms.options[0], OrdersOption)


def is_open(transaction: Transaction, offer: Offer) -> bool:
    """Say whether the question is still worth asking. It isn't once a later letter overtakes an option."""
    if why_closed(transaction, offer):
        return False
    return not any(is_overtaken(offer, option) for option in offer.terms.options)


def why_closed(transaction: Transaction, offer: Offer) -> str | None:
    """Say why none of the offer's options can be taken any more, if that is so."""
    if offer.state is not OfferState.OPEN:
        return "You have already answered that question."
    game = _game_of(transaction, offer)
    if game and (game.turn != offer.turn or (is_about_orders(offer) and not game.in_play)):
        now = f" The game is now in {game.phase_title}." if game.in_play else ""
        return f"That offer has lapsed, because the phase that it was for has already run.{now}"
    if game and not _still_has_seat(offer, game):
        return "That offer has lapsed, because the seat has changed hands."
    if not is_about_orders(offer) and transaction.now - offer.arrived > _COMMANDS_OPEN_FOR:
        return f"That offer has lapsed, because it is more than {_COMMANDS_OPEN_FOR.days} days old."
    return None


def is_overtaken(offer: Offer, option: Option) -> bool:
    """Say whether later letters have ordered all that this option would change."""
    if isinstance(option, ItemsOption):
        return False
    slots = option.sheet.slots | option.drops.slots
    return bool(slots) and slots.issubset(offer.overtaken)


def in_words(transaction: Transaction, offers: Sequence[Offer], yes_is_taken: bool = False) -> list[str]:
    """Write the paragraphs that ask about these offers. The mail must keep their ids, in this order."""
    worded = []
    phase_titles = set()
    for offer in offers:
        options = tuple(option_in_words(transaction, offer, option) for option in offer.terms.options)
        worded.append(wording.WordedOffer(offer.terms.quote, offer.terms.message, options))
        game = _game_of(transaction, offer)
        if game and is_about_orders(offer):
            phase_titles.add(game.phase_title)
    phase_title = phase_titles.pop() if len(phase_titles) == 1 else None
    return wording.questions(worded, phase_title, yes_is_taken, has_rivals(offers))


def option_in_words(transaction: Transaction, offer: Offer, option: Option) -> tuple[str, ...]:
    """Describe an option, without any part of it that a later letter has overtaken."""
    if isinstance(option, ItemsOption):
        return (option.text,)
    game = _game_of(transaction, offer)
    assert game is not None
    overtaken = frozenset() if is_overtaken(offer, option) else frozenset(offer.overtaken)
    return wording.change_in_words(game.variant, option.sheet.without(overtaken), option.drops.without(overtaken))


def _game_of(transaction: Transaction, offer: Offer) -> Game | None:
    if offer.game_id is None:
        return None
    return transaction.game(offer.game_id)


def _still_has_seat(offer: Offer, game: Game) -> bool:
    """Say whether the person still plays the power that the offer is for. A standby may have taken it over since."""
    if offer.power is None or offer.voice in (Voice.BECOME, Voice.DECOY):
        return True
    seat = game.seat(offer.power)
    return offer.person in (seat.player, seat.standby)
