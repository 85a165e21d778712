"""Results in the layout of the Ken Lowe judge, which mapping tools such as jDip read. Its wording is fixed by them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from mailgm.language.orders.write import print_order
from mailgm.reports.words import counted
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.board import Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.conditions import destination
from mailgm.rules.orders import Build, Convoy, Disband, Hold, Move, Remove, Retreat, Support, UnitOrder, Waive
from mailgm.rules.position import Dislodgement, Position, Unit, UnitKind
from mailgm.rules.variant import Variant

_PLAYED_PHASE_NAMES = {PhaseKind.RETREATS: "Retreat", PhaseKind.ADJUSTMENTS: "Adjustment"}
_NEXT_PHASE_NAMES = {PhaseKind.RETREATS: "Retreats", PhaseKind.ADJUSTMENTS: "Adjustments"}
_NO_CONVOY = (reasons.NotConvoyed, reasons.ConvoyBroken, reasons.ConvoyParadox, reasons.NoConvoyPossible)
_VOID = (reasons.Illegal, reasons.NotSoOrdered, reasons.NotNeeded, reasons.ConvoyUnused, reasons.Overridden)


@dataclass(frozen=True)
class ReportDetails:
    """Says where and when a phase was played, and what comes next."""

    judge: str
    game: str
    number: int
    deadline: datetime
    next_phase: Phase | None
    next_deadline: datetime | None


def report(variant: Variant, played: Adjudication, details: ReportDetails) -> str:
    """Write one phase's results."""
    lines = [*_header(variant, played.phase, details), *_orders(variant, played)]
    if played.dislodged:
        lines += ["", "The following units were dislodged:", ""]
        lines += [_dislodgement(variant, each) for each in played.dislodged]
        lines.append("")
    if variant.calendar.season(played.phase).captures and not played.position.dislodged:
        lines += _ownership(variant, played.position)
    if details.next_phase:
        kind = _NEXT_PHASE_NAMES.get(details.next_phase.kind, "Movement")
        lines.append(f"The next phase of '{details.game}' will be {kind} for {_season(variant, details.next_phase)}.")
    if details.next_deadline:
        lines.append(f"The deadline for orders will be {_date(details.next_deadline)}.")
    return "\n".join(lines).rstrip() + "\n"


def _header(variant: Variant, phase: Phase, details: ReportDetails) -> list[str]:
    code = variant.calendar.code(phase)
    # That judge has no winter. It counts the builds as part of the fall.
    if code == f"W{phase.year}A":
        code = f"F{phase.year}B"
    kind = _PLAYED_PHASE_NAMES.get(phase.kind, "Movement")
    return [
        f":: Judge: {details.judge}  Game: {details.game.capitalize()}  Variant: {variant.id.capitalize()}",
        f":: Deadline: {code} {_date(details.deadline)}",
        "",
        f"{kind} results for {_season(variant, phase)}.  ({details.game}.{details.number:03})",
        "",
    ]


def _date(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%a %b %d %Y %H:%M:%S %z}"


def _season(variant: Variant, phase: Phase) -> str:
    season = variant.calendar.season(phase).title.partition(" {year}")[0]
    return f"{season} of {variant.calendar.year_name(phase.year)}"


def _unit(variant: Variant, unit: Unit, ordered_by: str | None = None) -> str:
    """Name a unit. It has its nationality only in the order of another power."""
    name = f"{unit.kind.title()} {variant.board.name(unit.place)}"
    if ordered_by is not None and unit.power not in (ordered_by, ""):
        return f"{variant.powers[unit.power].adjective} {name}"
    return name


def _location(variant: Variant, unit: Unit) -> str:
    name = variant.board.name(unit.place)
    if unit.province in variant.board.seas:
        return f"in the {name}"
    return f"in {name}"


def _orders(variant: Variant, played: Adjudication) -> Iterator[str]:
    """List the orders. Moves have a paragraph for each power, and other phases are one table."""
    is_movement = played.phase.kind is PhaseKind.MOVES
    label_width = 0 if is_movement else 25
    for code, power in variant.powers.items():
        label = f"{power.name}:".ljust(label_width)
        results = [result for result in played.results if result.order.power == code and _names_a_real_unit(result)]
        for result in results:
            yield f"{label} {_order(variant, played, result)}.{_markers(played, result)}"
        if results and is_movement:
            yield ""
    if not is_movement:
        yield ""


def _names_a_real_unit(result: Result) -> bool:
    """Tell whether an order may be listed. A mapping tool puts a unit wherever one is named, and makes every build."""
    order, reason = result.order, result.reason
    if isinstance(order, Build | Remove | Waive):
        return result.ok
    if isinstance(reason, reasons.NoSuchUnit) and reason.province == order.slot:
        return False
    return not isinstance(reason, reasons.NotYourUnit | reasons.NotDislodged | reasons.WrongPhase)


def _order(variant: Variant, played: Adjudication, result: Result) -> str:
    order = result.order
    match order:
        case Build():
            article = "an" if order.unit.kind == UnitKind.ARMY else "a"
            return f"Builds {article} {order.unit.kind} {_location(variant, order.unit)}"
        case Remove():
            verb = "Removes" if result.given else "Defaults, removing"
            return f"{verb} the {order.unit.kind} {_location(variant, order.unit)}"
        case Waive():
            return "Build waived"
        case Hold() if not result.given:
            return f"{_unit(variant, order.unit)}, No Order Processed"
        case Hold() | Move() | Retreat() | Support() | Convoy() | Disband():
            return f"{_unit(variant, order.unit)} {_action(variant, played, order)}"
    return print_order(order, variant)


def _action(variant: Variant, played: Adjudication, order: UnitOrder) -> str:
    name_of = variant.board.name
    match order:
        case Move():
            seas = [Place(sea) for sea in _convoy_route(variant, played, order)]
            return " ".join(f"-> {name_of(step)}" for step in (*seas, order.to))
        case Retreat():
            return f"-> {name_of(order.to)}"
        case Support():
            support = f"SUPPORT {_unit(variant, order.supported, order.power)}"
            if order.to:
                return f"{support} -> {name_of(order.to)}"
            return support
        case Convoy():
            return f"CONVOY {_unit(variant, order.army, order.power)} -> {name_of(order.to)}"
        case Disband():
            return "DISBAND"
    return "HOLD"


def _convoy_route(variant: Variant, played: Adjudication, move: Move) -> tuple[str, ...]:
    """Find the shortest chain of seas by which a move was convoyed. It is empty if there is none."""
    board = variant.board
    unvisited = _convoying_seas(variant, played, move)
    chains: deque[tuple[str, ...]] = deque([(move.unit.province,)])
    while chains:
        chain = chains.popleft()
        neighbours = board[chain[-1]].borders
        if len(chain) > 1 and move.to.province in neighbours:
            return chain[1:]
        for sea in sorted(neighbours & unvisited):
            unvisited.remove(sea)
            chains.append((*chain, sea))
    return ()


def _convoying_seas(variant: Variant, played: Adjudication, move: Move) -> set[str]:
    """Find the fleets that carried an army. If none did and it can't go by land, find those that were ordered to."""
    ordered = set()
    succeeded = set()
    for result in played.results:
        order = result.order
        if isinstance(order, Convoy) and order.army.province == move.unit.province and order.to == move.to.province:
            ordered.add(order.slot)
            if result.ok:
                succeeded.add(order.slot)
    if succeeded or move.unit.reaches(variant.board, move.to.province):
        return succeeded
    return ordered & variant.board.seas


def _markers(played: Adjudication, result: Result) -> str:
    """Write what follows an order that went wrong, such as "(*cut, dislodged*)"."""
    order = result.order
    markers = []
    if isinstance(result.reason, _NO_CONVOY):
        markers.append("no convoy")
    elif not result.ok:
        if isinstance(result.reason, _VOID):
            markers.append("void")
        elif isinstance(order, Support):
            markers.append("cut")
        elif destination(order):
            markers.append("bounce")
    left_in = order.slot
    if isinstance(order, UnitOrder) and order.alike and not (result.ok and destination(order)):
        left_in = order.unit.province
    if any(each.unit.power == order.power and each.unit.province == left_in for each in played.dislodged):
        markers.append("dislodged")
    if not markers:
        return ""
    return f"  (*{', '.join(markers)}*)"


def _dislodgement(variant: Variant, dislodged: Dislodgement) -> str:
    unit = dislodged.unit
    noun = variant.resolver.nouns.get(unit.kind, unit.kind).title()
    subject = f"The {variant.powers[unit.power].adjective} {noun} {_location(variant, unit)}"
    if not dislodged.retreats:
        return f"{subject} with no valid retreats was destroyed."
    places = " or ".join(variant.board.name(place) for place in dislodged.retreats)
    return f"{subject} can retreat to {places}."


def _ownership(variant: Variant, position: Position) -> list[str]:
    owned = {power.name: position.centers_of(code) for code, power in variant.powers.items()}
    owned["Unowned"] = tuple(variant.board.centers - position.centers.keys())
    lines = ["Ownership of supply centers:", ""]
    for owner, centres in owned.items():
        if centres:
            names = sorted(variant.board.name(centre) for centre in centres)
            lines.append(f"{owner + ':':<10} {', '.join(names)}.")
    lines.append("")
    lines += [_totals(variant, position, power) for power in variant.played_powers]
    lines.append("")
    return lines


def _totals(variant: Variant, position: Position, power: str) -> str:
    centres = variant.supply(position, power)
    units = len(position.forces_of(power))
    label = f"{variant.powers[power].name}:"
    verb = "Builds " if centres >= units else "Removes"
    change = _padded_count(abs(centres - units), "unit")
    return f"{label:<9} {_padded_count(centres, 'Supply center')}, {_padded_count(units, 'Unit')}:  {verb} {change}."


def _padded_count(number: int, noun: str) -> str:
    padding = " " if number < 10 else ""
    return padding + counted(number, noun)
