"""A season of retreats. A dislodged stack may split, and may join its own units where there is room (13, 19)."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mailgm.parts.militarism.rules import forces, legality, outcomes
from mailgm.parts.militarism.rules.forces import Force
from mailgm.parts.militarism.rules.holdings import annihilate
from mailgm.parts.militarism.rules.orders import StackDisband, StackRetreat
from mailgm.parts.militarism.rules.outcomes import Cause
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.board import Board, Place
from mailgm.rules.classic.legality import landfall
from mailgm.rules.orders import Order
from mailgm.rules.position import Dislodgement, Position, Unit
from mailgm.rules.reasons import Illegal, Reason


def places_with_room(board: Board, unit: Unit, stacks: Mapping[str, Sequence[Unit]]) -> list[Place]:
    """List the neighbours that could take the unit. A C/T on land can also go where only its corps can (19)."""
    places = set(unit.moves(board))
    if unit.cargo:
        places |= {place for place in unit.cargo.moves(board) if not unit.reaches(board, place.province)}
    with_room = [place for place in places if _has_room(stacks.get(place.province, ()), _arrival(board, unit, place))]
    return sorted(with_room, key=str)


def check(board: Board, position: Position, order: Order) -> Illegal | None:
    """Find why an order is illegal. A retreat is legal if any of its units could go to any of its places."""
    if not isinstance(order, StackRetreat | StackDisband):
        return reasons.WrongPhase()
    meant = []
    for named in order.units:
        meant += _dislodged_meant(named, position.dislodged)
    if not meant:
        return outcomes.NoneDislodged(order.units[0])
    faults = []
    for dislodged in meant:
        faults += [_fault(board, position, dislodged, to) for to in _places_listed(order)]
    if faults and all(faults):
        return faults[0]
    return None


def unordered(board: Board, position: Position, orders: Sequence[Order]) -> Force:
    """List the dislodged units that these orders leave with none."""
    return tuple(each.unit for each in _RetreatRoster(board, position, orders).unordered)


def resolve(board: Board, position: Position, orders: Sequence[Order], favoured: Collection[Order]) -> Adjudication:
    """Play a season of retreats. `favoured` holds the orders that the GM has ruled to succeed."""
    roster = _RetreatRoster(board, position, orders)
    retreats = []
    for assignment in roster.assignments:
        retreats += assignment.retreats
    arrived = _carry_out(board, position, retreats, favoured)
    after = replace(position, units=forces.in_order((*position.units, *arrived)), dislodged=())

    results = [Result(_published(each), _reason(board, position, each)) for each in roster.assignments]
    without_order = [each.unit for each in roster.unordered]
    for stack in forces.by_power_and_space(without_order).values():
        results.append(Result(StackDisband(tuple(stack)), reasons.ByDefault(), given=False))

    lost = [each.unit for each in retreats if each.to is None or not each.reason.ok]
    went_overland = [each.unit for each in retreats if isinstance(each.reason, outcomes.RetreatedOverland)]
    abandoned_ships = [replace(unit, cargo=None) for unit in went_overland]
    played = Adjudication(position.phase, after, tuple(results))
    played = annihilate(played, [*lost, *without_order], Cause.NO_RETREAT)
    return annihilate(played, abandoned_ships, Cause.OVERLAND)


@dataclass(eq=False)
class _UnitRetreat:
    """Holds one unit's retreat. With no `to` it disbands."""

    unit: Unit
    order: Order
    to: Place | None
    reason: Reason


@dataclass
class _RetreatAssignment:
    """Holds one order, with the retreats of the units that it got, and the units that it lacks."""

    order: Order
    retreats: list[_UnitRetreat] = field(default_factory=list)
    lacking: list[Unit] = field(default_factory=list)


@dataclass(frozen=True)
class _Option:
    """Holds one way to obey an order: a unit that it may mean, and a place that it lists."""

    dislodged: Dislodgement
    to: Place | None = None
    fault: Illegal | None = None


class _RetreatRoster:
    """Lets the orders use up the dislodged units in turn. Each takes the first place that its side hasn't filled."""

    def __init__(self, board: Board, position: Position, orders: Sequence[Order]) -> None:
        self.board = board
        self.position = position
        self.unordered = list(position.dislodged)
        self.assignments = [_RetreatAssignment(order) for order in orders]
        self._room_taken = Counter((unit.power, unit.province) for unit in position.units if not forces.is_plane(unit))
        for assignment in self.assignments:
            if isinstance(assignment.order, StackRetreat | StackDisband):
                for named in assignment.order.units:
                    self._assign(assignment, assignment.order, named)

    def _assign(self, assignment: _RetreatAssignment, order: StackRetreat | StackDisband, named: Unit) -> None:
        options = self._options(order, named)
        if not options:
            assignment.lacking.append(named)
            return
        best = min(options, key=lambda option: (option.fault is not None, self._is_full(order.power, option.to)))
        self.unordered.remove(best.dislodged)
        assignment.retreats.append(_UnitRetreat(best.dislodged.unit, order, best.to, best.fault or reasons.Done()))
        if best.to and not best.fault:
            self._room_taken[order.power, best.to.province] += 1

    def _options(self, order: StackRetreat | StackDisband, named: Unit) -> list[_Option]:
        meant = _dislodged_meant(named, self.unordered)
        if isinstance(order, StackDisband):
            return [_Option(dislodged) for dislodged in meant]
        options = []
        for to in _places_listed(order):
            options += [_Option(each, to, _fault(self.board, self.position, each, to)) for each in meant]
        return options

    def _is_full(self, power: str, to: Place | None) -> bool:
        return to is not None and self._room_taken[power, to.province] >= forces.STACK_LIMIT


def _places_listed(order: StackRetreat | StackDisband) -> list[Place]:
    if isinstance(order, StackRetreat):
        return [order.to, *order.others]
    return []


def _dislodged_meant(named: Unit, dislodged: Sequence[Dislodgement]) -> list[Dislodgement]:
    """Pick out the units that an order can mean. Only the owner of the task force orders the retreat of a C/T."""
    own = [each.unit for each in dislodged if each.unit.power == named.power]
    meant = legality.units_meant(named, own)
    return [each for each in dislodged if each.unit in meant]


def _mover(board: Board, unit: Unit, to: Place) -> Unit:
    """Give the unit that makes the retreat. For a C/T that goes where no ship can, that is only its corps."""
    corps = unit.cargo
    if corps and corps.reaches(board, to.province) and not unit.reaches(board, to.province):
        return corps
    return unit


def _arrival(board: Board, unit: Unit, to: Place) -> Unit:
    """Give the unit as it would stand after retreating there."""
    mover = _mover(board, unit, to)
    return mover.at(landfall(board, mover, to))


def _has_room(stack: Sequence[Unit], unit: Unit) -> bool:
    return len(stack) < forces.STACK_LIMIT and all(other.power == unit.power for other in stack)


def _fault(board: Board, position: Position, dislodged: Dislodgement, to: Place) -> Illegal | None:
    fault = legality.check_reach(board, _mover(board, dislodged.unit, to), to)
    if fault:
        return fault
    arrival = _arrival(board, dislodged.unit, to)
    if arrival.place in dislodged.retreats:
        return None
    stack = forces.stacks(position.units).get(arrival.province, [])
    if _has_room(stack, arrival):
        return outcomes.RetreatClosed(arrival.province)
    return outcomes.RetreatClosed(arrival.province, tuple(stack))


def _carry_out(
    board: Board, position: Position, retreats: list[_UnitRetreat], favoured: Collection[Order]
) -> list[Unit]:
    """Settle each retreat's reason, and list the units that arrive.

    Two powers that make for one space both fail. One power's units enter as listed, while there is room. A retreat
    that the GM has ruled to succeed goes first, and may enter a space that is closed.
    """
    arrivals: dict[_UnitRetreat, Unit] = {}
    for retreat in sorted(retreats, key=lambda each: each.order not in favoured):
        is_ruled_open = retreat.order in favoured and isinstance(retreat.reason, outcomes.RetreatClosed)
        if retreat.to and (retreat.reason.ok or is_ruled_open):
            arrivals[retreat] = _arrival(board, retreat.unit, retreat.to)

    stacks = forces.stacks(position.units)
    arrived = []
    for retreat, unit in arrivals.items():
        stack = stacks.setdefault(unit.province, [])
        rivals = [
            other.unit
            for other, arrival in arrivals.items()
            if arrival.province == unit.province and arrival.power != unit.power
        ]
        if rivals and retreat.order not in favoured:
            retreat.reason = outcomes.StackRetreatsClashed(forces.in_order(rivals))
        elif not _has_room(stack, unit):
            retreat.reason = outcomes.NoRoom(unit.province)
        else:
            is_whole = unit.kind is retreat.unit.kind
            retreat.reason = reasons.Done() if is_whole else outcomes.RetreatedOverland()
            stack.append(unit)
            arrived.append(unit)
    return arrived


def _reason(board: Board, position: Position, assignment: _RetreatAssignment) -> Reason:
    if not assignment.retreats:
        fault = check(board, position, assignment.order)
        if fault:
            return fault
    by_unit = [(retreat.unit, retreat.reason) for retreat in assignment.retreats]
    by_unit += [(unit, outcomes.UsedUp(unit)) for unit in assignment.lacking]
    return outcomes.summed_up(by_unit)


def _published(assignment: _RetreatAssignment) -> Order:
    """Give the order as the report shows it, with only the places that its units made for."""
    order = assignment.order
    if not isinstance(order, StackRetreat):
        return order
    used = list(dict.fromkeys(retreat.to for retreat in assignment.retreats if retreat.to))
    first, *others = used or [order.to]
    return replace(order, to=first, others=tuple(others))
