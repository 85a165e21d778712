"""What a player is told about their own orders. Every position here is that player's view.

A power stands for its whole side, in a game where a person plays several.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import singledispatch

from mailgm.language.orders.read import Reading
from mailgm.language.orders.write import print_order, print_units
from mailgm.reports.plans import describe_plans
from mailgm.reports.words import briefing, counted, explain, listed, rules_of
from mailgm.rules import play, sides
from mailgm.rules.adjudication import Duty
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Disband, Order
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant

_LONGEST_EXCERPT = 200
_MOST_ITEMS_SHOWN = 50
_NO_ORDERS = OrderSheet()


def excerpt(line: str) -> str:
    """Tidy the spaces of a line that a person wrote, and cut it short enough to quote."""
    words = line[: _LONGEST_EXCERPT * 2].split()
    tidied = " ".join(words)
    if len(tidied) > _LONGEST_EXCERPT:
        return tidied[:_LONGEST_EXCERPT] + "..."
    return tidied


def listing(heading: str, items: Iterable[str]) -> str:
    """Put a heading over indented items. With no items, there is no heading either."""
    lines: list[str] = []
    for item in items:
        lines.extend(f"  {line}" for line in item.split("\n"))
    if not lines:
        return ""
    return "\n".join([heading, *lines])


def place_in_sequence(variant: Variant, order: Order) -> tuple[str, str]:
    """Give the key that lists orders by the names of their units' provinces, however they were typed."""
    if not variant.board.provinces:
        return "", ""  # These are sealed letters, of which the GM must see which came last.
    printed = print_order(order, variant)
    return listed_as(order, variant).casefold(), printed


@singledispatch
def listed_as(order: Order, variant: Variant) -> str:
    """Give the words by which an order is sorted. A part registers any order that belongs beside another unit's."""
    _, _, after_symbol = print_order(order, variant).partition(" ")
    return after_symbol


def receipt(
    variant: Variant,
    position: Position,
    power: str,
    sheet: OrderSheet,
    readings: Sequence[Reading],
    replaced: OrderSheet = _NO_ORDERS,
    has_offers: bool = False,
) -> list[str]:
    """Write a receipt's paragraphs: any doubts, the verdict, the full set on file, and what the letter replaced.

    A question that has answers is left out, since it is put as an offer above all this.
    """
    on_file: dict[str, list[str]] = {each: [] for each in variant.side_of(power, position)}
    illegal = 0
    orders = sheet.orders
    # Builds and removals are tried in the order in which they were written, so their player must see that order.
    if position.phase.kind is not PhaseKind.ADJUSTMENTS:
        orders = tuple(sorted(orders, key=lambda order: place_in_sequence(variant, order)))
    faults = {order: play.check(variant, position, order) for order in orders}
    faults.update(variant.conflicts(position, [order for order in orders if faults[order] is None]))
    for order in orders:
        item = print_order(order, variant)
        fault = faults[order]
        if fault:
            item += f"\n  WARNING: this will fail: {explain(fault, variant)}."
            illegal += 1
        on_file.get(order.power, on_file[power]).append(item)

    not_offered = [_without_offers(reading) for reading in readings]
    questions, errors, notes = doubts(variant, not_offered)
    unread = sum(len(reading.unread) for reading in not_offered)
    warning = ""
    if unread:
        pronoun = "it" if unread == 1 else "them"
        warning = f"{counted(unread, 'line')} didn't count: please send {pronoun} again."

    summary = verdict(variant, position, power, sheet.orders)
    is_complete = sheet.orders and not sides.duty(variant, position, power, sheet.orders)
    if is_complete and (unread or has_offers):
        title = variant.calendar.title(position.phase)
        summary = f"Nothing is missing for {title}, but what is on file may not be what you meant."
    if illegal:
        summary += f" {counted(illegal, 'order')} can't work."

    paragraphs = [
        warning,
        questions,
        errors,
        summary,
        *(listing(f"On file for {variant.powers[each].name}:", items) for each, items in on_file.items()),
        still_to_order(variant, position, power, sheet.orders),
        listing("For later:", describe_plans(sheet, variant)),
        listing("This letter replaced these, which UNDO brings back:", sheet_in_words(variant, replaced)),
        notes,
        "\n".join(briefings(variant, position, power, sheet.orders)),
    ]
    return [paragraph for paragraph in paragraphs if paragraph]


def _without_offers(reading: Reading) -> Reading:
    offered = {question.text for question in reading.questions if question.answers}
    questions = tuple(question for question in reading.questions if not question.answers)
    errors = tuple(error for error in reading.errors if error.text not in offered)
    return replace(reading, questions=questions, errors=errors)


def sheet_in_words(variant: Variant, sheet: OrderSheet) -> list[str]:
    """Print a sheet's orders, and then describe its plans."""
    orders = [print_order(order, variant) for order in sheet.orders]
    return orders + describe_plans(sheet, variant)


def unused_text(lines: Iterable[str]) -> str:
    """List what a person wrote that was neither obeyed nor asked about. It is empty if there is nothing."""
    excerpts = dict.fromkeys(excerpt(line) for line in lines if line.strip())
    return listing("Unused text:", _capped(list(excerpts)))


def verdict(variant: Variant, position: Position, power: str, orders: Sequence[Order]) -> str:
    """Say in a sentence how much of what a power must order is ordered."""
    title = variant.calendar.title(position.phase)
    duty = sides.duty(variant, position, power)
    duty_left = sides.duty(variant, position, power, orders)
    if not duty:
        return f"You have nothing that must be ordered for {title}."
    if duty.letter:
        if duty_left:
            return f"You have sent no orders for {title}."
        return f"Your orders for {title} are on file, sealed."

    points_left = variant.resolver.allowance(position, power, orders) if duty.builds else None
    if points_left is None:
        return _verdict_by_count(title, duty, duty_left)
    if not duty_left:
        return f"Your builds are ordered for {title}."
    if points_left != variant.resolver.allowance(position, power):
        return f"Your builds for {title} leave {counted(points_left, 'point')} to spend."
    return f"You have {counted(points_left, 'point')} to spend on builds for {title}, and none is ordered yet."


def doubts(variant: Variant, readings: Sequence[Reading]) -> list[str]:
    """Write three paragraphs, any of which may be empty: the questions, the errors, and the guesses made in reading."""
    questions = []
    errors: list[str] = []
    notes: list[str] = []
    for reading in readings:
        for question in reading.questions:
            candidates = [f"    {print_order(order, variant)}" for order in question.candidates]
            questions.append("\n".join([_quoted(question.text, question.message), *candidates]))
        errors.extend(_quoted(error.text, error.message) for error in reading.errors)
        notes.extend(_quoted(note.text, note.message) for note in reading.notes)
    has_choices = any(question.candidates for reading in readings for question in reading.questions)
    return [
        listing("Which did you mean?" if has_choices else "Not taken as orders:", _capped(questions)),
        listing("Not understood:", _capped(errors)),
        listing("How I read your letter:", _capped(notes)),
    ]


def still_to_order(variant: Variant, position: Position, power: str, orders: Sequence[Order]) -> str:
    """List what a power has yet to order. It is empty if nothing is left."""
    shares = sides.orders_by_power(variant, position, power, orders)
    paragraphs = []
    for each, own_orders in shares.items():
        heading = f"Still to order for {variant.powers[each].name}:" if len(shares) > 1 else "Still to order:"
        paragraphs.append(_left_to_order(variant, position, each, own_orders, heading))
    return "\n".join(filter(None, paragraphs))


def _left_to_order(variant: Variant, position: Position, power: str, orders: Sequence[Order], heading: str) -> str:
    duty = variant.resolver.duty(position, power, orders)
    if duty.builds:
        points = variant.resolver.allowance(position, power, orders)
        if points is not None:
            return f"{heading} builds for up to {counted(points, 'point')}. WAIVE gives up all that are left."
        return f"{heading} {counted(duty.builds, 'build')}. WAIVE gives one up."
    if duty.removals:
        return f"{heading} {counted(duty.removals, 'removal')}. If you name no unit, the rules choose."

    # Like units are printed as one, so there is a name for each different unit.
    names = print_units(duty.units, variant)
    if position.phase.kind is not PhaseKind.RETREATS:
        return listing(heading, names)
    retreats = {each.unit: each.retreats for each in position.dislodged}
    items = []
    for unit, name in zip(dict.fromkeys(duty.units), names, strict=True):
        places = [variant.board.name(place) for place in retreats.get(unit, ())]
        item = f"{name}: retreat to {listed(places, 'or')}"
        if variant.retreat_objection(position, Disband(unit)) is None:
            item += ", or disband"
        items.append(item)
    return listing(heading, items)


def briefings(variant: Variant, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """Gather what the variant's rules have to tell one power."""
    lines: list[str] = []
    for rule in rules_of(variant):
        for each, own_orders in sides.orders_by_power(variant, position, power, orders).items():
            lines += [line for line in briefing(rule, position, each, own_orders) if line not in lines]
    return lines


def _verdict_by_count(title: str, duty: Duty, duty_left: Duty) -> str:
    if duty.units:
        noun = "unit"
    elif duty.builds and duty.removals:
        noun = "adjustment"
    elif duty.builds:
        noun = "build"
    else:
        noun = "removal"
    due = _orders_needed(duty)
    missing = _orders_needed(duty_left)
    if not missing and due == 1:
        return f"Your {noun} is ordered for {title}."
    if not missing:
        return f"All {due} {noun}s are ordered for {title}."
    if missing >= due:
        return f"You have {counted(due, noun)} to order for {title}, and none is ordered yet."
    ordered = due - missing
    verb = "is" if ordered == 1 else "are"
    return f"Only {ordered} of your {due} {noun}s {verb} ordered for {title}."


def _orders_needed(duty: Duty) -> int:
    return len(duty.units) or duty.builds + duty.removals


def _quoted(line: str, message: str) -> str:
    return f"{excerpt(line)}\n  {message}"


def _capped(items: list[str]) -> list[str]:
    extra = len(items) - _MOST_ITEMS_SHOWN
    if extra <= 0:
        return items
    return [*items[:_MOST_ITEMS_SHOWN], f"...and {extra} more."]
