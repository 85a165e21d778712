"""Playing the steps of a case, which `adjudicate` and `suggest` share."""

from collections.abc import Iterator
from typing import Any

from mailgm.cli._cases import Case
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
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant

_MOST_YEARS_SKIPPED = 200

Refusal = dict[str, Any]
"""The JSON result for something that a power wrote and that wasn't played."""


def read_steps(case: Case) -> list[Case]:
    """Give the case's steps. Raises ValueError."""
    steps = case.get("steps")
    if steps is None:
        steps = []
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        raise ValueError("steps must be a list of objects")
    return steps


class CaseGame:
    """Plays the steps of one case in turn, and holds the position between them."""

    def __init__(self, variant: Variant, position: Position) -> None:
        self.variant = variant
        self.position = position
        self.recent: list[Adjudication] = []
        """The phases played since the last moves, which are what a conditional order may ask about."""
        self.sheets: dict[str, OrderSheet] = {}
        """What each power has on file for the coming phase."""

    def play_step(self, step: Case) -> dict[str, Any]:
        """Play one step's orders, and return the step's JSON answer."""
        named_phase = None
        if step.get("phase") is not None:
            named_phase = read_phase(step["phase"], self.variant)
        texts_by_power = by_power(step, "orders", self.variant)

        if named_phase:
            self._skip_to(named_phase)
        elif self.recent:
            self.skip_idle_phases()

        if self.position.ending:
            return self._refuse_step(texts_by_power, named_phase or self.position.phase, "the game is over")
        if named_phase and named_phase < self.position.phase:
            return self._refuse_step(texts_by_power, named_phase, "that phase has passed")

        refusals = []
        for power, texts in texts_by_power.items():
            refusals += self._file_orders(power, texts)
        orders: list[Order] = []
        for sheet in self.sheets.values():
            orders += sheet.orders
        played = self._play_phase(orders)
        answer = write_step(played, self.variant, lambda reason: explain(reason, self.variant))
        answer["results"] += refusals
        return answer

    def _skip_to(self, phase: Phase) -> None:
        """Play every phase before this one, with no orders."""
        if phase.year - self.position.phase.year > _MOST_YEARS_SKIPPED:
            raise ValueError(f"a step may skip {_MOST_YEARS_SKIPPED} years at most")
        while not self.position.ending and self.position.phase < phase:
            self._play_phase([])

    def skip_idle_phases(self) -> None:
        """Play on to the next phase that needs someone's orders."""
        while not self.position.ending and play.is_idle(self.variant, self.position):
            self._play_phase([])

    def _refuse_step(self, texts_by_power: dict[str, list[str]], phase: Phase, why: str) -> dict[str, Any]:
        """Answer a step that can't be played, leaving the position as it is."""
        refusals = []
        for power, texts in texts_by_power.items():
            refusals += [_refusal(power, text, why) for text in texts]
        answer = write_position(self.position, self.variant)
        return answer | {"phase": self.variant.calendar.code(phase), "results": refusals, "dislodged": {}}

    def _file_orders(self, power: str, texts: list[str]) -> list[Refusal]:
        """Put a power's orders on file, and return whatever it wrote that won't be played in this phase."""
        sheet, refusals = _read_sheet(texts, self.variant, self.position, power)
        on_file = self.sheets.get(power)
        if on_file:
            sheet = on_file.amended(sheet)
        self.sheets[power] = sheet
        return refusals

    def _play_phase(self, orders: list[Order]) -> Adjudication:
        played = play.play(self.variant, self.position, orders)
        self.position = played.position
        if played.phase.kind is PhaseKind.MOVES:
            self.recent = []
        self.recent.append(played)
        self.sheets = {power: self._next_sheet(power, sheet) for power, sheet in self.sheets.items() if sheet.plans}
        return played

    def _next_sheet(self, power: str, sheet: OrderSheet) -> OrderSheet:
        """Turn a power's conditional orders into its sheet for the coming phase, by what it has seen happen."""
        seen = [play.seen_by(self.variant, played, power) for played in self.recent]
        return follow(self.variant, power, sheet, seen[-1].position, seen).sheet


def _read_sheet(texts: list[str], variant: Variant, position: Position, power: str) -> tuple[OrderSheet, list[Refusal]]:
    """Read what a power wrote, into the sheet to be played and a refusal of everything else."""
    if not variant.powers[power].played:
        return OrderSheet(), [_refusal(power, text, "no one plays this power") for text in texts]
    view = play.view(variant, position, power)
    reading = read_orders(texts, variant, view, power)
    refusals = list(_unplayed_lines(power, reading, variant))
    if not reading.replaced:
        return reading.sheet, refusals
    written = [*reading.replaced, *reading.sheet.orders]
    orders, passed_over = _one_order_per_slot(written, variant, view, power)
    return OrderSheet(tuple(orders), reading.sheet.plans), refusals + passed_over


def _one_order_per_slot(
    written: list[Order], variant: Variant, view: Position, power: str
) -> tuple[list[Order], list[Refusal]]:
    """Choose among the orders for each unit: the last legal one counts, or the last of all if none is legal.

    An illegal order has no effect here, so unlike in a letter it doesn't replace a legal one.
    """
    faults = [play.check(variant, view, order) for order in written]
    legal_last = sorted(range(len(written)), key=lambda index: faults[index] is None)
    chosen_by_slot = {written[index].slot: index for index in legal_last if not written[index].shares_slot}
    orders = []
    refusals = []
    for index, (order, fault) in enumerate(zip(written, faults, strict=True)):
        if order.shares_slot or chosen_by_slot[order.slot] == index:
            orders.append(order)
        elif fault:
            refusals.append(_refusal(power, write_order(order, variant), explain(fault, variant)))
        else:
            refusals.append(_refusal(power, write_order(order, variant), "a later order replaces it"))
    return orders, refusals


def _unplayed_lines(power: str, reading: Reading, variant: Variant) -> Iterator[Refusal]:
    """Account for the lines that were ambiguous, unreadable, chat, or meant for a later phase."""
    for question in reading.questions:
        meanings = " or ".join(write_order(order, variant) for order in question.candidates)
        yield _refusal(power, question.text, f"This is ambiguous: it may mean {meanings}.")
    for error in reading.errors:
        yield _refusal(power, error.text, error.message)
    for text in reading.chat:
        yield _refusal(power, text, "This wasn't read as an order.")
    for plan in reading.sheet.plans:
        why = f"This is for {variant.calendar.title(plan.phase)}, and is kept in case a step plays that phase."
        for order in plan.orders:
            yield _refusal(power, write_order(order, variant), why)


def _refusal(power: str, text: str, reason: str) -> Refusal:
    return {"power": power, "order": text, "ok": False, "reason": reason}
