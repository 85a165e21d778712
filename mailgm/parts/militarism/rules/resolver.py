"""Sends each kind of phase to the module that knows it, between the opening and the closing of its declarations."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import declarations, forces, legality, moves, plans, retreats, winter
from mailgm.parts.militarism.rules.assignment import Muster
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
    name = "militarism"
    unit_types = {"C": UnitType(UnitKind.ARMY), "T": UnitType(UnitKind.FLEET), "P": UnitType(UnitKind.PLANE)}  # noqa: RUF012
    nouns = {UnitKind.ARMY: "corps", UnitKind.FLEET: "task force"}  # noqa: RUF012

    def read_units(self, power: str, entries: Iterable[str]) -> tuple[Unit, ...]:
        return tuple(unit for entry in entries for unit in forces.read_entry(self.variant, power, entry))

    def write_units(self, units: Iterable[Unit]) -> list[str]:
        return forces.write_entries(units)

    def crowded(self, units: Iterable[Unit]) -> str | None:
        return forces.crowded(units)

    def has_room(self, position: Position, units: Sequence[Unit]) -> bool:
        """Only the first builds make a stack of four (8)."""
        together = (*position.units, *units)
        first = position.phase == self.variant.calendar.first and not forces.crowded(together)
        stacked = len(forces.stacks(together).get(units[0].province, ()))
        fits = first or stacked <= forces.LIMIT or all(map(forces.is_plane, units))
        return fits and super().has_room(position, units)

    def answers_to(self, given: Order, named: Order) -> bool:
        """The number of units may be left out, and so may a list of spaces or a plane's mission."""
        if not (isinstance(given, StackOrder) and isinstance(named, StackOrder)) or given.space != named.space:
            return False
        if isinstance(given, Fly) and isinstance(named, Fly):
            return given.to == named.to and (named.aided is None or _gist(given) == _gist(named))
        alike = {forces.force_type(unit) for unit in given.units} & {forces.force_type(unit) for unit in named.units}
        return bool(alike) and type(given) is type(named) and _gist(given) == _gist(named)

    def allowance(self, position: Position, power: str, orders: Sequence[Order] = ()) -> int:
        return max(winter.Books(self.variant, position, power, orders).accounts().unspent, 0)

    def needed(self, listed: Sequence[Order], evidence: Evidence) -> list[Order]:
        return plans.needed(listed, evidence)

    def check(self, position: Position, order: Order) -> Illegal | None:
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

    def duty(self, position: Position, power: str, orders: Sequence[Order] = ()) -> Duty:
        board = self.variant.board
        match position.phase.kind:
            case PhaseKind.MOVES:
                muster = Muster(board, position, [order for order in orders if isinstance(order, legality.MoveOrder)])
                return Duty(muster.unordered(power))
            case PhaseKind.RETREATS:
                return Duty(tuple(unit for unit in retreats.unordered(board, position, orders) if unit.power == power))
            case PhaseKind.ADJUSTMENTS:
                return winter.duty(self.variant, position, power, orders)
        return Duty()

    def resolve(self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        """An order that the GM rules to fail is not carried out. A hold can fail only by being dislodged."""
        favoured = {override.order for override in overrides if override.succeeds}
        struck = {o.order for o in overrides if not o.succeeds and not isinstance(o.order, StackHold)}
        orders = sorted(orders, key=lambda order: order.power)
        kept = [order for order in orders if order not in struck]
        deals = declarations.Declarations(
            self.variant, position, [order for order in kept if isinstance(order, Declaration)]
        )
        played = self._play(deals.open(position), [o for o in kept if not isinstance(o, Declaration)], favoured, deals)
        played = deals.close(position, played)
        results = [
            *played.results,
            *(Result(_unlisted(order), reasons.Failure()) for order in orders if order in struck),
        ]
        for override in overrides:
            results = _ruled(results, override)
        return replace(played, results=tuple(sorted(results, key=lambda result: result.order.power)))

    def _play(
        self, position: Position, orders: Sequence[Order], favoured: Collection[Order], deals: declarations.Declarations
    ) -> Adjudication:
        match position.phase.kind:
            case PhaseKind.MOVES:
                return moves.resolve(self.variant, position, orders, favoured, deals)
            case PhaseKind.RETREATS:
                return retreats.resolve(self.variant.board, position, orders, favoured)
            case PhaseKind.ADJUSTMENTS:
                return winter.resolve(self.variant, position, orders, favoured, deals)
        return Adjudication(position.phase, position, tuple(Result(order, reasons.WrongPhase()) for order in orders))


def _gist(order: StackOrder) -> object:
    """Where the order goes, or whom it helps."""
    if isinstance(order, AidOrder | Fly):
        return order.aided and (order.aided.origin, order.aided.target)
    return destination(order)


def _unlisted(order: Order) -> Order:
    """The order without its secret alternatives."""
    if isinstance(order, StackRetreat):
        return replace(order, others=())
    return replace(order, landings=()) if isinstance(order, Fly) else order


def _is_published_as(order: Order, published: Order) -> bool:
    if isinstance(order, StackRetreat) and isinstance(published, StackRetreat):
        return order.units == published.units and published.to in (order.to, *order.others)
    return _unlisted(order) == _unlisted(published)


def _ruled(results: list[Result], override: Override) -> list[Result]:
    """The results with the ruling as its order's reason, provided that it came true."""
    ruled = [result for result in results if result.given and _is_published_as(override.order, result.order)]
    come_true = [result for result in ruled if result.ok == override.succeeds]
    if ruled and not come_true:
        raise ImpossibleOverrideError(override)
    reason = reasons.Overridden(override.succeeds, override.because)
    return [replace(result, reason=reason) if result in come_true else result for result in results]
