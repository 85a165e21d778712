"""The regular orders that a power might give. Some may be illegal, and `legal_orders` takes those out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from mailgm.rules.board import Board, Place, Terrain, spread
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import adjustments
from mailgm.rules.orders import Build, Convoy, Disband, Hold, Move, Order, Remove, Retreat, Support, Waive
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.variant import Variant

Crossings = Mapping[Unit, Mapping[str, set[str]]]
"""For each army, the shores to which it could be convoyed, each with the seas whose fleets might take part."""


def propose(variant: Variant, position: Position, power: str) -> Iterator[Order]:
    """Yield the orders that suit the position's phase."""
    match position.phase.kind:
        case PhaseKind.MOVES:
            yield from _in_moves(variant, position, power)
        case PhaseKind.RETREATS:
            yield from _in_retreats(position, power)
        case PhaseKind.ADJUSTMENTS:
            yield from _in_adjustments(variant, position, power)


def by_province(units: tuple[Unit, ...]) -> list[Unit]:
    """Sort units, so that nothing depends on how a position happened to list them."""
    return sorted(units, key=lambda unit: unit.province)


def _in_moves(variant: Variant, position: Position, power: str) -> Iterator[Order]:
    board = variant.board
    crossings = _crossings(variant, position)
    entrants = _entrants(board, position, crossings)
    standing = {province: garrison.unit for province, garrison in variant.garrisons(position).items()}
    standing.update(position.occupant)

    for unit in by_province(position.units_of(power)):
        steps = sorted(unit.moves(board), key=str)
        yield Hold(unit)
        for place in steps:
            yield Move(unit, place)
        for shore in sorted(crossings.get(unit, ())):
            yield Move(unit, Place(shore), via_convoy=True)
        for target in dict.fromkeys(place.province for place in steps):
            if target in standing:
                yield Support(unit, standing[target])
            for other in entrants.get(target, ()):
                if other.province != unit.province:
                    yield Support(unit, other, Place(target))
        yield from _convoys(unit, crossings)


def _convoys(fleet: Unit, crossings: Crossings) -> Iterator[Convoy]:
    for army, shores in crossings.items():
        for shore in sorted(shores):
            if fleet.province in shores[shore]:
                yield Convoy(fleet, army, shore)


def _entrants(board: Board, position: Position, crossings: Crossings) -> dict[str, list[Unit]]:
    """List the units of every power that could be ordered into each province."""
    entrants = defaultdict(list)
    for unit in by_province(position.units):
        targets = {place.province for place in unit.moves(board)}
        targets.update(crossings.get(unit, ()))
        for target in targets:
            entrants[target].append(unit)
    return entrants


def _crossings(variant: Variant, position: Position) -> Crossings:
    board = variant.board
    crossings: dict[Unit, dict[str, set[str]]] = {}
    for seas in _chains_of_fleets(variant, position):
        shores: set[str] = set()
        for sea in seas:
            shores.update(code for code in board[sea].borders if board[code].terrain is Terrain.COAST)
        for origin in sorted(shores):
            army = position.occupant.get(origin)
            if army is None or army.kind is not UnitKind.ARMY:
                continue
            seas_by_shore = crossings.setdefault(army, {})
            for shore in shores - {origin}:
                seas_by_shore.setdefault(shore, set()).update(seas)
    return crossings


def _chains_of_fleets(variant: Variant, position: Position) -> Iterator[set[str]]:
    """Group the waters whose fleets may convoy into sets that touch each other."""
    board = variant.board
    left = {unit.province for unit in position.units if may_convoy(variant, position, unit)}
    while left:
        chain = set(spread([min(left)], lambda sea: board[sea].borders & left))
        left.difference_update(chain)
        yield chain


def may_convoy(variant: Variant, position: Position, unit: Unit) -> bool:
    """Say whether the unit is a fleet in open water or a port, and no part forbids it to convoy."""
    if unit.kind is not UnitKind.FLEET or unit.province not in variant.board.waters:
        return False
    return not forbids_convoy(variant, position, unit)


def forbids_convoy(variant: Variant, position: Position, fleet: Unit) -> bool:
    """Say whether a part objects to a convoy by this fleet, whatever the army and the shore."""
    any_army = Unit(fleet.power, UnitKind.ARMY, fleet.province)
    return variant.objection(position, Convoy(fleet, any_army, fleet.province)) is not None


def _in_retreats(position: Position, power: str) -> Iterator[Order]:
    for dislodged in sorted(position.dislodged, key=lambda each: each.unit.province):
        if dislodged.unit.power == power:
            for place in sorted(dislodged.retreats, key=str):
                yield Retreat(dislodged.unit, place)
            yield Disband(dislodged.unit)


def _in_adjustments(variant: Variant, position: Position, power: str) -> Iterator[Order]:
    duty = adjustments.duty(variant, position, power, ())
    if duty.removals:
        for unit in by_province(position.forces_of(power)):
            yield Remove(unit)
    if duty.builds:
        yield from map(Build, adjustments.buildable(variant, position, power))
        yield Waive(power)
