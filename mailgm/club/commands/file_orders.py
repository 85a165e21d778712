"""Putting a letter's orders on file, and accounting for them in the receipt.

Letters aren't always obeyed in the order in which they came, since one may be held for a YES. So each slot of an order
sheet, such as one unit's order, is stamped with the letter that last filled it, and an older letter leaves it alone.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from mailgm.club import outbox
from mailgm.club.commands import first_commands, instructions, lateness, offering, permissions
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply, SeatOrders
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY
from mailgm.club.games import compute, deadlines, history, seasons, stand_ins
from mailgm.club.outbox import notices
from mailgm.language.orders.read import Note, Reading, read_orders
from mailgm.language.orders.reading import Answer
from mailgm.language.orders.write import print_order
from mailgm.parts import Sealed, is_by_hand, waits_for_its_move
from mailgm.reports import receipts
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import ADJUSTMENTS, Disband, Order, Remove, Retreat
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Seat, TurnHold
from mailgm.store.people import Person

EVERY_SLOT = "*"
"""The slot that CLEAR ALL stamps, which stands for all the others."""

LATER_ORDERS_STAND = "Where a later letter of yours gave other orders, the later ones stand."

_HEADING_LENGTH = 200
_RETREAT_WORD = re.compile(r"\b(?:retreat\w*|disband\w*|r|otb)\b", re.IGNORECASE)
_ORDER_NOTATION = re.compile(r"\b(?:[af]|army|fleet)[ (]\w|\w[-–>]+\w", re.IGNORECASE)
_NOT_TO_BE_FILED = re.compile(
    r"\b(?:draft|hypothetical\w*|just testing|(?:ignore|disregard) (?:this|these)|not (?:my |real )*orders"
    r"|(?:don['’]?t|do not) (?:file|enter|submit|use) ?(?:this|these|yet|$))\b",
    re.IGNORECASE,
)
_IN_NO_GAME = "You aren't playing in any game under this address. If you play under another, write from that one."
_ONLY_A_COPY = "Your letter is written to someone else, and I only had a copy, so I have not filed its orders."
_PASSED_OVER = "These orders were in quoted text or a signature, from which I file nothing without asking."
_UNDER_SUBJECT = "Your subject leaves me unsure that these are meant as orders, so I have not filed them."
_IN_SUBJECT = "That was in your letter's subject, from which I file nothing without asking."


def file_orders(request: Request, reply: Reply, lines: Sequence[str]) -> None:
    """Read these lines as orders, and put them on file for the sender's power.

    Lines that hold no order leave the file as it was, and never cause the letter to be refused or held.
    """
    selection = request.selection
    game = None if selection.failure else selection.game
    seat = request.seat_in(game) if game and game.in_play else None
    if game is None or seat is None:
        variants = instructions.likely_variants(request.transaction, request.person, game)
        limits = request.transaction.config.limits
        if any(instructions.is_order(line, variants, limits) for line in lines):
            # One of these refuses, and says why the sender has no orders to give.
            _refuse_if_in_no_game(request, reply)
            permissions.require_state(request.require_game(), IN_PLAY)
            permissions.require_seat(request)
        return

    reading = _read(request, orders_of(request, seat), lines)
    reply.unused.extend(reading.unused)
    if reading.is_empty:
        selection.names_phase |= reading.names_phase
        return
    if request.offers_only:
        reading = _only_offered(reading, _ONLY_A_COPY)
    elif _subject_casts_doubt(request, orders_of(request, seat), reading, lines):
        reading = _only_offered(reading, _UNDER_SUBJECT)
        request.progress.asked_about_subject = True
    _file(request, reply, reading, lines)


def _refuse_if_in_no_game(request: Request, reply: Reply) -> None:
    """Refuse the orders of someone who has no game to name, and tell them how to begin."""
    transaction = request.transaction
    if request.selection.game or request.selection.failure:
        return
    if transaction.games_of(request.person) or transaction.practice_game_of(request.person):
        return
    advice = first_commands.in_words(transaction)
    if advice not in reply.paragraphs:
        reply.say(advice)
    raise RefusalError(_IN_NO_GAME)


def _subject_casts_doubt(request: Request, orders: SeatOrders, reading: Reading, lines: Sequence[str]) -> bool:
    """Say whether the subject introduces the orders as a line such as "Is this legal?" would, so that none is filed."""
    subject = request.intended_phase.subject.strip()
    if not reading.sheet:
        return False
    if any(words.lower() != orders.game.name for words in _NOT_TO_BE_FILED.findall(subject)):
        return True
    if not subject.endswith(("?", ":")):
        return False
    under_subject = _read(request, orders, [subject, *lines])
    return not under_subject.sheet and any(question.answers for question in under_subject.questions)


def offer_subject(request: Request, reply: Reply, subject: str) -> None:
    """Offer any orders in the letter's subject that aren't on file already."""
    orders = _orders_to_offer_for(request)
    if orders is None:
        return
    game = orders.game
    whole = _read(request, orders, [subject])
    on_file = orders.on_file()
    questions = []
    for question in whole.questions:
        if question.answers and all(_would_change(answer, on_file) for answer in question.answers):
            questions.append(question)
    # "Attack on Burgundy" is a title. Only a subject that is written as an order is worth an error.
    limits = request.transaction.config.limits
    is_order = _ORDER_NOTATION.search(subject) and instructions.is_order(subject, [game.variant], limits)
    reading = Reading(
        sheet=whole.sheet.within(whole.sheet.slots_that_differ(on_file)),
        questions=tuple(questions),
        errors=whole.errors if is_order else (),
        names_phase=whole.names_phase,
    )
    if not reading.is_empty:
        request.progress.asked_about_subject = True
        _file(request, reply, _only_offered(reading, _IN_SUBJECT, quote=subject), [subject])


def offer_passed_over(request: Request, reply: Reply, lines: Sequence[str]) -> None:
    """Offer any orders in these lines, from a quotation or a signature, that aren't on file already."""
    orders = _orders_to_offer_for(request)
    if orders is None:
        return
    sheet = _read(request, orders, lines).sheet
    news = sheet.within(sheet.slots_that_differ(orders.on_file()))
    if news:
        _file(request, reply, _only_offered(Reading(news), _PASSED_OVER), lines)


def _orders_to_offer_for(request: Request) -> SeatOrders | None:
    """Find the sender's orders in the selected game, if they have a seat in it and the judge reads its orders."""
    game = request.selection.game
    if game is None or request.selection.failure or not game.in_play or is_by_hand(game.variant):
        return None
    seat = request.seat_in(game)
    if seat is None:
        return None
    return orders_of(request, seat)


def _would_change(answer: Answer, on_file: OrderSheet) -> bool:
    if answer.clears or any(order in on_file.orders for order in answer.withdraws):
        return True
    return bool(answer.sheet.slots & answer.sheet.slots_that_differ(on_file))


def _only_offered(reading: Reading, why: str, quote: str = "") -> Reading:
    """Turn all that the reading would file into one offer, which gives this reason."""
    if not reading.sheet:
        return reading
    offered = reading.only_offered()
    block, *others = offered.questions
    return replace(offered, questions=(replace(block, text=quote, message=why), *others))


def _file(request: Request, reply: Reply, reading: Reading, lines: Sequence[str]) -> None:
    """File a reading's orders and make its offers, if the sender may still order."""
    offered = OrderSheet()
    for question in reading.questions:
        for answer in question.answers:
            offered = offered.amended(answer.sheet)
    at_stake = offered.amended(reading.sheet)
    # Lines that give no usable order change nothing, so it doesn't matter which phase they were meant for.
    names_phase = reading.names_phase or not at_stake or _follows_from_subjects_season(request, at_stake, lines)
    # An offer names its phase, so a letter that only draws offers needn't be held to ask which phase it is for.
    checked = request if reading.sheet else replace(request, confirmed=True)
    seat = permissions.require_may_order(checked, names_phase)
    orders = show_orders(request, reply, seat)
    orders.by_gm |= request.selection.became is not None
    superseded = ordered_since(request, orders, at_stake.slots | orders.on_file().slots)
    if superseded & at_stake.slots and not orders.game.settings.anonymous:
        orders.remarks.append(LATER_ORDERS_STAND)
    amended = orders.on_file().amended(reading.sheet, superseded)
    put(request, orders, amended, reading.sheet.slots - superseded)
    request.transaction.log_done(orders.game, "orders read")
    orders.readings.append(offering.offer_answers(request, reply, orders, reading, superseded))


def _follows_from_subjects_season(request: Request, sheet: OrderSheet, lines: Sequence[str]) -> bool:
    """Say whether these are retreats or builds under a subject that names the season that led to them."""
    game = request.require_game()
    seat = request.seat_in(game)
    if seat is None or not sheet.orders or not lateness.subject_names_season_that_led_here(request, game):
        return False
    # A late move can read as a retreat, so a retreat must call itself one.
    if game.position.phase.kind is PhaseKind.RETREATS and not any(_RETREAT_WORD.search(line) for line in lines):
        return False
    position = orders_of(request, seat).view()
    return any(play.check(game.variant, position, order) is None for order in sheet.orders)


def show_orders(request: Request, reply: Reply, seat: Seat) -> SeatOrders:
    """Have the receipt show the orders on file for this seat of the selected game."""
    return reply.show_orders(orders_of(request, seat))


def orders_of(request: Request, seat: Seat) -> SeatOrders:
    """Return this seat's orders in the selected game, which for its standby are the shadow orders."""
    game = request.require_game()
    return SeatOrders(game, seat, game.turn, shadow=seat.standby is request.person)


def _read(request: Request, orders: SeatOrders, lines: Sequence[str]) -> Reading:
    variant = orders.game.variant
    if is_by_hand(variant):
        return _seal(request, orders, lines)
    limits = request.transaction.config.limits
    next_moves = seasons.moves_due_too(orders.game)
    reading = read_orders(
        lines,
        variant,
        orders.view(),
        orders.seat.power,
        orders.on_file(),
        limits,
        whole_side=True,
        next_moves=next_moves,
    )
    reading = _without_retreats_by_proxy(orders, reading)
    return _without_needless_disbands(request, orders, reading)


def _without_retreats_by_proxy(orders: SeatOrders, reading: Reading) -> Reading:
    """Take out what is planned for a unit that is held by proxy, in case it is dislodged. That is for its owner."""
    proxied = stand_ins.proxied_to(orders.game, orders.seat.power)
    retreats = [order for order in reading.sheet.all_orders if isinstance(order, Retreat | Disband)]
    not_theirs = [order for order in retreats if order.unit.province in proxied]
    return _without(reading, not_theirs, orders, "A proxy is for the move alone, so this is not on file.")


def _without(reading: Reading, unwanted: Sequence[Order], orders: SeatOrders, why: str) -> Reading:
    """Take these orders out of a reading, each with a note that gives this reason."""
    if not unwanted:
        return reading
    notes = [Note(print_order(order, orders.game.variant), why) for order in unwanted]
    return replace(reading, sheet=reading.sheet.without_orders(unwanted), notes=(*reading.notes, *notes))


def _without_needless_disbands(request: Request, orders: SeatOrders, reading: Reading) -> Reading:
    """Take out an order to disband a unit that had no retreat, and so is gone already. It is no fault."""
    game = orders.game
    disbands = [order for order in reading.sheet.all_orders if isinstance(order, Disband | Remove)]
    refused = [order for order in disbands if not game.position.unit_of(order.power, order.unit.province)]
    if not refused:
        return reading
    destroyed = set()
    for entry in history.last_turn(request.transaction.session, game):
        lost = [each.unit for each in entry.data.played.dislodged if not each.retreats]
        destroyed |= {unit.province for unit in lost if unit.power in game.side_of(orders.seat.power)}
    needless = [order for order in refused if order.unit.province in destroyed]
    return _without(reading, needless, orders, "That unit had no retreat, so it is off the board already.")


def _seal(request: Request, orders: SeatOrders, lines: Sequence[str]) -> Reading:
    """Keep the lines as they were written, for a GM who judges by hand."""
    text = "\n".join(lines).strip("\n")
    variant = orders.game.variant
    position = orders.view()
    if waits_for_its_move(variant, position.phase, orders.seat.power):
        whose_move = " ".join(receipts.briefings(variant, position, orders.seat.power, ()))
        raise RefusalError(f"It isn't your move, so I have not filed that. {whose_move}")
    on_file = orders.on_file().orders
    length_on_file = sum(len(order.text) for order in on_file if isinstance(order, Sealed))
    limit = request.transaction.config.limits.press_length
    if len(text) + length_on_file > limit:
        raise RefusalError(f"A turn's orders can be {limit:,} characters long. CLEAR ALL makes room.")
    sealed = Sealed(orders.seat.power, text, f"{_stamp(request)} {len(on_file)}")
    names_phase = orders.game.phase_title.casefold() in text.casefold()[:_HEADING_LENGTH]
    return Reading(OrderSheet((sealed,)), names_phase=names_phase)


def _stamp(request: Request) -> tuple[int, int]:
    """Place the letter in the order of arrival: by the microsecond, and then by its number."""
    return round(request.arrived.timestamp() * 1e6), request.letter_id


def ordered_since(request: Request, orders: SeatOrders, slots: frozenset[str]) -> frozenset[str]:
    """Pick out those of the slots that were filled or cleared by a letter that arrived after this one."""
    if orders.shadow:
        return frozenset()
    own = _stamp(request)
    stamps = orders.seat.stamps or {}
    if stamps.get(EVERY_SLOT, own) > own:
        return slots
    return frozenset(slot for slot in slots if stamps.get(slot, stamps.get(_old_name(slot), own)) > own)


def _old_name(slot: str) -> str:
    """Name a slot as mailgm 0.1.0 did in its stamps, where the slot of builds and removals bore no power."""
    phase, adjustments, _ = slot.partition(ADJUSTMENTS)
    return phase + adjustments


def put(request: Request, orders: SeatOrders, sheet: OrderSheet, slots: frozenset[str]) -> None:
    """Make this the seat's order sheet, and stamp these slots as this letter's."""
    game = orders.game
    seat = orders.seat
    offering.overtake(request, orders, slots, everything=EVERY_SLOT in slots)
    orders.change_to(sheet)
    orders.slots_ordered |= slots
    if orders.shadow:
        return
    by_player = not request.selection.became
    late = game.deadline is not None and request.arrived > game.deadline
    if late and by_player and compute.has_what_is_due(game, sheet):
        seat.used_grace = True
    new_stamps = dict.fromkeys(slots, _stamp(request))
    seat.stamps = {**(seat.stamps or {}), **new_stamps}
    if game.lock is TurnHold.REVIEW and by_player:
        # A held letter has changed the result that the GM was shown, so the GM must be shown it again.
        notices.forget(game, notices.REVIEW)
    deadlines.wake_if_it_may_run(request.transaction, game)


def in_words(request: Request, orders: SeatOrders) -> list[str]:
    """Write the receipt's paragraphs for one seat. The last gives the deadline, or says that the phase has closed."""
    game = orders.game
    if orders.turn != game.turn or not game.in_play:
        return _closed_phase_in_words(orders)
    paragraphs = receipts.receipt(
        game.variant,
        orders.view(),
        orders.seat.power,
        orders.on_file(),
        orders.readings,
        replaced=_replaced(orders),
        has_offers=orders.has_offers,
    )
    also_due = seasons.also_due(game, orders.view(), orders.seat.power, orders.on_file())
    if also_due:
        paragraphs.insert(1, also_due)
    if orders.shadow and not game.settings.anonymous:
        paragraphs.append("These are shadow orders. They are used only if the player misses this move too.")
    deadline = deadlines.in_words(request.transaction, game, request.person)
    return [*paragraphs, *orders.remarks, f"Game {game.label}. {deadline}"]


def _replaced(orders: SeatOrders) -> OrderSheet:
    """Pick out what the letter took off the file. A decoy has no earlier orders, so an anonymous game shows none."""
    if orders.before is None or orders.game.settings.anonymous:
        return OrderSheet()
    return orders.before.within(orders.before.slots_that_differ(orders.on_file()))


def _closed_phase_in_words(orders: SeatOrders) -> list[str]:
    excerpts: list[str] = []
    for reading in orders.readings:
        excerpts.extend(receipts.excerpt(text) for text in reading.unread)
    unread = receipts.listing("These lines didn't count:", excerpts)
    taken = f"The orders for {orders.game.power_name(orders.seat.power)} were taken before that phase closed."
    if unread:
        return [unread, taken]
    return [taken]


def copy_to_players(request: Request, reply: Reply) -> None:
    """Tell each player of whatever the GM has done in their name."""
    for orders in reply.orders:
        player = orders.seat.player
        if orders.by_gm and player:
            text = _players_copy(request, orders, player)
            outbox.notify(request.transaction, [player], orders.game, "the GM has written for you", text)


def _players_copy(request: Request, orders: SeatOrders, player: Person) -> str:
    game = orders.game
    if game.settings.anonymous:
        return "The GM has written to the judge in your name. STATUS shows what you now have on file."
    paragraphs = [
        f"The GM has written to the judge as {game.power_name(orders.seat.power)}. This is your copy.",
        *in_words(request, orders)[:-1],
        *orders.said_to_gm,
        deadlines.in_words(request.transaction, game, player),
    ]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)
