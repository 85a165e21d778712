"""Playing a game of any variant: the opening, one phase after another, and who may see what."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.rules.adjudication import Adjudication, CentreTaken, Eliminated, ImpossibleOverrideError, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order, Override
from mailgm.rules.position import Ending, Position, Unit
from mailgm.rules.reasons import Illegal, Overridden
from mailgm.rules.variant import Variant


def opening(variant: Variant, seed: str) -> Position:
    """Set up the position in which a game begins. All chance in it comes from the seed."""
    units: list[Unit] = []
    centers: dict[str, str] = {}
    homes: dict[str, tuple[str, ...]] = {}
    for power in variant.powers.values():
        units += power.units
        centers.update(dict.fromkeys(power.centers, power.code))
        homes[power.code] = power.homes
    position = Position(variant.calendar.first, tuple(units), centers, homes)
    for part in variant.parts:
        position = part.open(position, seed)
    return position


def play(
    variant: Variant, position: Position, orders: Sequence[Order] = (), overrides: Sequence[Override] = ()
) -> Adjudication:
    """Play the position's phase, and move on to the calendar's next, idle or not.

    An override of an order that wasn't given has no effect.
    """
    overrides = [override for override in overrides if override.order in orders]
    struck = _struck_out(variant, overrides)
    struck_orders = [result.order for result in struck]
    orders = [order for order in orders if order not in struck_orders]

    played = _resolve(variant, position, orders, overrides)
    played = replace(played, results=played.results + struck)
    if variant.calendar.season(position.phase).captures and not played.position.dislodged:
        played = _capture(variant, played)
    for part in variant.parts:
        played = part.conclude(position, orders, played)
    _check_obeyed(overrides, played)

    after = replace(played.position, phase=variant.calendar.after(position.phase), ending=_ending(variant, played))
    gone = [power for power in variant.played_powers if not after.survives(power) and position.survives(power)]
    return played.then(after, *map(Eliminated, gone))


def check(variant: Variant, position: Position, order: Order) -> Illegal | None:
    """Say why the order can't work, whatever else is ordered."""
    for part in variant.parts:
        if isinstance(order, part.order_types):
            return part.check(position, order)
    return variant.resolver.check(position, order)


def is_idle(variant: Variant, position: Position) -> bool:
    """Say whether the phase needs no one's orders, and so no deadline."""
    if position.phase.kind is PhaseKind.MOVES:
        return False
    return not any(variant.resolver.duty(position, power) for power in variant.played_powers)


def view(variant: Variant, position: Position, power: str | None) -> Position:
    """Give the position as one power knows it, or with None as the public does."""
    for part in variant.parts:
        position = part.view(position, power)
    return position


def seen_by(variant: Variant, played: Adjudication, power: str | None) -> Adjudication:
    """Give the adjudication as one power knows it, or with None as the public does.

    This is where secrets are kept. Every report, receipt and map is built from one of these, so the code that words
    or draws it is never handed anything that its reader may not know.
    """
    results = tuple(result for result in played.results if _may_see(power, result))
    events = tuple(event for event in played.events if event.audience in (None, power))
    return replace(played, position=view(variant, played.position, power), results=results, events=events)


def _may_see(power: str | None, result: Result) -> bool:
    is_secret = result.private or result.order.secret
    return not is_secret or result.order.power == power


def _struck_out(variant: Variant, overrides: Sequence[Override]) -> tuple[Result, ...]:
    """Fail each of the parts' own orders that the GM has ruled against. It is then as if it had not been given."""
    struck = []
    for override in overrides:
        belongs_to_a_part = any(isinstance(override.order, part.order_types) for part in variant.parts)
        if belongs_to_a_part and not override.succeeds:
            struck.append(Result(override.order, Overridden(False, override.because)))
    return tuple(struck)


def _resolve(
    variant: Variant, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
) -> Adjudication:
    """Let each part act on its own orders, and then the resolver on the rest."""
    begun = Adjudication(position.phase, position)
    for part in variant.parts:
        begun, orders = part.begin(begun, orders)
    played = variant.resolver.resolve(begun.position, orders, overrides)
    return replace(played, results=played.results + begun.results, events=begun.events + played.events)


def _capture(variant: Variant, played: Adjudication) -> Adjudication:
    """Give each occupied centre to its occupant's power."""
    position = played.position
    taken = {unit.province: unit.power for unit in position.units if _captures(variant, position, unit)}
    events = [CentreTaken(center, taken[center], position.centers.get(center)) for center in sorted(taken)]
    return played.then(replace(position, centers={**position.centers, **taken}), *events)


def _captures(variant: Variant, position: Position, unit: Unit) -> bool:
    if unit.province not in variant.board.centers or position.centers.get(unit.province) == unit.power:
        return False
    return variant.powers[unit.power].played and all(part.may_capture(position, unit) for part in variant.parts)


def _check_obeyed(overrides: Sequence[Override], played: Adjudication) -> None:
    """Raise if an order didn't come out as the GM ruled."""
    for override in overrides:
        for result in played.results:
            if result.order == override.order and result.ok != override.succeeds:
                raise ImpossibleOverrideError(override)


def _ending(variant: Variant, played: Adjudication) -> Ending | None:
    for part in variant.parts:
        ending = part.ending(played)
        if ending:
            return ending
    return None
