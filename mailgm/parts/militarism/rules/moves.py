"""A season of moves: from the orders to each one's reason, the new places and the units lost."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import forces, landing, legality, outcomes
from mailgm.parts.militarism.rules.assignment import Roster
from mailgm.parts.militarism.rules.battle import StackBattle
from mailgm.parts.militarism.rules.combatants import Assignment, Combatant, units_of
from mailgm.parts.militarism.rules.declarations import Declarations
from mailgm.parts.militarism.rules.field import Field, Group, Supporter
from mailgm.parts.militarism.rules.forces import Force
from mailgm.parts.militarism.rules.holdings import annihilate, holders
from mailgm.parts.militarism.rules.orders import (
    Exchange,
    Fly,
    StackConvoy,
    StackDisembark,
    StackForm,
    StackHold,
    StackMove,
    StackOrder,
    StackSupport,
)
from mailgm.parts.militarism.rules.outcomes import Cause
from mailgm.parts.militarism.rules.placement import Placement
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
    """Play a season of moves. `favoured` holds the orders that the GM has ruled to succeed."""
    timely = [order for order in orders if isinstance(order, legality.MovesPhaseOrder)]
    untimely = [order for order in orders if not isinstance(order, legality.MovesPhaseOrder)]

    # An order to destroy planes catches those that begin the turn in the space, and then those that land there.
    destroyed_before = declarations.destroy_planes(position)
    season = _PlayedMoves(variant, position, timely, favoured, destroyed_before)
    dislodged = season.placement.dislodgements()
    landed = [plane.unit.at(Place(space)) for plane, space in season.landed.items()]
    retreating = tuple(each for each in dislodged if each.retreats)
    after = replace(position, units=(*season.placement.units, *landed), dislodged=retreating)
    destroyed_after = declarations.destroy_planes(after)
    after = replace(after, units=forces.without(after.units, destroyed_after))

    results = season.results() + [Result(order, reasons.WrongPhase()) for order in untimely]
    events = tuple(outcomes.OwnersDisagreed(unit) for unit in season.roster.disputed)
    played = Adjudication(position.phase, after, tuple(results), tuple(dislodged), events)

    without_retreat = [each.unit for each in dislodged if not each.retreats]
    without_landing = [plane.unit for plane in season.planes if plane not in season.landed]
    played = annihilate(played, season.roster.drowned, Cause.DROWNED)
    played = annihilate(played, without_retreat, Cause.NO_RETREAT)
    played = annihilate(played, without_landing, Cause.NO_LANDING)
    return annihilate(played, [*destroyed_before, *destroyed_after], Cause.DESTROYED)


class _PlayedMoves:
    """Runs the steps of a season of moves when it is made, and then explains each order."""

    def __init__(
        self,
        variant: Variant,
        position: Position,
        orders: Sequence[StackOrder],
        favoured: Collection[Order],
        destroyed: Sequence[Unit],
    ) -> None:
        self.board = variant.board
        self.position = position
        self.roster = Roster(variant.board, position, orders)
        self.destroyed = [self._take_off_roster(plane) for plane in destroyed]
        self.field = Field(variant, self.roster, favoured)
        self.battle = StackBattle(self.field)
        self.placement = Placement(self.battle)
        self.planes = [each for each in self.roster.combatants if each.is_plane]
        without_planes = replace(position, units=tuple(self.placement.units))
        self.landed = landing.land(variant.board, without_planes, self.planes)

    def results(self) -> list[Result]:
        """Give a result for each order, and for the hold of the units in each space that had none."""
        results = [Result(self._published(each), self._reason(each)) for each in self.roster.assignments]
        unordered = defaultdict(list)
        for combatant in self.roster.combatants:
            if combatant.power not in combatant.assignments:
                unordered[combatant.power, combatant.space, combatant.is_plane].append(combatant)
        for combatants in unordered.values():
            hold = Assignment(StackHold(units_of(combatants)), lacking=[], combatants=combatants)
            results.append(Result(hold.order, self._reason(hold), given=False))
        return results

    def _take_off_roster(self, plane: Unit) -> Combatant:
        combatant = next(each for each in self.roster.combatants if each.unit == plane)
        self.roster.combatants.remove(combatant)
        return combatant

    def _published(self, assignment: Assignment) -> StackOrder:
        """Give the order as the report shows it. Of a list of landing spaces, only those used are shown (9)."""
        order = assignment.order
        if not isinstance(order, Fly):
            return order
        used = {self.landed.get(plane) for plane in assignment.combatants}
        return replace(order, landings=tuple(space for space in order.landings if space in used))

    def _reason(self, assignment: Assignment) -> Reason:
        """Explain a whole order. Any planes that it used up must land, even if they couldn't obey."""
        reason = self._reason_before_landing(assignment)
        flown = [
            plane for plane in self.planes if plane in assignment.combatants or assignment in plane.assignments.values()
        ]
        if not flown:
            return reason
        landed = tuple(self.landed[plane] for plane in flown if plane in self.landed)
        return outcomes.Flew(reason, landed, lost=len(flown) - len(landed))

    def _reason_before_landing(self, assignment: Assignment) -> Reason:
        if not assignment.combatants:
            fault = legality.check(self.board, self.position, assignment.order)
            if fault:
                return fault
        taking_part = [(each.unit, self._unit_reason(each, assignment.order)) for each in assignment.combatants]
        return outcomes.summed_up(taking_part + self.roster.left_out(assignment))

    def _unit_reason(self, combatant: Combatant, order: StackOrder) -> Reason:
        if combatant.is_plane:
            return self._mission_reason(combatant, order)
        match order:
            case StackMove() | Exchange():
                return self.field.stranded.get(combatant) or self._move_reason(combatant)
            case StackForm() if self._has_formed(combatant):
                return outcomes.Formed()
            case StackForm():
                return outcomes.NoPartner()
            case StackDisembark():
                return self._disembark_reason(combatant)
            case StackSupport() if combatant in self.field.supporters:
                supporter = self.field.supporters[combatant]
                return self._support_failure(supporter, order.aided.origin) or reasons.Supported()
            case StackConvoy() if combatant not in self.placement.dislodged:
                return self._convoy_reason(combatant, order)
        return self._hold_reason(combatant)

    def _has_formed(self, combatant: Combatant) -> bool:
        return combatant in self.roster.formed or combatant in self.placement.formed

    def _disembark_reason(self, whole: Combatant) -> Reason:
        ship = self.roster.disembarked[whole][0]
        if ship in self.placement.still_aboard:
            return outcomes.StillAboard()
        return outcomes.Disembarked()

    def _hold_reason(self, combatant: Combatant) -> Reason:
        if combatant in self.placement.dislodged:
            victors = self.battle.victors(combatant.space, combatant.power)
            return outcomes.StackDislodged(_units_in(victors))
        foreign = [group for group in self.field.attacks[combatant.space] if group.power != combatant.power]
        attacks = [group for group in foreign if group.is_hostile and self.battle.arrives(group)]
        return outcomes.StackHeld(_units_in(attacks))

    def _move_reason(self, combatant: Combatant) -> Reason:
        group = self.field.groups.get(combatant)
        if group is None:
            return self._hold_reason(combatant)
        if self.battle.enters(group):
            dislodged = units_of(each for each in self.placement.dislodged if each.space == group.to)
            return outcomes.Entered(dislodged, self.battle.sails(group), self._has_formed(combatant))
        if not self.battle.arrives(group):
            return self._broken_convoy_reason(group)
        return self.battle.obstacle(group) or outcomes.StackDeadlock()

    def _broken_convoy_reason(self, group: Group) -> Reason:
        if group in self.battle.paradoxes:
            return reasons.ConvoyParadox()
        ship = next(ship for ship in group.ships if self.battle.is_dislodged(ship))
        return outcomes.ShipsDislodged(ship.space)

    def _support_failure(self, supporter: Supporter, origin: str) -> Reason | None:
        if not supporter.matched:
            return outcomes.Unmatched(origin)
        failure = self.battle.support_failure(supporter)
        if failure and supporter.combatant in self.placement.dislodged:
            return self._hold_reason(supporter.combatant)
        return failure

    def _convoy_reason(self, ship: Combatant, order: StackConvoy) -> Reason:
        origin, target = order.aided.route
        groups = [group for group in self.field.attacks[target] if group.origin == origin]
        if not groups:
            for corps, reason in self.field.stranded.items():
                if corps.space == origin and self.field.destinations[corps].province == target:
                    return reason
            return outcomes.Unmatched(origin)
        carried = next((group for group in groups if ship in group.ships), None)
        if carried is None:
            return outcomes.ShipsUnused()
        if self.battle.sails(carried):
            return reasons.Convoyed()
        return self._broken_convoy_reason(carried)

    def _mission_reason(self, plane: Combatant, order: StackOrder) -> Reason:
        if plane in self.destroyed:
            return outcomes.DestroyedOnGround(holders(self.position)[order.space])
        if not isinstance(order, Fly) or order.to is None:
            return outcomes.NoMission()
        if plane in self.field.supporters:
            return self._air_support_reason(self.field.supporters[plane], order.to)
        if plane not in self.field.cutting_planes[order.to]:
            return outcomes.NothingToDo(attacks=len(self.field.own_attacks(order.power, order.to)))

        same_order = plane.assignments[order.power].combatants
        cuts = self.battle.cuts(order.to)
        cut = [supporter.combatant for supporter, cutter in cuts.items() if cutter in same_order]
        if cut:
            return outcomes.AirCut(units_of(cut))
        if order.aided:
            return outcomes.Unmatched(order.aided.origin)
        return outcomes.NothingToDo()

    def _air_support_reason(self, supporter: Supporter, space: str) -> Reason:
        failure = self._support_failure(supporter, space)
        if failure:
            return failure
        helped = supporter.group.members if supporter.group else self.field.holding(space)
        return outcomes.AirSupport(units_of(helped), supporter.attacking)


def _units_in(groups: Sequence[Group]) -> Force:
    units: list[Unit] = []
    for group in groups:
        units += group.units
    return tuple(units)
