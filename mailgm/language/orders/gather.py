"""Reading a letter's statements against the position, and gathering them into a sheet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from mailgm.language.orders import choose, conditions
from mailgm.language.orders.chat import EXAMPLES
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.examples import examples
from mailgm.language.orders.outline import Fork, Outline, Setting
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders, Reader
from mailgm.language.orders.reading import Error, Note, Question, Reading, UnreadableError
from mailgm.language.orders.statements import CHAT, DOUBTFUL, Statement, orders_in
from mailgm.language.orders.write import print_order
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.conditions import AllOf, Condition, Evidence, IsDislodged
from mailgm.rules.orders import Convoy, Order, Support
from mailgm.rules.position import Position
from mailgm.rules.sheet import Alternatives, Branch, Choice, OrderSheet, Plan, Step
from mailgm.rules.variant import Variant

_MOST_CANDIDATES = 8
_MOST_PUT_OFF = 200
_SEQUELS = {
    PhaseKind.RETREATS: ("retreat", "retreat_to", "remove"),
    PhaseKind.ADJUSTMENTS: ("build", "remove", "waive"),
}
_IN_CHAT = "This reads as talk, so it wasn't taken as an order. If it is one, send it on a line of its own."
_BLIND = "A move can't depend on its own season's results. For a later season, put “PHASE {}” above the IF."


@lru_cache(maxsize=32)
def reader_of(variant: Variant) -> tuple[Reader, frozenset[str]]:
    """The variant's readers as one, and the rules that its parts add."""
    known: Mapping[str, Reader] = variant.catalogue.readers
    parts = [known[part.name] for part in variant.parts if part.name in known]
    whole = Reader(variant.id)
    for reader in (conditions.reader, known[variant.resolver.name], *parts):
        whole.rules |= reader.rules
        whole.conditions |= reader.conditions
        whole.refinements += reader.refinements
    added = frozenset(name for part in parts for name in part.rules)
    return whole, added


@dataclass(slots=True)
class _Entry:
    """One statement, and what has come of it."""

    piece: Statement
    setting: Setting
    context: OrderContext
    wishes: list[tuple[Phase, list[Order]]] = field(default_factory=list)
    remarks: list[Note | Question | Error] = field(default_factory=list)
    put_off: list[Deferred] = field(default_factory=list)

    def orders(self, phase: Phase) -> Iterator[Order]:
        return (orders[0] for when, orders in self.wishes if when == phase and orders)

    def refuse(self, message: str) -> None:
        self.wishes, self.put_off, self.remarks = [], [], [Error(self.piece.text, message)]


class OrderGatherer:
    def __init__(self, variant: Variant, position: Position, power: str | None, outline: Outline) -> None:
        self.context = OrderContext(variant, position, power, position.phase)
        self.outline = outline
        self.reader, self._parts_rules = reader_of(variant)
        self.chat: list[str] = []
        self._replaced: list[Order] = []
        self._conditions: dict[Fork, list[Condition | None]] = {}

    def read(self, on_file: OrderSheet) -> Reading:
        entries = [entry for piece, setting in self.outline.entries if (entry := self._entry(piece, setting))]
        self._finish_put_off(entries, on_file)
        sheet = self._sheet(entries)
        remarks = [*self._broken_forks(entries), *(remark for entry in entries for remark in entry.remarks)]
        remarks += self._passed_over(sheet) if self.chat else ()
        if not (remarks or self.chat or self.outline.headings):
            return Reading(sheet)
        now, headings = self.context.phase, self.outline.headings
        return Reading(
            sheet,
            notes=tuple(each for each in remarks if isinstance(each, Note)),
            questions=tuple(each for each in remarks if isinstance(each, Question)),
            errors=tuple(self._with_examples(each) for each in remarks if isinstance(each, Error)),
            chat=tuple(self.chat),
            names_phase=any(phase >= now for phase in headings),
            replaced=tuple(self._replaced),
        )

    def _with_examples(self, error: Error) -> Error:
        wanted = EXAMPLES in error.message
        return Error(error.text, error.message.replace(EXAMPLES, examples(self.context))) if wanted else error

    def _passed_over(self, sheet: OrderSheet) -> Iterator[Note]:
        """The sender's own orders that stood in chat, unless the letter gives them properly as well."""
        given = [choose.provinces_of(order) for order in sheet.orders]
        mentioned = {piece.text: piece for text in self.chat for piece in orders_in(self.context.variant, text)}
        adjusting = self.context.phase.kind is PhaseKind.ADJUSTMENTS
        for piece in filter(self._concerns_sender, (each for each in mentioned.values() if each.is_whole or adjusting)):
            if not any(all(not each.isdisjoint(name.provinces) for name in piece.names) for each in given):
                yield Note(piece.text, _IN_CHAT)

    def _entry(self, piece: Statement, setting: Setting) -> _Entry | None:
        if setting.refusal and self._is_timely(piece, setting):
            setting = replace(setting, heading=None, refusal="")
        context = self._scene(piece, setting)
        if self._is_chat(piece, context):
            self.chat.append(piece.text)
            return None
        entry = _Entry(piece, setting, context)
        if not piece.is_order:
            entry.refuse(piece.message)
        elif setting.refusal:
            entry.refuse(setting.refusal)
        elif any(fork.fault for fork, _ in setting.path):
            entry.refuse("This wasn't taken, because the IF that it depends on couldn't be read.")
        elif self._is_hearsay(piece):
            entry.refuse("This begins with another power's name. If it is your order, please leave that out.")
        else:
            assert piece.tree
            try:
                self._take(entry, self.reader.rules[piece.kind](piece.tree, context))
            except UnreadableError as error:
                entry.refuse(str(error))
        return entry

    def _is_timely(self, piece: Statement, setting: Setting) -> bool:
        """People head their retreats and builds with the season of moves that led to them."""
        now, calendar, phase = self.context.phase, self.context.variant.calendar, setting.heading
        if phase is None or phase.kind is not PhaseKind.MOVES or piece.kind not in _SEQUELS.get(now.kind, ()):
            return False
        phase = calendar.after(phase)
        while phase < now and phase.kind is not PhaseKind.MOVES:
            phase = calendar.after(phase)
        return phase == now and not setting.path

    def _scene(self, piece: Statement, setting: Setting) -> OrderContext:
        context = self.context
        if not (setting.heading or setting.section or setting.path or setting.power or piece.label):
            return context
        context = replace(
            context, phase=setting.heading or context.phase, section=setting.section, label=piece.label or setting.power
        )
        for fork, branch in setting.path:
            condition = self._read_fork(fork, context)[branch]
            for each in condition.conditions if isinstance(condition, AllOf) else [condition]:
                context = replace(context, beaten=each.unit.province) if isinstance(each, IsDislodged) else context
        if setting.path and not setting.heading and piece.kind in self._parts_rules:
            context = replace(context, phase=context.variant.calendar.after(context.phase))
        return context

    def _read_fork(self, fork: Fork, context: OrderContext) -> list[Condition | None]:
        if fork not in self._conditions:
            read: list[Condition | None] = [None] * len(fork.heads)
            for number, head in enumerate(fork.heads):
                try:
                    if head.kind == "branch" and head.tree:
                        depth = self.outline.limits.condition_depth
                        read[number] = conditions.read_condition(head.tree, context, self.reader.conditions, depth)
                except UnreadableError as error:
                    fork.fault = fork.fault or str(error)
            self._conditions[fork] = read
        return self._conditions[fork]

    def _is_chat(self, piece: Statement, context: OrderContext) -> bool:
        if piece.kind == CHAT or (piece.is_lone_name and not context.section):
            return True
        if piece.value("_MAYBE_BUILD") or piece.value("MAYBE_REMOVE"):
            return not piece.typed or context.phase.kind is PhaseKind.MOVES
        if (subject := piece.value("SUBJECT")) and context.power:
            return not any(context.position.unit_of(context.power, code) for code in subject.provinces) and (
                context.phase.kind is not PhaseKind.ADJUSTMENTS
            )
        if piece.may_be_prose and not self._is_legal(piece, context):
            return True
        wordy = piece.is_wordy and not piece.typed
        of_the_writer = piece.value("_STAY") and piece.value("_LEAD")  # As in "I'm staying in Paris".
        if wordy and (of_the_writer or piece.value("_GAP") is not None):
            return True
        unsure = wordy or piece.kind == DOUBTFUL or self._is_hearsay(piece)
        unsure |= piece.cost > 0 and not piece.typed and piece.value("_GAP") is not None
        unsure |= piece.cost > 0 and " will " in piece.text
        return unsure and not self._concerns_sender(piece)

    def _is_legal(self, piece: Statement, context: OrderContext) -> bool:
        """Whether it has a reading that could be obeyed."""
        assert piece.tree
        try:
            readings = list(self.reader.rules[piece.tree.data](piece.tree, context))
        except UnreadableError:
            return False
        return any(
            not isinstance(each, Candidates)
            or any(choose.makes_sense(o, each.phase or context.phase, context) for o in each.candidates)
            for each in readings
        )

    def _is_hearsay(self, piece: Statement) -> bool:
        """As in "Germany moves Mun-Bur", from France."""
        return piece.label is not None and self.context.power not in (None, piece.label) and not piece.value("LABEL")

    def _concerns_sender(self, piece: Statement) -> bool:
        """Whether the first unit that it names is the sender's, or could be built by the sender."""
        power, position = self.context.power, self.context.position
        named = piece.units
        if power is None or not named:
            return power is None or piece.typed
        held = {u.province for u in (*position.units, *(each.unit for each in position.dislodged)) if u.power == power}
        if piece.kind in ("build", "bare_units") or position.phase.kind is PhaseKind.ADJUSTMENTS:
            held.update(position.homes.get(power, ()))
        return not held.isdisjoint(named[0].name.provinces)

    def _take(self, entry: _Entry, readings: Iterable[Candidates | Deferred]) -> None:
        for meant in readings:
            if not isinstance(meant, Candidates):
                entry.put_off.append(meant)
                continue
            phase = meant.phase or entry.context.phase
            if not meant.fallback:
                entry.wishes.append((phase, []))
            if order := self._settle(entry, meant, phase):
                entry.wishes[-1][1].append(order)

    def _settle(self, entry: _Entry, meant: Candidates, phase: Phase) -> Order | None:
        piece, context, variant = entry.piece, entry.context, self.context.variant
        assert piece.tree
        candidates = meant.candidates
        for refine in self.reader.refinements:
            candidates = [refine(order, context) for order in candidates]
        left = choose.narrowed(candidates, piece.tree, phase, context)
        if not left or len(left) > _MOST_CANDIDATES:
            raise UnreadableError("I can't tell what this means. Please write the order in full.")
        if len(left) > 1:
            entry.remarks.append(Question(piece.text, tuple(left), "Please send the one that you mean:"))
            return None
        (order,) = left
        guessed = piece.cost > 0 and piece.value("GUESS")
        if guessed and not choose.makes_sense(order, phase, context):
            raise UnreadableError(
                f"I don't know “{guessed.text}”. My best guess, “{print_order(order, variant)}”, isn't legal."
            )
        if piece.value("RUNS_ON") and not choose.makes_sense(order, phase, context):
            raise UnreadableError(f"If this means “{print_order(order, variant)}”, which isn't legal, add a dash.")
        if why := [*choose.liberties(order, piece, context), *filter(None, [meant.remark])]:
            entry.remarks.append(
                Note(piece.text, f"Read as {print_order(order, variant)}: {'; '.join(dict.fromkeys(why))}.")
            )
        if phase != self.context.phase and not choose.makes_sense(order, phase, context):
            when = variant.calendar.title(phase)
            entry.remarks.append(Note(piece.text, f"{print_order(order, variant)} can't be legal in {when}."))
        return order

    def _finish_put_off(self, entries: list[_Entry], on_file: OrderSheet) -> None:
        if not (waiting := [number for number, entry in enumerate(entries) if entry.put_off]):
            return
        for number in waiting[_MOST_PUT_OFF:]:
            entries[number].refuse(
                "There are too many unfinished orders in this letter. Please write this one in full."
            )
        # "All the rest hold" is read last, and is never what a bare support supports.
        for number in sorted(waiting[:_MOST_PUT_OFF], key=lambda number: entries[number].piece.is_whole):
            entry, following = entries[number], entries[number + 1 : number + 2]
            phase, path = entry.context.phase, entry.setting.path
            beside = (each for each in entries if each.setting.path == path[: len(each.setting.path)])
            company = OtherOrders(
                [order for each in beside for order in each.orders(phase)],
                on_file.orders if phase == self.context.phase else (),
                list(entry.orders(phase)),
                [order for each in entries[max(number - 1, 0) : number] for order in each.orders(phase)],
                [order for each in following if each.setting == entry.setting for order in each.orders(phase)],
            )
            try:
                for later in entry.put_off:
                    self._take(entry, later(company))
            except UnreadableError as error:
                entry.refuse(str(error))
            if following and not entry.piece.is_whole and self._is_wrapped_half(entry, following[0]):
                following[0].wishes, following[0].remarks = [], []

    def _is_wrapped_half(self, entry: _Entry, following: _Entry) -> bool:
        """Whether the next line only named the foreign unit that a bare support or convoy is for."""
        phase = entry.context.phase
        helped = [
            o.supported if isinstance(o, Support) else o.army
            for o in entry.orders(phase)
            if isinstance(o, Support | Convoy)
        ]
        return any(u.province == o.slot and u.power != o.power for u in helped for o in following.orders(phase))

    def _sheet(self, entries: Sequence[_Entry]) -> OrderSheet:
        now, later = self.context.phase, dict[Phase, list[tuple[Setting, Alternatives]]]()
        orders: dict[object, Order] = {}
        for entry in entries:
            for phase, wanted in entry.wishes:
                if not wanted:
                    continue
                if phase is not now and phase != now:
                    later.setdefault(phase, []).append((entry.setting, Alternatives(tuple(wanted))))
                elif not entry.setting.path or self._applies_now(entry):
                    self._file(orders, entry, wanted)
        plans = [Plan(phase, self._steps(later[phase], 0)) for phase in sorted(later)] if later else ()
        return OrderSheet(tuple(orders.values()), tuple(plans))

    def _file(self, orders: dict[object, Order], entry: _Entry, wanted: list[Order]) -> None:
        variant, order = self.context.variant, wanted[0]
        if len(wanted) > 1:
            order = next(
                (each for each in wanted if choose.makes_sense(each, self.context.phase, entry.context)), order
            )
            entry.remarks.append(Note(entry.piece.text, f"Of your choices, I took {print_order(order, variant)}."))
        key = len(orders) if order.shares_slot else (order.power, order.slot)
        if (earlier := orders.get(key, order)) is not order and earlier.implies(order):
            return
        if earlier is not order and earlier != order and not order.implies(earlier):
            entry.remarks.append(Note(entry.piece.text, f"This replaces {print_order(earlier, variant)}, above."))
            self._replaced.append(earlier)
        orders[key] = order

    def _applies_now(self, entry: _Entry) -> bool:
        """A condition on the current phase's orders is settled at once, if the position alone can settle it."""
        context, calendar = self.context, self.context.variant.calendar
        tests = [(self._conditions[fork][: branch + 1], branch) for fork, branch in entry.setting.path]
        if context.phase.kind is PhaseKind.MOVES and not entry.setting.heading:
            later = replace(context, phase=calendar.after(context.phase)).next(PhaseKind.MOVES)
            entry.refuse(_BLIND.format(calendar.title(later)))
        elif any(condition and condition.looks_back for asked, _ in tests for condition in asked):
            entry.refuse("This is for the current phase, so it can't wait on a result. Please send it without the IF.")
        else:
            evidence = Evidence(context.variant, context.power or "", context.position)
            answers = [[c is None or c.holds(evidence) for c in asked] for asked, _ in tests]
            applies = all(answer[-1] and not any(answer[:-1]) for answer in answers)
            verdict = "applies, so it is taken" if applies else "doesn't apply, so it is left out"
            entry.remarks.append(Note(entry.piece.text, f"As things stand its condition {verdict}."))
            return applies
        return False

    def _steps(self, wishes: Sequence[tuple[Setting, Alternatives]], depth: int) -> tuple[Step, ...]:
        slots: list[Alternatives | Fork] = []
        under: dict[Fork, dict[int, list[tuple[Setting, Alternatives]]]] = {}
        for setting, wish in wishes:
            if len(setting.path) == depth:
                slots.append(wish)
                continue
            fork, branch = setting.path[depth]
            slots += [] if fork in under else [fork]
            under.setdefault(fork, {}).setdefault(branch, []).append((setting, wish))

        def choice(fork: Fork) -> Choice:
            asked = enumerate(self._conditions[fork][: max(under[fork]) + 1])
            return Choice(tuple(Branch(test, self._steps(under[fork].get(n, ()), depth + 1)) for n, test in asked))

        return tuple(slot if isinstance(slot, Alternatives) else choice(slot) for slot in slots)

    def _broken_forks(self, entries: Sequence[_Entry]) -> Iterator[Error]:
        used = {fork for entry in entries for fork, _ in entry.setting.path}
        for fork in self.outline.forks:
            head = fork.heads[0]
            if fork in used or head.value("ORDER"):
                yield from [Error(head.text, f"{fork.fault} None of its orders was taken.")] if fork.fault else []
            elif head.text.startswith("IF") or head.value("THEN"):
                yield Error(head.text, fork.fault or "No order follows this condition.")
            else:
                self.chat.append(head.text)
