"""Militarism's resolver, which sends each kind of phase to the module that plays it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import (
    declarations,
    forces,
    legality,
    moves,
    plans,
    possible_orders,
    retreats,
    winter,
)
from mailgm.parts.militarism.rules.assignment import Roster
from mailgm.parts.militarism.rules.declarations import Declarations
from mailgm.parts.militarism.rules.orders import AidOrder, Declaration, Fly, StackHold, StackOrder, StackRetreat
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Duty, ImpossibleOverrideError, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.conditions import Evidence, destination
from mailgm.rules.orders import Order, Override
from mailgm.rules.part import Resolver
from mailgm.rules.position import Position, Unit, UnitKind, UnitType
from mailgm.rules.reasons import Illegal


class StackedResolver(Resolver):
    """Adjudicates a game in which units stack."""

    name = "militarism"
    unit_types = {"C": UnitType(UnitKind.ARMY), "T": UnitType(UnitKind.FLEET), "P": UnitType(UnitKind.PLANE)}  # noqa: RUF012
    nouns = {UnitKind.ARMY: "corps", UnitKind.FLEET: "task force"}  # noqa: RUF012

    def read_units(self, power: str, entries: Iterable[str]) -> tuple[Unit, ...]:
        """Read a power's units from entries such as `2C BUD`. Raises ValueError."""
        units = []
        for entry in entries:
            units += forces.read_entry(self.variant, power, entry)
        return tuple(units)

    def write_units(self, units: Iterable[Unit]) -> list[str]:
        """Write units as entries such as `2C BUD`."""
        return forces.write_entries(units)

    def crowded(self, units: Iterable[Unit]) -> str | None:
        """Find a space that breaks the stacking limits or holds two nations."""
        return forces.crowded(units)

    def crowded_dislodged(self, units: Iterable[Unit]) -> str | None:
        """Find a space with more dislodged units than a stack has halves.

        C/Ts that were to disembark retreat as their halves (19), and those may be of two nations (20).
        """
        for space, stack in forces.by_space(units).items():
            if len(forces.all_halves(stack)) > 2 * forces.FIRST_STACK_LIMIT:
                return space
        return None

    def has_room(self, position: Position, units: Sequence[Unit]) -> bool:
        """Say whether the units can be added to their space. Only the first builds make a stack of four (8)."""
        together = (*position.units, *units)
        stack = forces.stacks(together).get(units[0].province, ())
        are_planes = all(forces.is_plane(unit) for unit in units)
        if len(stack) > forces.STACK_LIMIT and not are_planes:
            is_first_phase = position.phase == self.variant.calendar.first
            if not is_first_phase or forces.crowded(together):
                return False
        return super().has_room(position, units)

    def answers_to(self, given: Order, named: Order) -> bool:
        """Say whether `named` may stand for the order that was given.

        The number of units may be left out, and so may a list of spaces or a plane's mission.
        """
        if not (isinstance(given, StackOrder) and isinstance(named, StackOrder)) or given.space != named.space:
            return False
        same_purpose = _purpose(given) == _purpose(named)
        if isinstance(given, Fly) and isinstance(named, Fly):
            return given.to == named.to and (named.aided is None or same_purpose)
        common_types = forces.force_types(given.units) & forces.force_types(named.units)
        return bool(common_types) and type(given) is type(named) and same_purpose

    def allowance(self, position: Position, power: str, orders: Sequence[Order] = ()) -> int:
        """Count the supply points that these orders leave unspent."""
        accounts = winter.PowerAdjustment(self.variant, position, power, orders).accounts()
        return max(accounts.unspent, 0)

    def needed(self, listed: Sequence[Order], evidence: Evidence) -> list[Order]:
        """Turn the builds and removals that were sent ahead into orders for the Winter that has opened."""
        return plans.needed(listed, evidence)

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Find why an order can't work, whatever else is ordered."""
        if isinstance(order, Declaration):
            return declarations.check(self.variant, position, order)
        match position.phase.kind:
            case PhaseKind.MOVES:
                return legality.check(self.variant.board, position, order)
            case PhaseKind.RETREATS:
                return retreats.check(self.variant.board, position, order)
            case PhaseKind.ADJUSTMENTS:
                return winter.check(self.variant, position, order)
        return reasons.WrongPhase()

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose a bounded set of the orders that suit this phase."""
        return possible_orders.propose(self.variant, position, power)

    def duty(self, position: Position, power: str, orders: Sequence[Order] = ()) -> Duty:
        """Work out what the power still has to order after these orders."""
        board = self.variant.board
        match position.phase.kind:
            case PhaseKind.MOVES:
                timely = [order for order in orders if isinstance(order, legality.MovesPhaseOrder)]
                return Duty(Roster(board, position, timely).unordered(power))
            case PhaseKind.RETREATS:
                unordered = retreats.unordered(board, position, orders)
                return Duty(tuple(unit for unit in unordered if unit.power == power))
            case PhaseKind.ADJUSTMENTS:
                return winter.duty(self.variant, position, power, orders)
        return Duty()

    def resolve(self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        """Play a phase. Raises `ImpossibleOverrideError` if one of the GM's rulings can't come true.

        An order that the GM rules to fail is not carried out. A hold can fail only by being dislodged.
        """
        favoured = {override.order for override in overrides if override.succeeds}
        ruled_to_fail = {override.order for override in overrides if not override.succeeds}
        struck_out = {order for order in ruled_to_fail if not isinstance(order, StackHold)}
        orders = sorted(orders, key=lambda order: order.power)
        kept = [order for order in orders if order not in struck_out]

        declared = Declarations(self.variant, position, [order for order in kept if isinstance(order, Declaration)])
        unit_orders = [order for order in kept if not isinstance(order, Declaration)]
        played = self._play(declared.begin_phase(position), unit_orders, favoured, declared)
        played = declared.end_phase(position, played)

        # The bare Failure is never published, since the ruling that struck the order out takes its place below.
        results = list(played.results)
        results += [Result(_without_secret_lists(order), reasons.Failure()) for order in orders if order in struck_out]
        for override in overrides:
            results = _apply_ruling(results, override)
        results.sort(key=lambda result: result.order.power)
        return replace(played, results=tuple(results))

    def _play(
        self, position: Position, orders: Sequence[Order], favoured: Collection[Order], declared: Declarations
    ) -> Adjudication:
        match position.phase.kind:
            case PhaseKind.MOVES:
                return moves.resolve(self.variant, position, orders, favoured, declared)
            case PhaseKind.RETREATS:
                return retreats.resolve(self.variant.board, position, orders, favoured)
            case PhaseKind.ADJUSTMENTS:
                return winter.resolve(self.variant, position, orders, favoured, declared)
        results = tuple(Result(order, reasons.WrongPhase()) for order in orders)
        return Adjudication(position.phase, position, results)


def _purpose(order: StackOrder) -> object:
    """Reduce an order to where it goes, or whom it aids."""
    if isinstance(order, AidOrder | Fly):
        return order.aided and order.aided.route
    return destination(order)


def _without_secret_lists(order: Order) -> Order:
    """Drop the other retreats or the landing spaces, which are published only if they are used."""
    if isinstance(order, StackRetreat):
        return replace(order, others=())
    if isinstance(order, Fly):
        return replace(order, landings=())
    return order


def _is_published_as(order: Order, published: Order) -> bool:
    if isinstance(order, StackRetreat) and isinstance(published, StackRetreat):
        return order.units == published.units and published.to in (order.to, *order.others)
    return _without_secret_lists(order) == _without_secret_lists(published)


def _apply_ruling(results: list[Result], override: Override) -> list[Result]:
    """Give the ruling as its order's reason. Raises `ImpossibleOverrideError` if it didn't come true."""
    ruled_on = [result for result in results if result.given and _is_published_as(override.order, result.order)]
    come_true = [result for result in ruled_on if result.ok == override.succeeds]
    if ruled_on and not come_true:
        raise ImpossibleOverrideError(override)
    reason = reasons.Overridden(override.succeeds, override.because)
    return [replace(result, reason=reason) if result in come_true else result for result in results]
