"""`mailgm adjudicate`: the rules alone."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, BinaryIO

import click

from mailgm.cli._cases import Case, answer_each, file_argument
from mailgm.language.orders.read import Reading, read_orders
from mailgm.language.orders.write import write_order
from mailgm.language.positions import by_power, read_phase, write_position, write_step
from mailgm.reports.words import explain
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.plans import follow
from mailgm.rules.position import Position
from mailgm.rules.reasons import Reason
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant

_MOST_YEARS_SKIPPED = 200


@click.command("adjudicate")
@file_argument
def command(file: BinaryIO) -> None:
    """Play orders on a position. Each line of FILE is a JSON object with a position and its "steps"."""
    answer_each(file, _adjudicate)


def _adjudicate(case: Case, variant: Variant, position: Position) -> dict[str, Any]:
    steps = [] if case.get("steps") is None else case["steps"]
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        raise ValueError("steps must be a list of objects")
    game = _Game(variant, position)
    return {"start": write_position(position, variant), "steps": [game.step(step) for step in steps]}


@lru_cache(maxsize=32)
def _explainer(variant: Variant) -> Callable[[Reason], str]:
    return lru_cache(maxsize=4096)(lambda reason: explain(reason, variant))


class _Game:
    def __init__(self, variant: Variant, position: Position) -> None:
        self.variant, self.position = variant, position
        self.recent: list[Adjudication] = []
        self.sheets: dict[str, OrderSheet] = {}

    def step(self, step: Case) -> dict[str, Any]:
        variant = self.variant
        named = None if step.get("phase") is None else read_phase(step["phase"], variant)
        letters = by_power(step, "orders", variant)
        if named or self.recent:
            self._advance(named)
        if self.position.ending or (named and named < self.position.phase):
            why = "the game is over" if self.position.ending else "that phase has passed"
            late = [_refusal(power, text, why) for power, texts in letters.items() for text in texts]
            phase = variant.calendar.code(named or self.position.phase)
            return write_position(self.position, variant) | {"phase": phase, "results": late, "dislodged": {}}
        refused: list[dict[str, Any]] = []
        for power, texts in letters.items():
            sheet, on_file = self._read(power, texts, refused), self.sheets.get(power)
            self.sheets[power] = on_file.amended(sheet) if on_file else sheet
        orders = [order for sheet in self.sheets.values() for order in sheet.orders]
        written = write_step(self._play(orders), variant, _explainer(variant))
        written["results"] += refused
        return written

    def _advance(self, named: Phase | None) -> None:
        """Play the phases before the named one, or with none named, those that need no orders."""
        if named and named.year - self.position.phase.year > _MOST_YEARS_SKIPPED:
            raise ValueError(f"a step may skip {_MOST_YEARS_SKIPPED} years at most")
        while not self.position.ending:
            if not (self.position.phase < named if named else play.is_idle(self.variant, self.position)):
                return
            self._play([])

    def _read(self, power: str, texts: list[str], refused: list[dict[str, Any]]) -> OrderSheet:
        """Whatever the power wrote that isn't to be played in this phase is added to `refused`."""
        variant = self.variant
        if not variant.powers[power].played:
            refused += [_refusal(power, text, "no one plays this power") for text in texts]
            return OrderSheet()
        view = play.view(variant, self.position, power)
        reading = read_orders(texts, variant, view, power)
        if reading.questions or reading.errors or reading.chat or reading.sheet.plans:
            refused += _refusals(power, reading, variant)
        if not reading.replaced:
            return reading.sheet
        # An illegal order has no effect here, so unlike in a letter it doesn't replace a legal one.
        written = [*reading.replaced, *reading.sheet.orders]
        faults = [play.check(variant, view, order) for order in written]
        ranked = sorted(range(len(written)), key=lambda number: faults[number] is None)
        last = {written[number].slot: number for number in ranked if not written[number].shares_slot}
        orders = []
        for number, (order, fault) in enumerate(zip(written, faults, strict=True)):
            if order.shares_slot or last[order.slot] == number:
                orders.append(order)
            else:
                why = explain(fault, variant) if fault else "a later order replaces it"
                refused.append(_refusal(power, write_order(order, variant), why))
        return OrderSheet(tuple(orders), reading.sheet.plans)

    def _play(self, orders: list[Order]) -> Adjudication:
        played = play.play(self.variant, self.position, orders)
        self.position = played.position
        self.recent = [played] if played.phase.kind is PhaseKind.MOVES else [*self.recent, played]
        self.sheets = {power: self._followed(power, sheet) for power, sheet in self.sheets.items() if sheet.plans}
        return played

    def _followed(self, power: str, sheet: OrderSheet) -> OrderSheet:
        recent = [play.seen_by(self.variant, played, power) for played in self.recent]
        return follow(self.variant, power, sheet, recent[-1].position, recent).sheet


def _refusals(power: str, reading: Reading, variant: Variant) -> Iterator[dict[str, Any]]:
    for question in reading.questions:
        meanings = " or ".join(write_order(order, variant) for order in question.candidates)
        yield _refusal(power, question.text, f"This is ambiguous: it may mean {meanings}.")
    yield from (_refusal(power, error.text, error.message) for error in reading.errors)
    yield from (_refusal(power, text, "This wasn't read as an order.") for text in reading.chat)
    for plan in reading.sheet.plans:
        why = f"This is for {variant.calendar.title(plan.phase)}, and is kept in case a step plays that phase."
        yield from (_refusal(power, write_order(order, variant), why) for order in plan.orders)


def _refusal(power: str, text: str, reason: str) -> dict[str, Any]:
    return {"power": power, "order": text, "ok": False, "reason": reason}
