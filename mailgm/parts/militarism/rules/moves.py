"""A season of moves: from the orders to each one's reason, the new places and the units lost."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import forces, legality, outcomes
from mailgm.parts.militarism.rules.assignment import Muster, Piece, Task, units_of
from mailgm.parts.militarism.rules.battle import Battle
from mailgm.parts.militarism.rules.declarations import Declarations
from mailgm.parts.militarism.rules.field import Backer, Field, Group
from mailgm.parts.militarism.rules.holdings import annihilate, holders
from mailgm.parts.militarism.rules.landing import Airfields
from mailgm.parts.militarism.rules.orders import (
    Disembark,
    Exchange,
    Fly,
    Form,
    StackConvoy,
    StackHold,
    StackMove,
    StackOrder,
    StackSupport,
)
from mailgm.parts.militarism.rules.outcomes import Cause
from mailgm.parts.militarism.rules.placement import Aftermath
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.board import Place
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Reason
from mailgm.rules.variant import Variant


def resolve(
    variant: Variant,
    position: Position,
    orders: Sequence[Order],
    favoured: Collection[Order],
    declarations: Declarations,
) -> Adjudication:
    season = _Season(
        variant, position, [o for o in orders if isinstance(o, legality.MoveOrder)], favoured, declarations
    )
    untimely = [Result(order, reasons.WrongPhase()) for order in orders if not isinstance(order, legality.MoveOrder)]
    dislodged = season.aftermath.dislodgements()
    planes = [piece.unit.at(Place(space)) for piece, space in season.landed.items()]
    after = replace(
        position, units=(*season.aftermath.units, *planes), dislodged=tuple(d for d in dislodged if d.retreats)
    )
    trapped = declarations.destroy(after)
    played = Adjudication(
        position.phase,
        replace(after, units=forces.without(after.units, trapped)),
        (*season.results(), *untimely),
        tuple(dislodged),
        tuple(map(outcomes.OwnersDisagreed, season.muster.disputed)),
    )
    played = annihilate(played, season.muster.drowned, Cause.DROWNED)
    played = annihilate(played, (each.unit for each in dislodged if not each.retreats), Cause.NO_RETREAT)
    played = annihilate(played, (p.unit for p in season.planes if p not in season.landed), Cause.NO_LANDING)
    return annihilate(played, [*(piece.unit for piece in season.grounded), *trapped], Cause.DESTROYED)


class _Season:
    def __init__(
        self,
        variant: Variant,
        position: Position,
        orders: Sequence[StackOrder],
        favoured: Collection[Order],
        declarations: Declarations,
    ) -> None:
        self.board, self.position = variant.board, position
        self.muster = Muster(variant.board, position, orders)
        self.grounded = [self._ground(plane) for plane in declarations.destroy(position)]
        self.field = Field(variant, self.muster, favoured)
        self.battle = Battle(self.field)
        self.aftermath = Aftermath(self.battle)
        self.planes = [piece for piece in self.muster.pieces if forces.is_plane(piece.unit)]
        self.landed = Airfields(variant.board, replace(position, units=tuple(self.aftermath.units))).land(self.planes)

    def _ground(self, plane: Unit) -> Piece:
        piece = next(piece for piece in self.muster.pieces if piece.unit == plane)
        self.muster.pieces.remove(piece)
        return piece

    def results(self) -> list[Result]:
        idle = defaultdict(list)
        for piece in self.muster.pieces:
            if piece.unit.power not in piece.tasks:
                idle[piece.unit.power, piece.unit.province, forces.is_plane(piece.unit)].append(piece)
        holds = [Task(StackHold(units_of(pieces)), [], pieces) for pieces in idle.values()]
        given = [Result(self._published(task), self._reason(task)) for task in self.muster.tasks]
        return given + [Result(task.order, self._reason(task), given=False) for task in holds]

    def _published(self, task: Task) -> StackOrder:
        """9: of a list of landing spaces, only what was used."""
        if not isinstance(task.order, Fly):
            return task.order
        used = {self.landed.get(piece) for piece in task.pieces}
        return replace(task.order, landings=tuple(space for space in task.order.landings if space in used))

    def _reason(self, task: Task) -> Reason:
        each = [(piece.unit, self._outcome(piece, task.order)) for piece in task.pieces] + self.muster.shortfall(task)
        fault = None if task.pieces else legality.check(self.board, self.position, task.order)
        reason = fault or outcomes.summed_up(each)
        flown = [piece for piece in self.planes if piece in task.pieces or task in piece.tasks.values()]
        landed = tuple(self.landed[piece] for piece in flown if piece in self.landed)
        return outcomes.Flew(reason, landed, len(flown) - len(landed)) if flown else reason

    def _outcome(self, piece: Piece, order: StackOrder) -> Reason:
        if forces.is_plane(piece.unit):
            return self._mission(piece, order)
        match order:
            case StackMove() | Exchange():
                return self.field.stranded.get(piece) or self._move(piece)
            case Form():
                return (
                    outcomes.Formed() if piece in self.muster.formed | self.aftermath.formed else outcomes.NoPartner()
                )
            case Disembark():
                aboard = self.muster.parted[piece][0] in self.aftermath.still_aboard
                return outcomes.StillAboard() if aboard else outcomes.Disembarked()
            case StackSupport() if piece in self.field.backers:
                return self._support(self.field.backers[piece], order.aided.origin) or reasons.Supported()
            case StackConvoy() if piece not in self.aftermath.beaten:
                return self._convoy(piece, order)
        return self._hold(piece)

    def _hold(self, piece: Piece) -> Reason:
        space, power = piece.unit.province, piece.unit.power
        if piece in self.aftermath.beaten:
            return outcomes.StackDislodged(_units(self.battle.victors(space, power)))
        attacks = [g for g in self.field.attacks[space] if g.power != power and g.hostile and self.battle.arrives(g)]
        return outcomes.StackHeld(_units(attacks))

    def _move(self, piece: Piece) -> Reason:
        battle, group = self.battle, self.field.groups.get(piece)
        if group is None:
            return self._hold(piece)
        if battle.enters(group):
            beaten = units_of(other for other in self.aftermath.beaten if other.unit.province == group.to)
            return outcomes.Entered(beaten, battle.sails(group), piece in self.muster.formed | self.aftermath.formed)
        if not battle.arrives(group):
            return self._broken(group)
        return battle.obstacle(group) or outcomes.StackDeadlock()

    def _broken(self, group: Group) -> Reason:
        if group in self.battle.paradoxes:
            return reasons.ConvoyParadox()
        return outcomes.ShipsDislodged(next(ship for ship in group.ships if self.battle.ousted(ship)).unit.province)

    def _support(self, backer: Backer, origin: str) -> Reason | None:
        if not backer.matched:
            return outcomes.Unmatched(origin)
        failure = self.battle.failing(backer)
        return self._hold(backer.piece) if failure and backer.piece in self.aftermath.beaten else failure

    def _convoy(self, ship: Piece, order: StackConvoy) -> Reason:
        groups = [group for group in self.field.attacks[order.aided.target] if group.origin == order.aided.origin]
        if not groups:
            way = order.aided.origin, order.aided.target
            waiting = (p for p in self.field.stranded if (p.unit.province, self.field.landfalls[p].province) == way)
            return next((self.field.stranded[piece] for piece in waiting), outcomes.Unmatched(order.aided.origin))
        group = next((group for group in groups if ship in group.ships), None)
        if group is None:
            return outcomes.ShipsUnused()
        return reasons.Convoyed() if self.battle.sails(group) else self._broken(group)

    def _mission(self, plane: Piece, order: StackOrder) -> Reason:
        if plane in self.grounded:
            return outcomes.DestroyedOnGround(holders(self.position)[order.space])
        if not isinstance(order, Fly) or order.to is None:
            return outcomes.NoMission()
        if backer := self.field.backers.get(plane):
            helped = backer.group.units if backer.group else units_of(self.field.holding(order.to))
            return self._support(backer, order.to) or outcomes.AirSupport(helped, backer.attacking)
        if plane not in self.field.raiders[order.to]:
            return outcomes.NothingToDo(len(self.field.own_attacks(order.power, order.to)))
        flight = plane.tasks[order.power].pieces
        if cut := [backer.piece for backer, cutter in self.battle.cuts(order.to).items() if cutter in flight]:
            return outcomes.AirCut(units_of(cut))
        return outcomes.Unmatched(order.aided.origin) if order.aided else outcomes.NothingToDo()


def _units(groups: Sequence[Group]) -> tuple[Unit, ...]:
    return tuple(unit for group in groups for unit in group.units)
