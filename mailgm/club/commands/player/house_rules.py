"""What a player may ask under a game's house rules: a separation of seasons, standing orders and proxies."""

import re
from dataclasses import replace

from mailgm.club.commands import lateness, permissions
from mailgm.club.commands.arguments import require_power
from mailgm.club.commands.refusal import RefusalError, refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, InOwnWords, Who, command
from mailgm.club.games import deadlines, seasons, stand_ins
from mailgm.language.orders.read import read_orders, read_unit
from mailgm.language.orders.write import print_order, print_unit
from mailgm.reports.plans import describe_plans
from mailgm.reports.receipts import listing
from mailgm.reports.words import counted, listed
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Unit
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, Seat, StandingOrders
from mailgm.store.settings import Seasons

_NONE = ("off", "none", "clear", "cancel")
_LONGEST_STANDING = 4000


@command(
    "REQUEST SEPARATION [OFF]", Who.PLAYER, IN_PLAY, needs_board=True, never_chat=True, in_own_words=InOwnWords.OBEYED
)
def request_separation(request: Request, reply: Reply, off: str | None) -> None:
    """Where seasons are combined, secretly asks for the coming retreats and builds to be played before the moves are
    due. OFF takes the request back."""
    game = request.require_game()
    if game.settings.seasons is not Seasons.COMBINED:
        raise RefusalError("Seasons aren't combined in this game, so there is nothing to separate.")
    seat = permissions.require_voter(request)
    if seasons.moves_due_too(game):
        lateness.require_unlocked(request, game)
        if game.deadline and request.arrived > game.deadline:
            raise RefusalError("The deadline has passed, so it is too late for that.")
    seat.wants_separation = not off
    if off:
        reply.say("You don't ask for a separation.")
        return
    needed = counted(game.settings.separation_requests, "request")
    reply.say(
        f"You ask for a separation of seasons. The request is secret, and it takes {needed}. You will learn only at "
        "the deadline whether there were enough, so send your moves anyway."
    )


@command("STANDING ORDERS ... END", Who.PLAYER, IN_PLAY, needs_board=True, never_chat=True)
def standing_orders(request: Request, reply: Reply, text: str) -> None:
    """Where the game allows it, orders to be used whenever you send none, such as "all units hold". STANDING ORDERS OFF
    drops them."""
    game = request.require_game()
    seat = permissions.require_seat(request)
    lateness.require_unlocked(request, game)
    if not text.strip() or fold(text) in _NONE:
        seat.standing_orders = None
        reply.say("You have no standing orders.")
        return
    if not game.settings.standing_orders:
        raise RefusalError("This game doesn't allow standing orders. Its GM can SET STANDING ORDERS ON.")
    if len(text) > _LONGEST_STANDING:
        raise RefusalError(f"Standing orders can be {_LONGEST_STANDING:,} characters long.")
    trial = _try_standing_orders(request, game, seat, text)
    seat.standing_orders = StandingOrders(text)
    deadlines.wake_if_it_may_run(request.transaction, game)
    reply.say(
        "Your standing orders are on file. They are read afresh for any phase in which you send nothing, for "
        f"{stand_ins.MOST_TURNS_STANDING} seasons of moves in a row at most.",
        *trial,
    )


def _try_standing_orders(request: Request, game: Game, seat: Seat, text: str) -> list[str]:
    """Say what these standing orders would give if the next moves were open now. Refuses any that can't be read."""
    variant = game.variant
    moves = variant.calendar.next_moves(game.position.phase)
    view = replace(play.view(variant, game.position, seat.power), phase=moves, dislodged=())
    limits = request.transaction.config.limits
    reading = read_orders(text.split("\n"), variant, view, seat.power, limits=limits, whole_side=True)
    if reading.unread:
        raise RefusalError(f"I couldn't read all of them, so none is kept: {listed(reading.unread)}")
    if not reading.sheet:
        raise RefusalError("I found no order in that. Try STANDING ORDERS all units hold.")
    if any(plan.phase.kind is PhaseKind.MOVES for plan in reading.sheet.plans):
        raise RefusalError("Standing orders are for any season, so give the moves first, and name no later season.")
    printed = {order: print_order(order, variant) for order in reading.sheet.orders}
    illegal = [words for order, words in printed.items() if play.check(variant, view, order)]
    legal = [words for words in printed.values() if words not in illegal]
    title = variant.calendar.title(moves)
    return [
        listing(f"As things stand, for {title} they would give:", [*legal, *describe_plans(reading.sheet, variant)]),
        listing("These would be passed over, since they can't be played now:", illegal),
        listing("These words in them are not orders:", reading.unused),
    ]


@command("", Who.PLAYER, IN_PLAY, needs_board=True)
def standing_orders_line(request: Request, reply: Reply, text: str) -> None:
    """The same as STANDING ORDERS, on one line."""
    standing_orders.act(request, reply, text)


@command("PROXY [units] TO <power>", Who.PLAYER, IN_PLAY, needs_board=True, changes_orders=True, never_chat=True)
def proxy(request: Request, reply: Reply, text: str) -> None:
    """Where the game allows it, lets that power order these units, or all of yours, in this season of moves. Your own
    order for a unit counts if it sends none. PROXY OFF takes them back."""
    game = request.require_game()
    _require_proxies_allowed(game)
    seat = permissions.require_may_order(request, names_phase=False)
    if seat is not permissions.require_seat(request):
        raise RefusalError("Only a power's player can give its proxy.")
    if fold(text) in _NONE:
        stand_ins.end_proxies(request.transaction, game, seat, seat.proxies or ())
        reply.say("No one holds your proxy.")
        return
    *names, holder_name = re.split(r"(?i)(?:^|\s)to\s", text)
    holder = game.seat(_require_holder(game, seat, holder_name))
    units = _require_units(game, seat, " ".join(names))
    _require_alone(game, seat, units)
    given = {unit.province: holder.power for unit in units}
    held_by_others = [province for province, power in (seat.proxies or {}).items() if power != holder.power]
    stand_ins.end_proxies(request.transaction, game, seat, given.keys() & held_by_others)
    seat.proxies = {**(seat.proxies or {}), **given}
    which = listed(print_unit(unit, game.variant) for unit in units)
    news = (
        f"{game.power_name(seat.power)} gives you the proxy of {which} for {game.phase_title}. Order as for your own."
    )
    deadlines.announce(request.transaction, game, "you hold a proxy", news, filter(None, [holder.player]))
    reply.say(
        f"{game.power_name(holder.power)} may order {which} in {game.phase_title}, and has been told. "
        "Your own order for such a unit counts only if it sends none."
    )


def _require_proxies_allowed(game: Game) -> None:
    if not game.settings.proxies:
        raise RefusalError("This game doesn't allow proxies. Its GM can SET PROXY ON.")
    if game.settings.anonymous:
        raise RefusalError("There are no proxies in an anonymous game, since holding one would prove a seat.")
    if game.position.phase.kind is not PhaseKind.MOVES:
        raise RefusalError("A proxy is for one season of moves, and can be given once that season is open.")


def _require_holder(game: Game, seat: Seat, name: str) -> str:
    power = require_power(game, name.strip())
    if power == seat.power or power not in game.variant.seats or game.seat(power).player is None:
        raise RefusalError("A proxy goes to another power that has a player.")
    return power


def _require_alone(game: Game, seat: Seat, units: list[Unit]) -> None:
    """Refuse a unit that shares its province with another power's, since a proxy is known by its province."""
    provinces = {unit.province for unit in units}
    for unit in play.view(game.variant, game.position, seat.power).units:
        if unit.province in provinces and unit.power not in game.side_of(seat.power):
            place = game.variant.board.name(unit.province)
            raise RefusalError(f"Another power has units in {place} too, so yours there can't be ordered by proxy.")


def _require_units(game: Game, seat: Seat, names: str) -> list[Unit]:
    side = game.side_of(seat.power)
    if fold(names) in ("", "all", "allunits", "allmyunits"):
        return [unit for unit in dict.fromkeys(game.position.units) if unit.power in side]
    with refusing_bad_values():
        units = [read_unit(name, game.variant, None, game.position) for name in re.split(r",|\band\b|&", names)]
    for unit in units:
        if unit.power not in side:
            raise RefusalError(f"You have no unit in {game.variant.board.name(unit.province)}.")
    return units
