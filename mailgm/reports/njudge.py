"""Results in the layout of the Ken Lowe judge, which mapping tools such as jDip read. Its wording is fixed by them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from mailgm.language.orders.write import print_order
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.board import Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.conditions import destination
from mailgm.rules.orders import Build, Convoy, Disband, Hold, Move, Order, Remove, Retreat, Support, UnitOrder, Waive
from mailgm.rules.position import Dislodgement, Position, Unit
from mailgm.rules.variant import Variant

_HEADINGS = {PhaseKind.MOVES: "Movement", PhaseKind.RETREATS: "Retreat", PhaseKind.ADJUSTMENTS: "Adjustment"}
_NO_CONVOY = (reasons.NotConvoyed, reasons.ConvoyBroken, reasons.ConvoyParadox, reasons.NoConvoyPossible)
_VOID = (reasons.Illegal, reasons.NotSoOrdered, reasons.NotNeeded, reasons.ConvoyUnused, reasons.Overridden)


@dataclass(frozen=True)
class Occasion:
    """Where and when a phase was played."""

    judge: str
    game: str
    number: int
    deadline: datetime
    next_phase: Phase | None
    next_deadline: datetime | None


def report(variant: Variant, played: Adjudication, occasion: Occasion) -> str:
    phase, game = played.phase, occasion.game
    code = variant.calendar.code(phase)
    code = f"F{phase.year}B" if code == f"W{phase.year}A" else code
    lines = [
        f":: Judge: {occasion.judge}  Game: {game.capitalize()}  Variant: {variant.id.capitalize()}",
        f":: Deadline: {code} {_date(occasion.deadline)}",
        "",
        f"{_HEADINGS.get(phase.kind, 'Movement')} results for {_season(variant, phase)}. "
        f" ({game}.{occasion.number:03})",
        "",
        *_orders(variant, played),
    ]
    if played.dislodged:
        lines += [
            "",
            "The following units were dislodged:",
            "",
            *(_fate(variant, each) for each in played.dislodged),
            "",
        ]
    if variant.calendar.season(phase).captures and not played.position.dislodged:
        lines += _ownership(variant, played.position)
    if coming := occasion.next_phase:
        kind = {PhaseKind.RETREATS: "Retreats", PhaseKind.ADJUSTMENTS: "Adjustments"}.get(coming.kind, "Movement")
        lines.append(f"The next phase of '{game}' will be {kind} for {_season(variant, coming)}.")
    if occasion.next_deadline:
        lines.append(f"The deadline for orders will be {_date(occasion.next_deadline)}.")
    return "\n".join(lines).rstrip() + "\n"


def _date(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%a %b %d %Y %H:%M:%S %z}"


def _season(variant: Variant, phase: Phase) -> str:
    return f"{variant.calendar.season(phase).title.partition(' {year}')[0]} of {variant.calendar.year_name(phase.year)}"


def _unit(variant: Variant, unit: Unit, speaker: str | None = None) -> str:
    foreign = speaker is not None and unit.power not in (speaker, "")
    return (
        f"{variant.powers[unit.power].adjective + ' ' if foreign else ''}{unit.kind.title()} "
        f"{variant.board.name(unit.place)}"
    )


def _in(variant: Variant, unit: Unit) -> str:
    name = variant.board.name(unit.place)
    return f"in the {name}" if unit.province in variant.board.seas else f"in {name}"


def _orders(variant: Variant, played: Adjudication) -> Iterator[str]:
    moving = played.phase.kind is PhaseKind.MOVES
    for code, power in variant.powers.items():
        label = f"{power.name}:".ljust(0 if moving else 25)
        results = [r for r in played.results if r.order.power == code and _names_a_real_unit(r)]
        yield from (f"{label} {_order(variant, played, result)}.{_markers(played, result)}" for result in results)
        if results and moving:
            yield ""
    if not moving:
        yield ""


def _names_a_real_unit(result: Result) -> bool:
    """A mapping tool would put a unit wherever an order names one, and build whatever is listed."""
    order, reason = result.order, result.reason
    if isinstance(order, Build | Remove | Waive):
        return result.ok
    absent = isinstance(reason, reasons.NoSuchUnit) and reason.province == order.slot
    return not (absent or isinstance(reason, reasons.NotYourUnit | reasons.NotDislodged | reasons.WrongPhase))


def _order(variant: Variant, played: Adjudication, result: Result) -> str:
    order = result.order
    if isinstance(order, Build | Remove | Waive):
        return _adjustment(variant, order, result.given)
    if not isinstance(order, Hold | Move | Retreat | Support | Convoy | Disband):
        return print_order(order, variant)
    unit = _unit(variant, order.unit)
    if isinstance(order, Hold) and not result.given:
        return f"{unit}, No Order Processed"
    return f"{unit} {_action(variant, played, order)}"


def _action(variant: Variant, played: Adjudication, order: UnitOrder) -> str:
    match order:
        case Move():
            return " ".join(
                f"-> {variant.board.name(step)}" for step in (*map(Place, _route(variant, played, order)), order.to)
            )
        case Retreat():
            return f"-> {variant.board.name(order.to)}"
        case Support():
            return f"SUPPORT {_unit(variant, order.supported, order.power)}" + (
                f" -> {variant.board.name(order.to)}" if order.to else ""
            )
        case Convoy():
            return f"CONVOY {_unit(variant, order.army, order.power)} -> {variant.board.name(order.to)}"
    return "DISBAND" if isinstance(order, Disband) else "HOLD"


def _adjustment(variant: Variant, order: Order, given: bool) -> str:
    if isinstance(order, Build):
        return f"Builds {'an' if order.unit.kind == 'army' else 'a'} {order.unit.kind} {_in(variant, order.unit)}"
    if isinstance(order, Remove):
        return f"{'Removes' if given else 'Defaults, removing'} the {order.unit.kind} {_in(variant, order.unit)}"
    return "Build waived"


def _route(variant: Variant, played: Adjudication, move: Move) -> tuple[str, ...]:
    """The shortest chain of the fleets that were ordered to carry the army, using those that did if there are any."""
    board, way = variant.board, (move.unit.province, move.to.province)
    convoys = [r for r in played.results if isinstance(r.order, Convoy) and (r.order.army.province, r.order.to) == way]
    sailed = {result.order.slot for result in convoys if result.ok}
    seas = sailed or {r.order.slot for r in convoys if not move.unit.reaches(board, move.to.province)} & board.seas
    chains: list[tuple[str, ...]] = [(sea,) for sea in sorted(board[move.unit.province].borders & seas)]
    seas -= {chain[0] for chain in chains}
    for chain in chains:
        if move.to.province in board[chain[-1]].borders:
            return chain
        onward = sorted(board[chain[-1]].borders & seas)
        seas -= set(onward)
        chains += [(*chain, sea) for sea in onward]
    return ()


def _markers(played: Adjudication, result: Result) -> str:
    order, reason, markers = result.order, result.reason, []
    if isinstance(reason, _NO_CONVOY):
        markers.append("no convoy")
    elif isinstance(reason, _VOID) and not result.ok:
        markers.append("void")
    elif (isinstance(order, Support) or destination(order)) and not result.ok:
        markers.append("cut" if isinstance(order, Support) else "bounce")
    if any((each.unit.power, each.unit.province) == (order.power, order.slot) for each in played.dislodged):
        markers.append("dislodged")
    return f"  (*{', '.join(markers)}*)" if markers else ""


def _fate(variant: Variant, dislodged: Dislodgement) -> str:
    unit = dislodged.unit
    noun = variant.resolver.nouns.get(unit.kind, unit.kind).title()
    subject = f"The {variant.powers[unit.power].adjective} {noun} {_in(variant, unit)}"
    ways = " or ".join(variant.board.name(place) for place in dislodged.retreats)
    return f"{subject} can retreat to {ways}." if ways else f"{subject} with no valid retreats was destroyed."


def _ownership(variant: Variant, position: Position) -> list[str]:
    owned = {power.name: position.centers_of(code) for code, power in variant.powers.items()}
    owned["Unowned"] = tuple(variant.board.centers - position.centers.keys())
    lines = ["Ownership of supply centers:", ""]
    lines += [
        f"{name + ':':<10} {', '.join(sorted(map(variant.board.name, codes)))}."
        for name, codes in owned.items()
        if codes
    ]
    lines.append("")
    for code in variant.played_powers:
        centers, units = len(position.centers_of(code)), len(position.units_of(code))
        verb, change = "Builds " if centers >= units else "Removes", abs(centers - units)
        lines.append(
            f"{variant.powers[code].name + ':':<9} {centers:>2} Supply center{',' if centers == 1 else 's,'} "
            f"{units:>2} Unit{':' if units == 1 else 's:'}  {verb} {change:>2} unit{'' if change == 1 else 's'}."
        )
    return [*lines, ""]
