"""What a player is told about their own orders. Every position here is that player's view."""

from collections.abc import Iterable, Sequence

from mailgm.language.orders.read import Reading
from mailgm.language.orders.write import print_order, print_units
from mailgm.reports.plans import describe_plans
from mailgm.reports.words import briefing, counted, explain, listed, rules_of
from mailgm.rules import play
from mailgm.rules.adjudication import Duty
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant

_LINE_SHOWN = 200
_LINES_SHOWN = 50


def excerpt(line: str) -> str:
    line = " ".join(line[: _LINE_SHOWN * 2].split())
    return line if len(line) <= _LINE_SHOWN else line[:_LINE_SHOWN] + "..."


def listing(heading: str, lines: Iterable[str]) -> str:
    """A heading over indented lines, or nothing if there are no lines."""
    body = [f"  {row}" for line in lines for row in line.split("\n")]
    return "\n".join([heading, *body]) if body else ""


def verdict(variant: Variant, position: Position, power: str, orders: Sequence[Order]) -> str:
    title = variant.calendar.title(position.phase)
    whole, left = variant.resolver.duty(position, power), variant.resolver.duty(position, power, orders)
    if not whole:
        return f"You have nothing that must be ordered for {title}."
    if whole.letter:
        return f"You have sent no orders for {title}." if left else f"Your orders for {title} are on file, sealed."
    if whole.builds and (points := variant.resolver.allowance(position, power, orders)) is not None:
        return _spending(title, points, begun=points != variant.resolver.allowance(position, power), done=not left)
    noun = "unit" if whole.units else "build" if whole.builds else "removal"
    due, missing = _size(whole), _size(left)
    if not missing:
        subject = f"Your {noun} is" if due == 1 else f"All {due} {noun}s are"
        return f"{subject} ordered for {title}."
    if missing >= due:
        return f"You have {counted(due, noun)} to order for {title}, and none is ordered yet."
    return f"Only {due - missing} of your {due} {noun}s {'is' if due - missing == 1 else 'are'} ordered for {title}."


def _spending(title: str, points: int, *, begun: bool, done: bool) -> str:
    if done:
        return f"Your builds are ordered for {title}."
    if begun:
        return f"Your builds for {title} leave {counted(points, 'point')} to spend."
    return f"You have {counted(points, 'point')} to spend on builds for {title}, and none is ordered yet."


def receipt(
    variant: Variant, position: Position, power: str, sheet: OrderSheet, readings: Sequence[Reading]
) -> list[str]:
    """Paragraphs: the verdict, the full set on file, and each line that needs a second look."""
    faults = [play.check(variant, position, order) for order in sheet.orders]
    on_file = [
        print_order(order, variant) + (f"\n  WARNING: this will fail: {explain(fault, variant)}." if fault else "")
        for order, fault in zip(sheet.orders, faults, strict=True)
    ]
    opening = [verdict(variant, position, power, sheet.orders)]
    if illegal := sum(fault is not None for fault in faults):
        opening.append(f"{counted(illegal, 'order')} can't work.")
    if unread := sum(len(reading.unread) for reading in readings):
        opening.append(f"{counted(unread, 'line')} didn't count: please send {'it' if unread == 1 else 'them'} again.")
    paragraphs = [
        " ".join(opening),
        listing(f"On file for {variant.powers[power].name}:", on_file),
        still_to_order(variant, position, power, sheet.orders),
        listing("For later:", describe_plans(sheet, variant)),
        *doubts(variant, readings),
        "\n".join(briefings(variant, position, power, sheet.orders)),
    ]
    return list(filter(None, paragraphs))


def doubts(variant: Variant, readings: Sequence[Reading]) -> list[str]:
    """A paragraph each, possibly empty, for the questions, the errors and the liberties taken in reading."""
    questions = [
        "\n".join(
            [excerpt(asked.text), f"  {asked.message}", *(f"    {print_order(c, variant)}" for c in asked.candidates)]
        )
        for reading in readings
        for asked in reading.questions
    ]
    errors = [f"{excerpt(error.text)}\n  {error.message}" for reading in readings for error in reading.errors]
    notes = [f"{excerpt(note.text)}\n  {note.message}" for reading in readings for note in reading.notes]
    return [
        listing("Which did you mean?", _capped(questions)),
        listing("Not understood:", _capped(errors)),
        listing("How I read your letter:", _capped(notes)),
    ]


def still_to_order(variant: Variant, position: Position, power: str, orders: Sequence[Order]) -> str:
    duty = variant.resolver.duty(position, power, orders)
    if duty.builds and (points := variant.resolver.allowance(position, power, orders)) is not None:
        return f"Still to order: builds for up to {counted(points, 'point')}. WAIVE gives up all that are left."
    if duty.builds:
        return f"Still to order: {counted(duty.builds, 'build')}. WAIVE gives one up."
    if duty.removals:
        return f"Still to order: {counted(duty.removals, 'removal')}. If you name no unit, the rules choose."
    if position.phase.kind is not PhaseKind.RETREATS:
        return listing("Still to order:", print_units(duty.units, variant))
    ways = {each.unit: listed(map(variant.board.name, each.retreats), "or") for each in position.dislodged}
    stacks = zip(dict.fromkeys(duty.units), print_units(duty.units, variant), strict=True)
    return listing("Still to order:", (f"{name}: retreat to {ways.get(u, '')}, or disband" for u, name in stacks))


def briefings(variant: Variant, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    return [line for rule in rules_of(variant) for line in briefing(rule, position, power, orders)]


def _size(duty: Duty) -> int:
    return len(duty.units) or duty.builds or duty.removals


def _capped(lines: list[str]) -> list[str]:
    extra = len(lines) - _LINES_SHOWN
    return [*lines[:_LINES_SHOWN], f"...and {extra} more."] if extra > 0 else lines
