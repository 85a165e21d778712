"""Accounting for the words of a letter that weren't obeyed: each ends as a question, as unused, or as a courtesy."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from mailgm.language.everyday import adopts_quotation
from mailgm.language.orders import vocabulary
from mailgm.language.orders.amendments import amendments
from mailgm.language.orders.clues import Sort, UnreadText, provinces_named
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.courtesies import foreign_orders
from mailgm.language.orders.fits import shape_of
from mailgm.language.orders.offers import MOST_OFFERS, OfferFinder
from mailgm.language.orders.outline import Scope
from mailgm.language.orders.plan_offers import plan_meant
from mailgm.language.orders.reading import Answer, Error, Question
from mailgm.language.orders.second_thoughts import disowns
from mailgm.language.orders.stretches import Stretch
from mailgm.language.orders.withdrawals import UNDOING, disowned, withdrawals
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.sheet import OrderSheet

_MOST_MATCHED = 16
"""Past this many passages a doubt is still raised, but nothing is offered for it."""
_LONGEST_MATCHED = 600
"""In characters."""
_MOST_NAMED = 40
_WRAPPED_WIDTH = 50
_NOT_TAKEN = "This wasn't taken as an order. If it is one, please send it on a line of its own."
_STILL_STAND = "This wasn't taken as an order, so these still stand. To change one, please send the unit's new order."
_OTHER_SCRIPT = "I can't read this alphabet. If these are orders, please send them in Latin letters."
_OTHER_LANGUAGE = "I don't know these names. If this is an order, please send it in English."
_NOT_REPEATED = "I don't repeat orders from an earlier turn. Please send each unit's order."
_AS_BEFORE = re.compile(
    r"\bsame (?:\w+ )?(?:again|as (?:\w+ )?(?:last|before|previous\w*))\b|\brepeat (?:\w+ ){0,2}(?:last|orders|moves)\b"
    r"|^(?:\w+ ){0,2}(?:as|like) (?:before|last (?:turn|time|season))\b"
)
_GOES_ON = frozenset({",", ".", ";", "and", "instead", "make", "kidding"})
"""After taking something back, these may lead to what is wanted in its place."""
_AGREEING = vocabulary.word_set("yes yep keep still same stands stays fine ok okay unchanged")
_THEREFORE = re.compile(r"[,;.] (?:so|therefore|hence)\b", re.IGNORECASE)


@dataclass
class Account:
    """Sorts out what a letter said besides its orders."""

    questions: list[Question] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)


class DoubtFinder:
    """Weighs the unread words of one letter, once its orders are on their `sheet`."""

    def __init__(self, context: OrderContext, sheet: OrderSheet, on_file: OrderSheet) -> None:
        self._context = context
        self._sheet = sheet
        self._on_file = on_file
        self._offer_finder = OfferFinder(context)
        self._matched = 0
        self._filed = set(sheet.orders)
        self._above: dict[Order, None] = {}
        """The filed orders that stand above the passage in hand, the latest last."""
        self._below: list[Order] = []
        """The filed orders that the passage in hand may introduce, if it is talk above all of them."""
        self._by_default: list[Order] = []
        """The holds of "all the rest hold", which unread words about a unit overrule wherever they stand."""
        self._is_next_to_orders = False
        """Only courtesies stand between the passage in hand and an order above it."""
        self._foreign: set[Stretch] = set()
        """The lines that look like orders in an unknown language."""
        self._quoted = ""
        """The letter's quoted lines, if it gives no orders of its own."""
        self._answered = ""
        """The one quoted line that the passage in hand stands under, in such a letter."""

    def account_for(self, stretches: Sequence[Stretch]) -> Account:
        """Ask about each passage that may bear on the orders, and list the rest as chat."""
        account = Account()
        self._foreign = foreign_orders(stretches)
        if not any(stretch.gives_orders for stretch in stretches):
            quoted = [stretch.text.lstrip("> ") for stretch in stretches if stretch.text.startswith(">")]
            self._quoted = ". ".join(quoted)[:_LONGEST_MATCHED]
        for stretch in stretches:
            if stretch.entry and stretch.statement.kind == "all_hold" and not stretch.is_framed:
                self._by_default += stretch.entry.orders(self._context.phase)
        opening_orders = self._opening_orders(stretches)
        answered = _lone_quotations(stretches) if self._quoted else {}
        for passage in _passages(stretches):
            first = passage[0]
            self._answered = answered.get(first.line - 1, "")
            if first.gives_orders:
                self._note_orders(first)
                self._is_next_to_orders = True
                continue
            chat = [stretch.text for stretch in passage if stretch.entry is None]
            if first.is_courtesy and not first.is_framed:
                account.chat += chat
                continue
            if first.is_framed:
                continue  # The frame's own question quotes it.
            is_opening_talk = len(chat) == len(passage) and not self._above
            self._below = opening_orders if is_opening_talk else []
            question = self._question(passage)
            self._is_next_to_orders = False
            if question:
                account.questions.append(question)
            else:
                account.chat += chat
                account.unused += chat
        return account

    def _opening_orders(self, stretches: Sequence[Stretch]) -> list[Order]:
        """List the filed orders in the letter's order, as many as a question may name."""
        entries = [stretch.entry for stretch in stretches if stretch.entry and not stretch.is_framed]
        orders = [order for entry in entries for order in entry.orders(self._context.phase) if order in self._filed]
        return list(dict.fromkeys(orders))[:_MOST_NAMED]

    def _note_orders(self, stretch: Stretch) -> None:
        assert stretch.entry is not None
        for order in stretch.entry.orders(self._context.phase):
            if order in self._filed and not stretch.is_framed:
                self._above[order] = None

    def _question(self, passage: Sequence[Stretch]) -> Question | None:
        """Ask about a passage, unless it raises no doubt or its errors have said all that there is to say."""
        typed = _text_of(passage)
        variant = self._context.variant
        scope = passage[0].scope
        is_for_now = not (scope.branches or scope.refusal) and scope.heading in (None, self._context.phase)
        text = heard = UnreadText(typed, variant)
        if is_for_now and self._matched < _MOST_MATCHED:
            heard = UnreadText(typed[:_LONGEST_MATCHED], variant, by_sound=True)
            self._matched += sum(clue.sort is not Sort.VERB for clue in heard.clues) > 1 or text.bears_on_orders
            answers = self._replies(text) or self._matches(text, heard) or self._adopted(text)
            answers += self._other_choices(text, answers)
        elif _is_under_lone_unread_if(scope) and self._matched < _MOST_MATCHED:
            answers = self._without_the_if(typed, scope)
        else:
            answers = self._answers(text, [])
        named = self._named_above(text) if is_for_now else []
        if answers:
            candidates = self._candidates(answers, [*named, *self._below])
            return Question(typed, candidates, _introduction(answers), tuple(answers))
        has_chat = any(stretch.entry is None for stretch in passage)
        chat = UnreadText(" ".join(stretch.text for stretch in passage if stretch.entry is None), variant)
        # In a whole sentence that fits no order, a word that only sounds like a province is an ordinary word.
        may_be_a_name = heard.bears_on_orders and not text.bears_on_orders and len(text.words) <= 3
        is_doubt = has_chat and (chat.bears_on_orders or chat.cancels or may_be_a_name)
        if is_doubt and is_for_now and not named:
            named = self._hinted_at(text) or self._below
        if named and (is_doubt or not passage[0].statement.text.startswith(self._symbols)):
            return Question(typed, tuple(named), _STILL_STAND)
        if self._asks_for_repeat(chat):
            return Question(typed, (), _NOT_REPEATED)
        if is_doubt:
            return Question(typed, (), _NOT_TAKEN)
        if chat.is_in_other_script and ("-" in chat.words or not self._sheet):
            return Question(typed, (), _OTHER_SCRIPT)
        if has_chat and not self._foreign.isdisjoint(passage):
            return Question(typed, (), _OTHER_LANGUAGE)
        return None

    def _matches(self, text: UnreadText, heard: UnreadText) -> list[Answer]:
        """List the answers that fit the text as new orders, and those that fit it as changes to earlier ones."""
        names_nothing = all(clue.sort is Sort.VERB for clue in heard.clues)
        if names_nothing and not text.corrects and self._has_all_adjustments:
            return self._answers(text, [])  # "I have two builds" only explains the two that are ordered.
        others = [*self._on_file.orders, *self._sheet.orders]
        offers = self._offer_finder.offers(heard, list(self._above), others)
        *reasons, conclusion = _THEREFORE.split(heard.text)
        if reasons:
            # The reasons often name other provinces and orders, which would crowd out what the writer decided.
            decided = UnreadText(conclusion, self._context.variant, by_sound=True)
            offers = [*self._offer_finder.offers(decided, list(self._above), others)[:2], *offers][:MOST_OFFERS]
        answers = self._answers(text, offers)
        answers = self._with_plan(answers, text)
        given = [shape_of(order, self._context.variant) for order in [*self._standing, *self._above]]
        if not given or (text.cancels and len(provinces_named(text.clues)) < 2):
            return answers
        if text.text.startswith(self._symbols) and not text.corrects:
            return answers  # An order in notation is for its own unit, however garbled the rest of it is.
        changes = []
        for amendment in amendments(heard if text.corrects else text, given, self._offer_finder.all_legal):
            new = [shape.order for shape in amendment.values()]
            changes.append(self._filing(new, instead_of={shape.origin for shape in amendment}))
        # Words that name a unit are more likely its order than a change to some other unit's.
        units = self._context.occupied()
        named = provinces_named(text.clues)
        if units.isdisjoint(named) and (text.corrects or len(named) != 1):
            ranked = [*changes, *answers]
        else:
            ranked = [*answers, *(changes if text.corrects or not answers else ())]
        return [answer for answer in dict.fromkeys(ranked) if answer][: max(MOST_OFFERS, len(answers))]

    def _other_choices(self, text: UnreadText, answers: Sequence[Answer]) -> list[Answer]:
        """List the rest of the few legal retreats or adjustments, if none is ordered and the text doesn't settle it."""
        if len(answers) == 1 or self._sheet or self._on_file.orders:
            return []
        if not (answers or text.bears_on_orders or "it" in text.words):
            return []
        offered = [order for answer in answers for order in answer.sheet.orders]
        return [Answer(OrderSheet((order,))) for order in self._offer_finder.remaining_choices(offered)]

    def _replies(self, text: UnreadText) -> list[Answer]:
        """Offer what the text makes of the order quoted above it: "hold instead", "make it Belgium", "keep this"."""
        variant = self._context.variant
        if not self._answered or text.cancels or not self._context.occupied().isdisjoint(provinces_named(text.clues)):
            return []
        best = self._offer_finder.offers(UnreadText(self._answered, variant), [], self._on_file.orders)[:1]
        if not best or len(best[0]) != 1:
            return []
        (quoted,) = best
        unit = variant.board.name(self._origin(quoted[0]))
        offers = self._offer_finder.offers(UnreadText(f"{unit} {text.text}", variant), [], self._on_file.orders)
        is_agreed = text.has(_AGREEING) and not (text.corrects or "?" in text.words)
        if is_agreed and quoted[0] not in self._on_file.orders:
            offers = [quoted, *offers]
        return [Answer(OrderSheet(orders)) for orders in dict.fromkeys(offers)]

    def _adopted(self, text: UnreadText) -> list[Answer]:
        """Offer the orders that the letter quotes, if the text may adopt them, as "Please use those" does."""
        if not self._quoted or text.cancels or not adopts_quotation(text.text):
            return []
        quoted = UnreadText(self._quoted, self._context.variant)
        self._quoted = ""
        best = self._offer_finder.offers(quoted, [], self._on_file.orders)[:1]
        return [Answer(OrderSheet(orders)) for orders in best]

    def _with_plan(self, answers: list[Answer], text: UnreadText) -> list[Answer]:
        """Put a plan in place of the answers, if the words are about a later phase. A move that they give stays."""
        plan = plan_meant(text, list(self._above), self._context)
        if plan is None:
            return answers
        shapes = [shape_of(order, self._context.variant) for order in plan.orders]
        planned = {shape.provinces[-1] for shape in shapes}
        ordered = {order.slot for order in self._filed}
        first = answers[0].sheet.orders if answers else ()
        orders = []
        for order in first:
            if order.slot not in ordered and planned.isdisjoint(shape_of(order, self._context.variant).provinces):
                orders.append(order)
        return [Answer(OrderSheet(tuple(orders), (plan,)))]

    def _without_the_if(self, typed: str, scope: Scope) -> list[Answer]:
        """Offer the orders under an IF that couldn't be read, to be given whatever happens."""
        self._matched += 1
        variant = self._context.variant
        block, _ = scope.branches[-1]
        text = UnreadText(typed[:_LONGEST_MATCHED], variant)
        answers = self._answers(text, self._offer_finder.offers(text, list(self._above), self._sheet.orders))
        return self._with_plan(answers, UnreadText(f"{block.heads[0].text}, {typed}"[:_LONGEST_MATCHED], variant))

    @cached_property
    def _standing(self) -> list[Order]:
        """List the orders on file that this letter leaves in place."""
        return [order for order in self._on_file.orders if order.slot not in self._sheet.slots]

    def _asks_for_repeat(self, chat: UnreadText) -> bool:
        """Say whether chat is like "same as last turn". Beside orders it must be short, and some unit be left out."""
        if not _AS_BEFORE.search(chat.plain):
            return False
        if not self._sheet:
            return True
        is_unit_left_out = len(self._sheet.orders) < len(self._context.own_units())
        return self._context.phase.kind is PhaseKind.MOVES and is_unit_left_out and len(chat.words) <= 8

    @cached_property
    def _has_all_adjustments(self) -> bool:
        """Say whether the letter orders all the builds or removals that are due."""
        context = self._context
        if context.phase.kind is not PhaseKind.ADJUSTMENTS or context.power is None or not self._sheet.orders:
            return False
        return not context.variant.resolver.duty(context.position, context.power, self._sheet.orders)

    @cached_property
    def _symbols(self) -> tuple[str, ...]:
        """List the ways in which an order in notation begins. If that is garbled, its error says enough."""
        return tuple(f"{symbol} " for symbol in self._context.variant.unit_types)

    def _named_above(self, text: UnreadText) -> list[Order]:
        """List the orders above whose province, kind of unit, support or convoy the text names."""
        provinces = provinces_named(text.clues)
        said = {clue.values[0] for clue in text.clues if clue.is_sure and clue.values and not clue.is_attached}
        named = []
        for order in dict.fromkeys([*self._by_default, *self._above][-_MOST_NAMED:]):
            shape = shape_of(order, self._context.variant)
            if not provinces.isdisjoint(shape.provinces) or shape.kind in said or (shape.helps and shape.verb in said):
                named.append(order)
        return named

    def _hinted_at(self, text: UnreadText) -> list[Order]:
        """List the orders above that a doubt with no province in it may be about: all, or the one beside it."""
        if provinces_named(text.clues):
            return []
        if text.has(vocabulary.THE_ORDERS) or (text.cancels and self._is_next_to_orders):
            return list(self._above)[-_MOST_NAMED:]
        return list(self._above)[-1:] if self._is_next_to_orders else []

    def _answers(self, text: UnreadText, offers: Sequence[tuple[Order, ...]]) -> list[Answer]:
        """List what the writer may have wanted: other orders, or fewer."""
        corrected = []
        if text.corrects and self._above and self._context.phase.kind is PhaseKind.MOVES:
            corrected = [self._origin(list(self._above)[-1])]
        filings = [self._filing(orders, corrected) for orders in offers]
        only_repeats = bool(filings) and filings[0] is None
        if text.cancels:
            # "Cancel A Par-Bur" fits A Par-Bur, and is no reason to offer it.
            if not text.has(_GOES_ON) and ". " not in text.text:
                filings = []
        elif only_repeats and not text.corrects and not text.has(UNDOING):
            return []
        answers = [answer for answer in dict.fromkeys(filings) if answer]
        if not answers and self._above and disowns(text, self._is_next_to_orders):
            return disowned(text, list(self._above))
        return answers + withdrawals(text, list(self._above), self._standing, answers, self._context.variant)

    def _filing(self, orders: Sequence[Order], instead_of: Collection[str] = ()) -> Answer | None:
        """Make the answer that files these orders, but for those that the letter gives or overrules further down."""
        open_to_change = {*self._above, *self._by_default}
        below = {order.slot for order in self._filed - open_to_change if not order.shares_slot}
        new = [order for order in orders if order not in self._filed and order.slot not in below]
        if not new:
            return None
        # A list of builds is replaced as a whole, so the answer repeats the ones that are to stay.
        slots = {order.slot for order in new if order.shares_slot}
        origins = {*instead_of, *map(self._origin, new)}
        staying = [order for order in self._sheet.orders if order.slot in slots and self._origin(order) not in origins]
        return Answer(OrderSheet((*staying, *self._rest_of_piles(new, instead_of), *new)))

    def _rest_of_piles(self, new: Sequence[Order], instead_of: Collection[str]) -> list[Order]:
        """List the letter's orders for the piles that get new ones, as far as each pile has units left for them."""
        kept: list[Order] = []
        piles = {order.slot: order for order in new if isinstance(order, UnitOrder) and order.alike > 1}
        for slot, model in piles.items():
            given = [order for order in self._sheet.orders if order.slot == slot]
            if self._origin(model) in instead_of:
                given = given[:-1]
            room = model.alike - sum(order.slot == slot for order in new)
            kept += given[: max(room, 0)]
        return kept

    def _candidates(self, answers: Sequence[Answer], named: Sequence[Order]) -> tuple[Order, ...]:
        """List the orders that the answers would file, those that they would undo, and the others that are named."""
        offered: list[Order] = []
        undone: list[Order] = []
        for answer in answers:
            offered += answer.sheet.all_orders
            undone += [order for order in [*self._above, *self._by_default] if order.slot in answer.sheet.slots]
            undone += answer.withdraws
            if answer.clears:
                undone += self._on_file.orders
        return tuple(dict.fromkeys([*offered, *undone, *named]))

    def _origin(self, order: Order) -> str:
        return shape_of(order, self._context.variant).origin


def _lone_quotations(stretches: Sequence[Stretch]) -> dict[int, str]:
    """Find, by their numbers, the quoted lines that stand alone, as when a writer answers each in turn."""
    quoted = {stretch.line: stretch.text for stretch in stretches if stretch.text.startswith(">")}
    return {line: text.lstrip("> ")[:_LONGEST_MATCHED] for line, text in quoted.items() if line - 1 not in quoted}


def _is_under_lone_unread_if(scope: Scope) -> bool:
    """Say whether the only thing over a passage is an IF that couldn't be read, and that has no ELSE."""
    if scope.heading or scope.refusal or len(scope.branches) != 1:
        return False
    block, _ = scope.branches[0]
    return bool(block.fault) and len(block.heads) == 1 and block.heads[0].text.lower().startswith(("if", "unless"))


def _introduction(answers: Sequence[Answer]) -> str:
    if len(answers) == 1:
        return "Did you mean this?"
    return "Did you mean one of these?"


def _passages(stretches: Sequence[Stretch]) -> Iterator[list[Stretch]]:
    """Group the unread stretches that follow each other on a line, or across a wrapped one. Any other stands alone."""
    passage: list[Stretch] = []
    for stretch in stretches:
        if passage and not (_is_unread(stretch) and _runs_into(passage[-1], stretch)):
            yield passage
            passage = []
        if _is_unread(stretch):
            passage.append(stretch)
        elif stretch.gives_orders or stretch.entry is None:
            yield [stretch]
    if passage:
        yield passage


def _is_unread(stretch: Stretch) -> bool:
    if stretch.entry is None:
        return not (stretch.is_courtesy or stretch.is_framed)
    return not stretch.gives_orders and any(isinstance(remark, Error) for remark in stretch.entry.remarks)


def _runs_into(stretch: Stretch, following: Stretch) -> bool:
    if following.line == stretch.line:
        return True
    is_wrapped = stretch.statement.end > _WRAPPED_WIDTH and stretch.text[-1].isalnum()
    return is_wrapped and following.line == stretch.line + 1


def _text_of(passage: Sequence[Stretch]) -> str:
    """Put a passage's stretches together again, as they were typed."""
    text = passage[0].text
    for previous, stretch in pairwise(passage):
        left, right = previous.statement, stretch.statement
        marks = right.line[left.end : right.start] if left.line == right.line else ""
        text += (marks.replace("\n", " ") or " ") + stretch.text
    return text
