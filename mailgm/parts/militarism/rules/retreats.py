"""A season of retreats. A dislodged stack may split, and may join its own units where there is room (13, 19)."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mailgm.parts.militarism.rules import forces, legality, outcomes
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


def with_room(board: Board, unit: Unit, stacks: Mapping[str, Sequence[Unit]]) -> list[Place]:
    """The neighbours that could take the unit. A C/T on land can also go where only its corps can follow (19)."""
    overland = unit.cargo.moves(board) if unit.cargo else ()
    places = {*unit.moves(board), *(place for place in overland if not unit.reaches(board, place.province))}
    return sorted((p for p in places if _has_room(stacks.get(p.province, ()), _survivor(board, unit, p))), key=str)


def _survivor(board: Board, unit: Unit, to: Place) -> Unit:
    """What arrives when the unit retreats there."""
    mover = _mover(board, unit, to)
    return mover.at(landfall(board, mover, to))


def _has_room(stack: Sequence[Unit], unit: Unit) -> bool:
    return len(stack) < forces.LIMIT and all(other.power == unit.power for other in stack)


def _mover(board: Board, unit: Unit, to: Place) -> Unit:
    overland = unit.cargo and unit.cargo.reaches(board, to.province) and not unit.reaches(board, to.province)
    return unit.cargo if unit.cargo and overland else unit


def check(board: Board, position: Position, order: Order) -> Illegal | None:
    if not isinstance(order, StackRetreat | StackDisband):
        return reasons.WrongPhase()
    meant = [each for named in order.units for each in _meant(named, position.dislodged)]
    if not meant:
        return outcomes.NoneDislodged(order.units[0])
    faults = [_fault(board, position, each, to) for each in meant for to in _refuges(order)]
    return faults[0] if faults and all(faults) else None


def unordered(board: Board, position: Position, orders: Sequence[Order]) -> tuple[Unit, ...]:
    return tuple(each.unit for each in _Allotment(board, position, orders).idle)


def resolve(board: Board, position: Position, orders: Sequence[Order], favoured: Collection[Order]) -> Adjudication:
    allotment = _Allotment(board, position, orders)
    escapes = [escape for errand in allotment.errands for escape in errand.escapes]
    arrived = _admit(board, position, escapes, favoured)
    results = [Result(_published(errand), _reason(board, position, errand)) for errand in allotment.errands]
    idle = [each.unit for each in allotment.idle]
    results += [Result(StackDisband(tuple(s)), reasons.ByDefault(), given=False) for s in forces.stacks(idle).values()]
    after = replace(position, units=forces.in_order((*position.units, *arrived)), dislodged=())
    lost = [escape.unit for escape in escapes if not (escape.reason.ok and escape.to)]
    sunk = [
        replace(escape.unit, cargo=None) for escape in escapes if isinstance(escape.reason, outcomes.RetreatedOverland)
    ]
    played = annihilate(Adjudication(position.phase, after, tuple(results)), [*lost, *idle], Cause.NO_RETREAT)
    return annihilate(played, sunk, Cause.OVERLAND)


@dataclass(eq=False)
class _Escape:
    """One unit's retreat. With no `to` it disbands."""

    unit: Unit
    order: Order
    to: Place | None
    reason: Reason


@dataclass
class _Errand:
    order: Order
    escapes: list[_Escape] = field(default_factory=list)
    lacking: list[Unit] = field(default_factory=list)


class _Allotment:
    """The orders use up the dislodged units in turn. Each takes the first refuge that its own side hasn't filled."""

    def __init__(self, board: Board, position: Position, orders: Sequence[Order]) -> None:
        self.board, self.position = board, position
        self.idle = list(position.dislodged)
        self.errands = [_Errand(order) for order in orders]
        self._taken = Counter((unit.power, unit.province) for unit in position.units if not forces.is_plane(unit))
        for errand in self.errands:
            if isinstance(errand.order, StackRetreat | StackDisband):
                for named in errand.order.units:
                    self._allot(errand, errand.order, named)

    def _allot(self, errand: _Errand, order: StackRetreat | StackDisband, named: Unit) -> None:
        refuges: Sequence[Place | None] = _refuges(order) or [None]
        options = [
            (each, to, to and _fault(self.board, self.position, each, to))
            for to in refuges
            for each in _meant(named, self.idle)
        ]
        if not options:
            errand.lacking.append(named)
            return
        each, to, fault = min(options, key=lambda o: (o[2] is not None, self._is_full(order.power, o[1])))
        self.idle.remove(each)
        errand.escapes.append(_Escape(each.unit, order, to, fault or reasons.Done()))
        if to and not fault:
            self._taken[order.power, to.province] += 1

    def _is_full(self, power: str, to: Place | None) -> bool:
        return to is not None and self._taken[power, to.province] >= forces.LIMIT


def _refuges(order: StackRetreat | StackDisband) -> list[Place]:
    return [order.to, *order.others] if isinstance(order, StackRetreat) else []


def _meant(named: Unit, dislodged: Sequence[Dislodgement]) -> list[Dislodgement]:
    """The owner of the task force orders the retreat of a C/T."""
    units = legality.answering(named, (each.unit for each in dislodged if each.unit.power == named.power))
    return [each for each in dislodged if each.unit in units]


def _fault(board: Board, position: Position, each: Dislodgement, to: Place) -> Illegal | None:
    if fault := legality.check_way(board, _mover(board, each.unit, to), to):
        return fault
    arrival = _survivor(board, each.unit, to)
    if arrival.place in each.retreats:
        return None
    stack = forces.stacks(position.units).get(arrival.province, [])
    return outcomes.RetreatClosed(arrival.province, () if _has_room(stack, arrival) else tuple(stack))


def _admit(board: Board, position: Position, escapes: list[_Escape], favoured: Collection[Order]) -> list[Unit]:
    """Two powers that make for one space both fail. One power's units enter as listed, while there is room."""
    going = [
        (escape, _survivor(board, escape.unit, escape.to))
        for escape in sorted(escapes, key=lambda escape: escape.order not in favoured)
        if escape.to
        and (escape.reason.ok or (escape.order in favoured and isinstance(escape.reason, outcomes.RetreatClosed)))
    ]
    stacks, arrived = forces.stacks(position.units), []
    for escape, unit in going:
        stack = stacks.setdefault(unit.province, [])
        rivals = [other.unit for other, rival in going if rival.province == unit.province and rival.power != unit.power]
        if rivals and escape.order not in favoured:
            escape.reason = outcomes.RetreatsClashed(forces.in_order(rivals))
        elif not _has_room(stack, unit):
            escape.reason = outcomes.NoRoom(unit.province)
        else:
            escape.reason = reasons.Done() if unit.kind is escape.unit.kind else outcomes.RetreatedOverland()
            stack.append(unit)
            arrived.append(unit)
    return arrived


def _reason(board: Board, position: Position, errand: _Errand) -> Reason:
    each = [(escape.unit, escape.reason) for escape in errand.escapes]
    each += [(unit, outcomes.UsedUp(unit)) for unit in errand.lacking]
    if not errand.escapes and (fault := check(board, position, errand.order)):
        return fault
    return outcomes.summed_up(each)


def _published(errand: _Errand) -> Order:
    if not isinstance(order := errand.order, StackRetreat):
        return order
    first, *others = [*dict.fromkeys(escape.to for escape in errand.escapes if escape.to)] or [order.to]
    return replace(order, to=first, others=tuple(others))
