"""Reading a letter's statements against the position, and gathering what comes of them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from mailgm.language.orders import conditions
from mailgm.language.orders.changed_lists import changed_lists
from mailgm.language.orders.chat import EXAMPLES
from mailgm.language.orders.clues import UnreadText
from mailgm.language.orders.condition_logic import read_condition, with_shared_verbs
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.counts import repeat_counted
from mailgm.language.orders.courtesies import mark_courtesies
from mailgm.language.orders.deferred import read_deferred
from mailgm.language.orders.doubts import Account, DoubtFinder
from mailgm.language.orders.entries import Entry, Feedback
from mailgm.language.orders.examples import examples
from mailgm.language.orders.frames import Frame, find_frames
from mailgm.language.orders.hearsay import is_amendment, is_chat, is_hearsay
from mailgm.language.orders.mending import Line
from mailgm.language.orders.missing_convoys import missing_convoys
from mailgm.language.orders.outline import TOP_LEVEL, IfBlock, LetterOutline, Scope
from mailgm.language.orders.reader import Reader
from mailgm.language.orders.reading import Answer, Error, Note, Question, Reading, UnreadableError
from mailgm.language.orders.sheets import SheetBuilder
from mailgm.language.orders.short_answers import with_short_answer_obeyed
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.stretches import Stretch, number_lines
from mailgm.rules import play, reasons
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.conditions import AllOf, Condition, IsDislodged
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant

_IN_FRAME = "This left me unsure of the orders beside it, so I haven't filed them. Did you mean them?"
_NOT_FOR_THIS_PHASE = (reasons.WrongPhase, reasons.NotDislodged, reasons.NoSuchUnit, reasons.NotYourUnit)
_ONLY_AMONG_MOVES = ("hold", "all_hold", "aid", "aid_into", "bare_aid", "mutual", "attended")
_ORDERS_AFTER_MOVES = {
    PhaseKind.RETREATS: ("retreat", "retreat_to", "remove"),
    PhaseKind.ADJUSTMENTS: ("build", "remove", "waive"),
}


@lru_cache(maxsize=32)
def _reader_of(variant: Variant) -> tuple[Reader, frozenset[str]]:
    """Merge the variant's readers into one, and name the rules that its parts add."""
    known: Mapping[str, Reader] = variant.catalogue.readers
    of_parts = [known[part.name] for part in variant.parts if part.name in known]
    merged = Reader(variant.id)
    for reader in (conditions.reader, known[variant.resolver.name], *of_parts):
        merged.rules |= reader.rules
        merged.conditions |= reader.conditions
        merged.refinements += reader.refinements
    added: set[str] = set()
    for reader in of_parts:
        added.update(reader.rules)
    return merged, frozenset(added)


def _led_by_power_ordered(statement: Statement, context: OrderContext) -> OrderContext:
    """Put first, among the sender's powers, the one that this statement orders. "If I have a build" is about it."""
    if not context.allies or not statement.units:
        return context
    named = statement.units[0]
    power = context.sender(named.name.provinces[0])
    if statement.kind != "build":
        power = context.own(named, context.position.phase)[0].power
    allies = tuple(each for each in context.powers if each != power)
    # A label that names another of them is left over from earlier lines.
    label = context.label if context.label == power else None
    return replace(context, power=power, allies=allies, label=label)


def _follows_another_if(head: Statement) -> bool:
    """Say whether an IF is a further case on its line, and so has no bearing on the orders above that line."""
    return head.start > 0 and head.line.lower().startswith("if ")


class OrderGatherer:
    """Turns the outline of one letter into a `Reading`."""

    def __init__(
        self,
        variant: Variant,
        position: Position,
        power: str | None,
        outline: LetterOutline,
        allies: tuple[str, ...] = (),
        next_moves: Phase | None = None,
    ) -> None:
        self._context = OrderContext(variant, position, power, position.phase, allies=allies)
        """That of a statement under no heading and no IF."""
        self._outline = outline
        self._next_moves = next_moves
        self._reader, self._rules_of_parts = _reader_of(variant)
        self._conditions: dict[IfBlock, list[Condition | None]] = {}

    def read(self, lines: Sequence[Line], on_file: OrderSheet) -> Reading:
        """Read every statement of these lines. The orders on file help to complete those that were left unfinished."""
        stretches = list(self._stretches())
        entries = [stretch.entry for stretch in stretches if stretch.entry]
        if self._context.variant.shares_provinces:
            repeat_counted(entries)
        remarks: list[Feedback] = list(self._errors_in_ifs(entries, stretches))
        has_other_words = not all(stretch.gives_orders for stretch in stretches)
        frames: list[Frame] = []
        if has_other_words:
            number_lines(stretches, lines)
            mark_courtesies(stretches, self._context)
            frames = find_frames(stretches, lines, self._context)
            entries = [stretch.entry for stretch in stretches if stretch.entry and not stretch.is_framed]
        read_deferred(entries, on_file, self._reader.refinements)
        builder = SheetBuilder(self._conditions)
        sheet = builder.build(entries)
        for frame in frames:
            remarks += self._offer(frame, on_file, sheet)
        for entry in entries:
            remarks += entry.remarks
        remarks += missing_convoys(entries, sheet, on_file, self._context)
        phase_kind = self._context.phase.kind
        if phase_kind is PhaseKind.ADJUSTMENTS:
            remarks += changed_lists(stretches, sheet, self._context)
        if not (remarks or has_other_words or self._outline.headings):
            return Reading(sheet)
        account = Account()
        if has_other_words:
            account = DoubtFinder(self._context, sheet, on_file).account_for(stretches)
        remarks += account.questions
        reading = Reading(
            sheet,
            notes=tuple(remark for remark in remarks if isinstance(remark, Note)),
            questions=tuple(remark for remark in remarks if isinstance(remark, Question)),
            errors=tuple(self._with_examples(remark) for remark in remarks if isinstance(remark, Error)),
            chat=tuple(account.chat),
            unused=tuple(account.unused),
            names_phase=any(phase >= self._context.phase for phase in self._outline.headings),
            replaced=tuple(builder.replaced),
        )
        if phase_kind is PhaseKind.MOVES or self._next_moves:
            return reading
        return with_short_answer_obeyed(reading, self._context)

    def _offer(self, frame: Frame, on_file: OrderSheet, filed: OrderSheet) -> Iterator[Feedback]:
        """Offer the orders in a frame as one block, and report any of them that can't be finished."""
        entries = [stretch.entry for stretch in frame.orders if stretch.entry]
        read_deferred(entries, on_file, self._reader.refinements)
        sheet = SheetBuilder(self._conditions).build(entries)
        answers = (Answer(sheet),) if sheet else ()
        message = _IN_FRAME
        is_on_file = bool(sheet.orders) and set(sheet.all_orders) <= set(on_file.orders)
        if is_on_file and UnreadText(frame.chat.text, self._context.variant).cancels:
            message, answers = "Did you mean to take these back?", (Answer(withdraws=sheet.orders),)
        undone = [order for order in filed.orders if order.slot in sheet.slots and order not in sheet.orders]
        yield Question(frame.chat.text, (*sheet.all_orders, *undone), message, answers)
        for entry in entries:
            yield from (remark for remark in entry.remarks if not isinstance(remark, Note))

    def _stretches(self) -> Iterator[Stretch]:
        """Read each statement as far as it can be read alone. Chat gets no entry."""
        statements = self._outline.statements
        for index, (statement, scope) in enumerate(statements):
            if scope.refusal and self._follows_from_heading(statement, scope):
                scope = replace(scope, heading=None, refusal="")
            if self._next_moves and statement.is_order:
                scope = self._scope_in_combined_seasons(statement, scope, self._next_moves)
            context = self._context_of(statement, scope)
            if is_chat(statement, context, self._reader) or is_amendment(statements, index, context):
                yield Stretch(statement, scope)
                continue
            entry = Entry(statement, scope, context)
            try:
                self._read_entry(entry)
            except UnreadableError as error:
                entry.refuse(str(error))
            yield Stretch(statement, scope, entry)

    def _scope_in_combined_seasons(self, statement: Statement, scope: Scope, moves: Phase) -> Scope:
        """Sort an order between the open retreats or builds and the moves due with them, whichever of the two heads it.

        It is for the open phase if it could be meant for that, and otherwise for the moves.
        """
        if scope.refusal or (scope.heading and scope.heading > moves):
            return scope
        if scope.section:
            is_a_move = statement.kind in ("move", "shipment") and scope.section != "RETREATS"
            if not (is_a_move or statement.kind in _ONLY_AMONG_MOVES):
                return scope
            scope = replace(scope, section="")
        is_headed_as_moves = scope.heading == moves
        for_now = replace(scope, heading=None) if is_headed_as_moves else scope
        if statement.kind in _ORDERS_AFTER_MOVES[PhaseKind.ADJUSTMENTS]:
            return for_now
        says_retreat = statement.kind in _ORDERS_AFTER_MOVES[PhaseKind.RETREATS]
        if scope.branches or (is_headed_as_moves and not says_retreat):
            return replace(scope, heading=moves)
        trial = Entry(statement, for_now, self._context_of(statement, for_now))
        with suppress(UnreadableError):
            self._read_entry(trial)
        variant, position = self._context.variant, self._context.position
        for phase, orders in trial.choices:
            faults = [play.check(variant, position, order) for order in orders]
            if phase == position.phase and not any(isinstance(fault, _NOT_FOR_THIS_PHASE) for fault in faults):
                return for_now
        return replace(scope, heading=moves)

    def _read_entry(self, entry: Entry) -> None:
        statement, scope = entry.statement, entry.scope
        if statement.tree is None or not statement.is_order:
            raise UnreadableError(statement.message)
        if scope.refusal:
            raise UnreadableError(scope.refusal)
        for block, _ in scope.branches:
            if block.fault:
                raise UnreadableError("This wasn't taken, because the IF that it depends on couldn't be read.")
        if is_hearsay(statement, entry.context):
            raise UnreadableError("This begins with another power's name. If it is your order, please leave that out.")
        read = self._reader.rules[statement.kind]
        entry.take(read(statement.tree, entry.context), self._reader.refinements)

    def _follows_from_heading(self, statement: Statement, scope: Scope) -> bool:
        """Say whether it is a retreat or a build, headed with the season of moves that led to it, as people do."""
        now, calendar = self._context.phase, self._context.variant.calendar
        if scope.heading is None or scope.heading.kind is not PhaseKind.MOVES or scope.branches:
            return False
        # A retreat that is written as a move might be a late move, but not in a letter that goes on to later seasons.
        goes_on = any(heading > now for heading in self._outline.headings)
        is_retreat = now.kind is PhaseKind.RETREATS and statement.kind == "move" and goes_on
        if not is_retreat and statement.kind not in _ORDERS_AFTER_MOVES.get(now.kind, ()):
            return False
        phase = calendar.after(scope.heading)
        while phase < now and phase.kind is not PhaseKind.MOVES:
            phase = calendar.after(phase)
        return phase == now

    def _context_of(self, statement: Statement, scope: Scope) -> OrderContext:
        if scope is TOP_LEVEL and not statement.label:
            return self._context
        phase = scope.heading or self._context.phase
        context = replace(self._context, phase=phase, section=scope.section, label=statement.label or scope.power)
        for block, branch in scope.branches:
            if block not in self._conditions:
                asker = _led_by_power_ordered(statement, context)
                self._conditions[block] = [self._condition(head, block, asker) for head in block.heads]
            condition = self._conditions[block][branch]
            required = condition.conditions if isinstance(condition, AllOf) else [condition]
            for each in required:
                if isinstance(each, IsDislodged):
                    context = replace(context, beaten=each.unit.province)
        # A regular order shows by its form which phase it is for. A part's, inside an IF, is for the next one.
        if scope.branches and not scope.heading and statement.kind in self._rules_of_parts:
            context = replace(context, phase=context.variant.calendar.after(phase))
        return context

    def _condition(self, head: Statement, block: IfBlock, context: OrderContext) -> Condition | None:
        """Read the condition of one branch. If it can't be read, the whole IF is at fault."""
        if head.kind != "branch" or head.tree is None:
            return None
        depth = self._outline.limits.condition_depth
        says_unit_is_there = head.value("_THERE_IS") or head.value("_THERE")
        tree = head.tree if says_unit_is_there else with_shared_verbs(head.tree)
        try:
            return read_condition(tree, context, self._reader.conditions, depth)
        except UnreadableError as error:
            block.fault = block.fault or str(error)
            return None

    def _errors_in_ifs(self, entries: Sequence[Entry], stretches: list[Stretch]) -> Iterator[Error]:
        """Report each IF that is at fault or has no orders. One that may be only talk joins the stretches as chat."""
        with_orders: set[IfBlock] = set()
        for entry in entries:
            for block, _ in entry.scope.branches:
                with_orders.add(block)
        for block in self._outline.blocks:
            head = block.heads[0]
            if block in with_orders or head.value("ORDER"):
                if block.fault:
                    yield Error(head.text, f"{block.fault} None of its orders was taken.")
            elif head.text.startswith("IF") or head.value("THEN") or _follows_another_if(head):
                yield Error(head.text, block.fault or "No order follows this condition.")
            else:
                stretches.append(Stretch(head, TOP_LEVEL))

    def _with_examples(self, error: Error) -> Error:
        if EXAMPLES not in error.message:
            return error
        return Error(error.text, error.message.replace(EXAMPLES, examples(self._context)))
