"""Orders that stand in for a player's own: their standing orders, and those of a power that holds their proxy."""

from collections.abc import Collection
from dataclasses import fields, is_dataclass, replace
from typing import Any

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games.history import Step
from mailgm.language.orders.read import read_orders
from mailgm.reports.words import listed
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, Unit
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Game, Seat

MOST_TURNS_STANDING = 2
"""For how many seasons of moves in a row standing orders are used. Then a silent player misses moves like any other."""


def standing_orders(game: Game, seat: Seat, position: Position) -> OrderSheet:
    """Read the seat's standing orders against a position. The sheet is empty unless one of them is legal in it.

    Their retreats and builds come too. Later moves don't, since each season of moves counts as a use.
    """
    standing = seat.standing_orders
    if standing is None or standing.times_used >= MOST_TURNS_STANDING or not game.settings.standing_orders:
        return OrderSheet()
    variant = game.variant
    view = play.view(variant, position, seat.power)
    sheet = read_orders(standing.text.split("\n"), variant, view, seat.power, whole_side=True).sheet
    legal = tuple(order for order in sheet.orders if play.check(variant, view, order) is None)
    if not legal:
        return OrderSheet()
    next_moves = variant.calendar.next_moves(variant.calendar.after(position.phase))
    return OrderSheet(legal, tuple(plan for plan in sheet.plans if plan.phase < next_moves))


def proxied_to(game: Game, power: str) -> dict[str, str]:
    """Return the provinces of the units that this power may order by proxy, each with the power that owns it."""
    owners = {}
    for seat in game.seats:
        for province, holder in (seat.proxies or {}).items():
            if holder == power:
                owners[province] = seat.power
    return owners


def with_proxied_units(game: Game, position: Position, power: str) -> Position:
    """Show the units that a power holds by proxy as its own, so that its orders for them are read and receipted."""
    owners = proxied_to(game, power)
    if not owners:
        return position
    units = [replace(unit, power=power) if unit.province in owners else unit for unit in position.units]
    return replace(position, units=tuple(units))


def apply_proxies(game: Game) -> dict[str, OrderSheet]:
    """Return every seat's sheet, with each order that was given by proxy moved to the sheet of its unit's owner."""
    sheets = {seat.power: seat.sheet for seat in game.seats}
    for holder in game.seats:
        owners = proxied_to(game, holder.power)
        if not owners:
            continue
        own_orders = []
        for written in sheets[holder.power].orders:
            order = _with_true_owners(written, game.position, owners)
            if order.power in game.side_of(holder.power):
                own_orders.append(order)
            else:
                owner = game.side_of(order.power)[0]
                sheets[owner] = sheets[owner].amended(OrderSheet((order,)))
        sheets[holder.power] = replace(sheets[holder.power], orders=tuple(own_orders))
    return sheets


def end_proxies(transaction: Transaction, game: Game, seat: Seat, provinces: Collection[str]) -> None:
    """End the seat's proxies for the units in these provinces. Their holders lose those orders, and are told."""
    proxies = seat.proxies or {}
    for holder in game.seats:
        ended = [province for province in provinces if proxies.get(province) == holder.power]
        if not ended:
            continue
        orders = holder.sheet.orders
        given = [order for order in orders if _with_true_owners(order, game.position, ended).power != order.power]
        holder.sheet = holder.sheet.without_orders(given)
        holder.earlier_sheet = None  # UNDO must not bring them back.
        places = listed(game.variant.board.name(province) for province in ended)
        news = (
            f"You no longer hold the proxy of {game.power_name(seat.power)} in {places}. Your orders there are dropped."
        )
        outbox.notify(transaction, filter(None, [holder.player]), game, "a proxy has ended", news)
    seat.proxies = {province: power for province, power in proxies.items() if province not in provinces} or None


def count_use_of_standing_orders(game: Game, step: Step) -> None:
    """Count a season of moves against the standing orders that it used. Orders of their own start the count again."""
    if step.played.phase.kind is not PhaseKind.MOVES:
        return
    for seat in game.seats:
        attendee = step.seats[seat.power]
        if seat.standing_orders is None or attendee.missed:
            continue
        times_used = seat.standing_orders.times_used + 1 if attendee.standing else 0
        seat.standing_orders = replace(seat.standing_orders, times_used=times_used)


def _with_true_owners(order: Order, position: Position, proxied: Collection[str]) -> Order:
    """Give each proxied unit in an order back to its owner, however deep a variant's order keeps it."""

    def owned(value: Any) -> Any:
        if isinstance(value, Unit):
            real = position.occupant.get(value.province)
            if real is None or value.province not in proxied:
                return value
            return replace(value, power=real.power)
        if isinstance(value, tuple):
            return tuple(owned(each) for each in value)
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{each.name: owned(getattr(value, each.name)) for each in fields(value)})
        return value

    changed: Order = owned(order)
    return changed
