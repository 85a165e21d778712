"""Matching orders to units, where a power may have several units in one province.

Like units can't be told apart in writing, so each order for such a unit takes one of them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Adjustment, Order, UnitOrder
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.variant import Variant

_Group = tuple[str, UnitKind, Place]
"""What like units have in common: their power, their kind and their place."""


@dataclass(eq=False)
class Piece:
    """Holds one unit, with the order that falls to it."""

    unit: Unit
    carrier: "Piece | None" = None
    """The fleet that it is aboard."""
    order: UnitOrder | None = None
    line: int = 0
    """Where its order stood among those that were given."""


@dataclass(frozen=True)
class Roll:
    """Lists some units with their orders, and the orders that no unit took."""

    pieces: list[Piece]
    spare: list[Order]

    @property
    def unordered(self) -> tuple[Unit, ...]:
        """Give the units that lack an order. An army aboard a fleet needs none."""
        return tuple(piece.unit for piece in self.pieces if piece.order is None and piece.carrier is None)


def most_like(named: Unit, units: Iterable[Unit]) -> Unit:
    """Choose the unit that a name fits best, among those in its province. An army's name fits a fleet that has one."""

    def misfit(unit: Unit) -> tuple[bool, ...]:
        carries_it = unit.cargo is not None and unit.cargo.kind is named.kind
        return unit.kind is not named.kind, not carries_it, unit.coast != named.coast, unit != named

    return min(units, key=misfit)


def unit_ordered(variant: Variant, position: Position, named: Unit) -> Unit:
    """Find the unit that an order is for, in a province that is known to be occupied."""
    if not variant.shares_provinces:
        return position.occupant[named.province]
    return most_like(named, with_cargo(position.units_in(named.province)))


def with_cargo(units: Sequence[Unit]) -> list[Unit]:
    """List some units, and then the armies that they carry."""
    return [*units, *(unit.cargo for unit in units if unit.cargo)]


def slotted(variant: Variant, position: Position, order: Order) -> Order:
    """Give an order the slot that suits the position, so that it replaces only the orders for units like its own."""
    if not variant.shares_provinces or not isinstance(order, UnitOrder) or isinstance(order, Adjustment):
        return order
    forces = list(position.forces_of(order.power))
    if position.phase.kind is PhaseKind.RETREATS:
        forces = [each.unit for each in position.dislodged if each.unit.power == order.power]
    there = [unit for unit in forces if unit.province == order.unit.province]
    if len(there) < 2:
        return replace(order, alike=0)
    group = _group(most_like(order.unit, there))
    return replace(order, alike=sum(_group(unit) == group for unit in there))


def call(
    units: Iterable[Unit],
    orders: Sequence[Order],
    is_legal: Callable[[Order], bool] = lambda _: True,
    aboard: bool = True,
) -> Roll:
    """Share out the orders among the units, and with `aboard` among the armies that they carry.

    Where there are more orders than like units, the last legal ones count.
    """
    pieces = [Piece(unit) for unit in units]
    if aboard:
        pieces += [Piece(piece.unit.cargo, piece) for piece in pieces if piece.unit.cargo]
    by_province: dict[tuple[str, str], list[Unit]] = defaultdict(list)
    for piece in pieces:
        by_province[piece.unit.power, piece.unit.province].append(piece.unit)

    spare = []
    given: dict[_Group, dict[int, UnitOrder]] = defaultdict(dict)
    for line, order in enumerate(orders):
        if isinstance(order, UnitOrder) and (order.power, order.unit.province) in by_province:
            unit = most_like(order.unit, by_province[order.power, order.unit.province])
            given[_group(unit)][line] = order
        else:
            spare.append(order)

    for group, own_orders in given.items():
        alike = [piece for piece in pieces if _group(piece.unit) == group]
        if len(own_orders) > len(alike):
            weakest_first = sorted(own_orders, key=lambda line: is_legal(orders[line]))
            spare += [own_orders.pop(line) for line in weakest_first[: -len(alike)]]
        _share_out(own_orders, alike)
    return Roll(pieces, spare)


def _group(unit: Unit) -> _Group:
    return unit.power, unit.kind, unit.place


def _share_out(orders: dict[int, UnitOrder], alike: Sequence[Piece]) -> None:
    """Give each order to the unit that it describes exactly, and then those that are left to any unit."""
    for must_fit in (True, False):
        for line, order in list(orders.items()):
            for piece in alike:
                fits = piece.unit == order.unit and bool(piece.carrier) == order.is_for_cargo
                if piece.order is None and (fits or not must_fit):
                    piece.order = orders.pop(line)
                    piece.line = line
                    break
