"""Turning what a letter may have meant into offers, and letting later orders overtake them."""

from collections.abc import Sequence, Set
from dataclasses import replace

from mailgm.club.commands.reply import Reply, SeatOrders
from mailgm.club.commands.request import Request
from mailgm.club.games import offers
from mailgm.language.orders.reading import Answer, Reading
from mailgm.reports.receipts import excerpt
from mailgm.rules.sheet import OrderSheet
from mailgm.store.offers import Offer, OrdersOption, Terms, Voice

_NO_CHANGE = OrdersOption(OrderSheet(), OrderSheet())


def voice_of(request: Request) -> tuple[Voice, str | None]:
    """Say in whose name the letter is speaking now, and for which power if any."""
    selection = request.selection
    if selection.became:
        return Voice.BECOME, selection.became
    if selection.decoy:
        return Voice.DECOY, selection.decoy.power
    game = selection.game
    seat = request.seat_in(game) if game and game.in_play else None
    if seat is None:
        return Voice.OWN, None
    if seat.standby is request.person:
        return Voice.SHADOW, seat.power
    return Voice.OWN, seat.power


def make_offer(request: Request, reply: Reply, terms: Terms) -> Offer:
    """Store an offer for the game and power that are selected now, and have the receipt ask about it."""
    game = request.selection.game
    voice, power = voice_of(request)
    offer = Offer(
        person=request.person,
        letter_id=request.letter_id,
        arrived=request.arrived,
        game_id=game.id if game else None,
        turn=game.turn if game else None,
        power=power,
        voice=voice,
        terms=replace(terms, intended_phase=request.intended_phase),
    )
    request.transaction.session.add(offer)
    request.transaction.session.flush()
    reply.offers.append(offer)
    return offer


def offer_commands(request: Request, reply: Reply) -> None:
    """Make an offer of each command that `Reply.offer_command` was given."""
    for option in dict.fromkeys(reply.commands_to_offer):
        if len(reply.offers) >= offers.MOST_IN_A_MAIL:
            reply.refuse(option.text, "If you meant that, send it as a line of its own.")
        else:
            make_offer(request, reply, Terms((option,)))
    reply.commands_to_offer.clear()


def offer_answers(request: Request, reply: Reply, orders: SeatOrders, reading: Reading, overtaken: Set[str]) -> Reading:
    """Make an offer of each question that has answers. Call this once the reading's own orders are on file.

    Returns the reading, in which a question for which the mail had no room has lost its answers.
    """
    questions = []
    for question in reading.questions:
        if not question.answers or len(reply.offers) >= offers.MOST_IN_A_MAIL:
            questions.append(replace(question, answers=()))
            continue
        options = tuple(_option(answer, orders, reading) for answer in question.answers)
        if orders.slots_ordered and options == (_NO_CHANGE,) and question.answers[0].clears:
            continue  # "Ignore my last letter" has been obeyed, since this one replaces all that was on file.
        offer = make_offer(request, reply, Terms(options, excerpt(question.text), question.message))
        offer.overtaken = tuple(sorted(overtaken))
        questions.append(question)
    return replace(reading, questions=tuple(questions))


def _option(answer: Answer, orders: SeatOrders, reading: Reading) -> OrdersOption:
    """Work out now just what the answer would take off the file, so that the question can name it."""
    on_file = orders.on_file()
    dropped = {order.slot for order in on_file.orders if order in answer.withdraws}
    for plan in on_file.plans:
        dropped |= {plan.slot(order) for order in plan.orders if order in answer.withdraws}
    if answer.clears:
        dropped |= on_file.slots - reading.sheet.slots - orders.slots_ordered
    return OrdersOption(answer.sheet, on_file.within(dropped - answer.sheet.slots))


def overtake(request: Request, orders: SeatOrders, slots: Set[str], everything: bool) -> None:
    """Stop the offers that earlier letters drew from touching these slots, or with `everything` any slot."""
    for offer in offers.unanswered(request.transaction, orders.game):
        is_earlier = (offer.arrived, offer.letter_id) < (request.arrived, request.letter_id)
        if not (is_earlier and _is_for(request, offer, orders)):
            continue
        at_stake = offers.slots_at_stake(offer)
        lost = at_stake if everything else at_stake & slots
        offer.overtaken = tuple(sorted({*offer.overtaken, *lost}))


def _is_for(request: Request, offer: Offer, orders: SeatOrders) -> bool:
    """Say whether the offer would change this very set of orders: the seat's own, its standby's or a decoy's."""
    if not offers.is_about_orders(offer) or offer.game_id != orders.game.id or offer.power != orders.seat.power:
        return False
    if orders.is_decoy:
        return offer.voice is Voice.DECOY and offer.person is request.person
    if orders.shadow:
        return offer.voice is Voice.SHADOW
    return offer.voice in (Voice.OWN, Voice.BECOME)


def settle_questions(request: Request, reply: Reply, asked_before: Sequence[Offer]) -> None:
    """Decide which offers the answer to this letter asks about.

    They are the letter's own, if it drew any. Older ones are then left out, so that a YES can't take one unawares.
    Otherwise they are those of `asked_before`, and those about the orders shown, that are still open.
    """
    transaction = request.transaction
    asked = [offer for offer in reply.offers if offers.is_open(transaction, offer)]
    if not asked:
        older = list(asked_before)
        for orders in reply.orders:
            theirs = offers.open_by_person(transaction, orders.game).get(request.person, [])
            older += [offer for offer in theirs if _is_for(request, offer, orders)]
        asked = [offer for offer in dict.fromkeys(older) if offers.is_open(transaction, offer)]
        if asked and not reply.about_answers:
            reply.about_answers.append("I am still waiting for your answer about an earlier letter.")
    reply.offers = asked[: offers.MOST_IN_A_MAIL]
    for orders in reply.orders:
        for offer in reply.offers:
            if not _is_for(request, offer, orders):
                continue
            orders.has_offers = True
            if orders.is_decoy:
                offer.terms = replace(offer.terms, decoy_sheet=orders.on_file())
