"""Acting on the answer to an offer.

What is taken counts as part of the letter that drew the offer, and so has that letter's time of arrival. The proof is
the answer's own, and must reach as far as it would have to for a fresh order or command.
"""

from dataclasses import replace

from mailgm.club.commands import file_orders, offering, permissions
from mailgm.club.commands.obey import obey
from mailgm.club.commands.refusal import NeedsYesError, RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request, Selection
from mailgm.club.commands.script import commands_in
from mailgm.club.games import deadlines, offers
from mailgm.club.letters.choices import OfferAnswer
from mailgm.reports.receipts import excerpt
from mailgm.rules.sheet import OrderSheet
from mailgm.store.offers import ItemsOption, Offer, OfferState, OrdersOption, Voice

_OVERTAKEN = "That offer has lapsed, because a later letter has given other orders in its place. Those stand."


Speaker = tuple[int | None, Voice, str | None]
"""The game, voice and power that an offer was made for."""


def go_on_as_answered(request: Request, selections: dict[Speaker, Selection]) -> None:
    """Let the rest of the letter speak as its answers did, such as for a decoy, if they all spoke alike."""
    if len(selections) != 1:
        return
    (((game_id, _, _), answered),) = selections.items()
    selection = request.selection
    if game_id != (selection.game.id if selection.game else None):
        return
    selection.game = answered.game
    selection.became = answered.became
    selection.decoy = answered.decoy
    selection.role = answered.role


def act_on(request: Request, reply: Reply, choice: OfferAnswer, selections: dict[Speaker, Selection]) -> None:
    """Take or decline one offer, or say in the reply why not. Raises `NeedsYesError` if that must wait for a YES.

    `selections` gathers the game and power of each offer that the letter answers, so that two for one decoy share it.
    """
    transaction = request.transaction
    offer = transaction.session.get_one(Offer, choice.offer)
    option = offer.terms.options[choice.option or 0]
    described = excerpt("; ".join(offers.option_in_words(transaction, offer, option)))
    if choice.option is None:
        described = "your NO"
    why_closed = offers.why_closed(transaction, offer)
    if why_closed:
        reply.about_answers.append(f"Not done: {described}\n  {why_closed}")
        return
    try:
        original = _as_original(request, reply, offer, selections)
        if choice.option is None:
            _decline(original, reply, offer)
        elif isinstance(option, OrdersOption):
            _take_orders(original, reply, offer, option)
        else:
            _take_items(original, reply, offer, option)
    except RefusalError as refusal:
        reply.about_answers.append(f"Not done: {described}\n  {refusal}")


def _as_original(request: Request, reply: Reply, offer: Offer, selections: dict[Speaker, Selection]) -> Request:
    """Make the request as it stood when the offer was made, and check again that the sender may speak in that name."""
    game = request.transaction.game(offer.game_id) if offer.game_id else None
    speaker = (offer.game_id, offer.voice, offer.power)
    original = replace(
        request,
        letter_id=offer.letter_id,
        arrived=offer.arrived,
        intended_phase=offer.terms.intended_phase,
        selection=Selection(game),
    )
    shared = selections.get(speaker)
    if offer.voice is Voice.DECOY and shared and shared.game is game and shared.decoy:
        return replace(original, selection=shared)
    if offer.voice is Voice.BECOME:
        permissions.admit(original, request.commands["become"])
        original.selection.became = offer.power
    elif offer.voice is Voice.DECOY:
        request.commands["decoy"].act(original, reply, offer.power)
        assert original.selection.decoy is not None
        original.selection.decoy.sheet = offer.terms.decoy_sheet or OrderSheet()
    selections[speaker] = original.selection
    return original


def _decline(request: Request, reply: Reply, offer: Offer) -> None:
    if offers.is_about_orders(offer):
        game = request.require_game()
        seat = permissions.require_seat_to_order(request)
        file_orders.show_orders(request, reply, seat)
        for other in offers.unanswered(request.transaction, game):
            if other.id < offer.id and offers.asks_the_same(other, offer):
                other.state = OfferState.DECLINED
        deadlines.wake_if_it_may_run(request.transaction, game)
    offer.state = OfferState.DECLINED
    declined = "What you have declined won't be done, and I won't ask about it again."
    if declined not in reply.paragraphs:
        reply.say(declined)


def _take_orders(request: Request, reply: Reply, offer: Offer, option: OrdersOption) -> None:
    seat = permissions.require_seat_to_order(request)
    orders = file_orders.show_orders(request, reply, seat)
    if offers.is_overtaken(offer, option):
        raise RefusalError(_OVERTAKEN)
    permissions.require_may_order(request, names_phase=True)
    orders.by_gm |= offer.voice is Voice.BECOME
    slots = option.sheet.slots | option.drops.slots
    overtaken = slots.intersection(offer.overtaken) | file_orders.ordered_since(request, orders, slots)
    if overtaken:
        orders.remarks.append(file_orders.LATER_ORDERS_STAND)
    kept = orders.on_file().without(option.drops.slots - overtaken)
    offer.state = OfferState.TAKEN
    # An answer settles one line of a letter, so it leaves the orders for the rest of a pile alone.
    file_orders.put(request, orders, kept.amended(option.sheet.beside(kept), overtaken), slots - overtaken)


def _take_items(request: Request, reply: Reply, offer: Offer, option: ItemsOption) -> None:
    if option.game:
        request.selection.select(request.require_game(option.game))
    for number, item in enumerate(option.items):
        try:
            obey(request, reply, item)
        except NeedsYesError:
            _keep_only_the_rest(offer, option, number)
            raise
        offering.offer_commands(request, reply)
    offer.state = OfferState.TAKEN


def _keep_only_the_rest(offer: Offer, option: ItemsOption, done: int) -> None:
    """Take out of an option the items that have been obeyed, so that the YES to the confirm doesn't repeat them."""
    speaking_as = [item for item in commands_in(option.items[:done]) if item.spec.chooses_speaker]
    rest = replace(option, items=(*speaking_as, *option.items[done:]))
    options = tuple(rest if each is option else each for each in offer.terms.options)
    offer.terms = replace(offer.terms, options=options)
