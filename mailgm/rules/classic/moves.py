"""A season of moves: checks the orders, has the battle settled, and gathers the results."""

from collections.abc import Mapping, Sequence

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, ImpossibleOverrideError, Result
from mailgm.rules.classic import legality
from mailgm.rules.classic.battle import Battle
from mailgm.rules.classic.move_reasons import reason_for
from mailgm.rules.classic.order_index import Advance, OrderIndex
from mailgm.rules.classic.placement import place_units
from mailgm.rules.orders import Hold, Order, Override, Support
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant


class MoveSeason:
    """Plays a season of moves. A rule part whose orders take part in the battle overrides its steps."""

    def __init__(self, variant: Variant, position: Position) -> None:
        self.variant = variant
        self.position = position

    def resolve(self, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        """Play the season. Raises `ImpossibleOverrideError` if the GM's rulings can't all come true."""
        latest = {(order.power, order.slot): order for order in orders}
        rulings = {override.order: override for override in overrides}

        checked: list[tuple[str, Order, Illegal | None]] = []
        legal: dict[str, Order] = {}
        ruled: dict[str, Override] = {}
        for order, fault in self.check(list(latest.values())):
            ruling = rulings.get(order) if rulings else None
            if ruling and excuses(ruling, fault):
                fault = None
            slot = order.slot
            checked.append((slot, order, fault))
            if fault is None:
                legal[slot] = order
                if ruling:
                    ruled[slot] = ruling

        battle = self.fight(legal, {slot: ruling.succeeds for slot, ruling in ruled.items()})
        for ruling in ruled.values():
            if not self.came_true(battle, ruling):
                raise ImpossibleOverrideError(ruling)

        results = []
        for slot, order, fault in checked:
            reason: Reason
            if fault:
                reason = fault
            elif slot in ruled:
                reason = reasons.Overridden(ruled[slot].succeeds, ruled[slot].because)
            else:
                reason = self.reason(battle, order)
            results.append(Result(order, reason))
        for unit in self.position.units:
            if (unit.power, unit.province) not in latest:
                hold = Hold(unit)
                results.append(Result(hold, reason_for(battle, unit, hold), given=False))
        return self.outcome(battle, tuple(results))

    def check(self, orders: Sequence[Order]) -> list[tuple[Order, Illegal | None]]:
        """Pair each order with the reason why it can't work, if there is one."""
        return [(order, legality.check(self.variant, self.position, order)) for order in orders]

    def fight(self, legal: Mapping[str, Order], forced: Mapping[str, bool]) -> Battle:
        """Settle the battle. The legal orders and the GM's rulings both go by slot."""
        return Battle(OrderIndex(self.variant, self.position, legal, forced))

    def came_true(self, battle: Battle, ruling: Override) -> bool:
        """Say whether the battle came out as the GM ruled for one order."""
        return is_obeyed(battle, self.position.occupant[ruling.order.unit_slot], ruling.order.slot, ruling)

    def reason(self, battle: Battle, order: Order) -> Reason:
        """Give the reason for the outcome of a legal order."""
        return reason_for(battle, self.position.occupant[order.slot], order)

    def outcome(self, battle: Battle, results: tuple[Result, ...]) -> Adjudication:
        """Put the units in their new places."""
        units, dislodged = place_units(battle)
        retreating = tuple(dislodgement for dislodgement in dislodged if dislodgement.retreats)
        return Adjudication(self.position.phase, self.position.standing(units, retreating), results, dislodged)


def excuses(ruling: Override, fault: Illegal | None) -> bool:
    """Say whether the GM allows a support across a border that the board lacks. Nothing else illegal can be forced."""
    return ruling.succeeds and isinstance(ruling.order, Support) and isinstance(fault, reasons.OutOfReach)


def is_obeyed(battle: Battle, unit: Unit, slot: str, ruling: Override) -> bool:
    """Say whether the battle came out as the GM ruled for this unit's order."""
    if isinstance(ruling.order, Hold):
        held = battle.dislodger(unit) is None
        return held == ruling.succeeds
    if not ruling.succeeds:
        return True
    advance = battle.index.sent_from(slot)
    if advance is None:
        return reason_for(battle, unit, ruling.order).ok
    if _blocked_by_own_unit(battle, advance) or battle.index.ruled_winner(advance):
        return False
    return battle.succeeds(advance)


def _blocked_by_own_unit(battle: Battle, advance: Advance) -> bool:
    """Say whether the move would dislodge a unit of its own power, which not even a ruling allows."""
    return any(defender.power == advance.unit.power for defender, _ in battle.defenders(advance))
