"""Finding the orders that read well, but that the words above or below them put in doubt.

"Last turn I ordered:" is such a frame, and so is "Only if England agrees". The orders in a frame are offered together.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from mailgm.language.orders import vocabulary
from mailgm.language.orders.clues import Sort, UnreadText
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.courtesies import heads_a_front, introduces_plainly, names_other_power
from mailgm.language.orders.mending import Line
from mailgm.language.orders.second_thoughts import LONG_AGO
from mailgm.language.orders.stretches import Stretch
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order, UnitOrder

_SENTENCES = re.compile(r"(?<=[.!?])\s+")
_CLAUSES = re.compile(r"[,;]\s+|\s[-–—]\s|\s(?:and|but|so)\s")
_NOT_ORDERS = re.compile(vocabulary.NOT_ORDERS)
_CONDITION = re.compile(vocabulary.CONDITIONS)
_REQUEST = re.compile(r"^(?:please )?(?:can|could|would|will) you (?:please )?(?:enter|file|use|accept|take|put)\b")
_REPLACING = re.compile(
    r"\b(?:(?:these|they|which|orders|to) (?:replace|supersede)|replacing|superseding) (?:my|all|any|the)"
    r"|\b(?:replace|supersede|override)s (?:\w+ ){0,3}(?:previous|earlier|prior|before|last|others?)\b"
)
_POLITENESS = re.compile(
    r"\b(?:i would|i['’]d) like to\b|, sorry [^:,]*|(?:\(|, )(?:i |they )?(?:may|might|could) change[^):]*\)?"
    r"|,? (?:just )?in case I [^:,]*"
    r"|\bnothing (?:very |too |terribly )?(?:original|clever|exciting|special|surprising)\b"
    r"|\b(?:let['’]s (?:go|do|try)|i['’]ll try|i['’]m doing)\b",
    re.IGNORECASE,
)
"""These words leave an introduction as plain as it would be without them."""
_ASKING = re.compile(r"^(?:(?:should|shall|can|could|may) i|is th\w+|are these|would th\w+|what if|how about)\b")
_BARE_IF = re.compile(r"if (?!you\b)(?:(?!then|please|let|i\b)[\w'’]+ ?){2,6}\W*", re.IGNORECASE)
"""A condition with nothing of its own to govern, such as "If Austria agrees"."""
_ASKS_FOR_OPINION = re.compile(r"\b(?:tell me|let me know|see) what you think\b")
_ASKS_TO_CHOOSE = re.compile(r"which (?:\w+ ){1,4}(?:better|best|prefer|choose|pick)$")
_SUGGESTING = vocabulary.word_set(
    "suppose imagine consider probably maybe perhaps something asked says wants suggests suggested proposes proposed"
)
_PAST = frozenset({"sent", "were", "last", "previous", "other"})
_UNFINISHED = vocabulary.word_set("for gone done tried moved picked chosen")
"""A clause that supposes or reports something doesn't end on one of these."""
_FORMERLY = vocabulary.word_set("last ago back previously earlier originally before yesterday")
_REVISING = vocabulary.HESITATIONS | vocabulary.word_set("sorry hang edit update revised changed again final")
_DENIALS = frozenset({"never", "nothing", "nobody"})
_POINTS_DOWN = frozenset({"these", "following", "below", "follows"})
_POINTS_UP = re.compile(r"\b(?:that|this|these|those|above|they|it)\b")
_ABOUT_ORDERS = re.compile(r"\b(?:legal|allowed|valid|work|works|happens?|succeed|possible|think|sensible|wise)\b")
_DISOWNING = re.compile(
    r"\b(?:that|those|these|above|they) (?:\w+ )?(?:(?:was|were) (?:\w+ ){0,2}(?:last|old|previous|what|example|idea)"
    r"|(?:is|are) what (?!i want))|^(?:which )?(?:is|was|were|are|would be) "
)
_DESCRIBING = re.compile(r"\W*\^|(?:\w+, )?(?:that|this|these|those)(?:['’]s| is| are)? (?:just |only )?what\b", re.I)
"""A line that opens so says what the orders above it are."""
_NOT_MEANT = vocabulary.HEDGES - {"you", "your"}
_ASIDE = re.compile(r"(?:an? |my |one )?(?:comment|remark|note|aside|news|p\.?s\.?)s?:", re.IGNORECASE)
"""A heading for prose. If a sentence follows, the heading is that sentence's, and doesn't reach the orders below."""
_STATEMENT = re.compile(r"^(?:\w+ ){1,2}(?:is|was|are|were) ")
_SUBJECT_AND_VERB = re.compile(
    r"(\w+?)(?:ll)? (?:(?:will|would|may|might|is|probably|going to|to) )*"
    r"(?:had|has|have|tr(?:y|ies|ied)|does|do|plays?|orders?|moves?|moved|sends?|sent|gave|goes|go|opens?|opened|plans)"
    r"(?: for)?$"
)
_NUMBERING = re.compile(r"\(?\d[):]")
_FOR_ANOTHER_TIME = re.compile(
    r"\b(?:that|those|above) (?:\w+ )?(?:is|are|was|were) (?:for|from) (?:next|last|another)\b"
)
_FOR_ANOTHER_GAME = re.compile(r"\b(?:for|from|to|in) (?:\w+ )?(?:other|another|different) (?:game|judge|zine|board)\b")
_SOURCE = re.compile(
    r"^(?:\w+ )?(?:from|out of) (?:the|an?|his|her|their|page|issue)\b|^(?:according to|copied|quoted|seen)\b"
    r"|\b(?:rule ?book|textbook|example)$"
)
"""A heading that says where the orders under it were found."""
_LONGEST_FRAME = 400
"""In characters. Only the end of a longer line is weighed."""


@dataclass
class Frame:
    """Holds some orders, and the chat that puts them in doubt."""

    chat: Stretch
    orders: list[Stretch] = field(default_factory=list)


def find_frames(stretches: Sequence[Stretch], lines: Sequence[Line], context: OrderContext) -> list[Frame]:
    """Find each frame, and mark its stretches. Orders under an IF are left to their condition."""
    frames = _frames_from_above(stretches, lines, context)
    frames += _frames_from_below(stretches, context)
    frames += _frames_out_of_place(stretches, lines, context)
    return sorted(frames, key=lambda frame: frame.chat.line)


def _frames_from_above(stretches: Sequence[Stretch], lines: Sequence[Line], context: OrderContext) -> list[Frame]:
    frames: list[Frame] = []
    frame = None
    divided = None  # This is a frame whose orders stand under headings such as "Armies:" and "Fleets:".
    is_double_spaced = not any(line and following for line, following in pairwise(lines[1:]))
    previous_line = -1
    for stretch, following in pairwise([*stretches, None]):
        assert stretch is not None
        between = lines[previous_line + 1 : stretch.line]
        if frame and _ends_before(frame, stretch, between, is_double_spaced):
            frame = None
        opens_line = stretch.line != previous_line
        previous_line = stretch.line
        if stretch.gives_orders:
            if frame and not stretch.scope.branches:
                if not frame.orders:
                    frames.append(frame)
                frame.orders.append(stretch)
                stretch.is_framed = frame.chat.is_framed = True
            continue
        ends_line = following is None or following.line != stretch.line
        is_aside = not opens_line and stretch.text.endswith(")")
        if stretch.entry or is_aside or stretch.text.startswith(">"):
            continue
        text = stretch.text[-_LONGEST_FRAME:]
        if _is_division(stretch, context):
            frame = divided = frame if frame and not frame.orders else divided
            continue
        divided = None
        if not (ends_line or text.endswith(":")):
            if _supposes_what_follows(text, context):
                frame = Frame(stretch)
            continue
        if _casts_doubt_below(text, stretch.is_courtesy, context):
            frame = Frame(stretch)
        elif frame and (text.endswith(":") or (opens_line and frame.orders) or _ends_aside(frame, text)):
            frame = None
    return frames


def _ends_before(frame: Frame, stretch: Stretch, between: Sequence[Line], is_double_spaced: bool) -> bool:
    """Say whether a frame stops short of this stretch. `between` are the lines since the stretch before it."""
    if stretch.text.startswith(">") and frame.chat.text.endswith("wrote:"):
        return True  # It has introduced this quotation, and nothing below that.
    has_heading = any(between)
    has_gap = bool(between) and not is_double_spaced
    return bool(frame.orders) and (has_heading or has_gap)


def _is_division(chat: Stretch, context: OrderContext) -> bool:
    """Say whether chat heads one part of a set, as "In the north:" and "2)" do, and says nothing of what the set is."""
    if _NUMBERING.fullmatch(chat.text):
        return True
    if not chat.text.endswith(":"):
        return False
    words = set(UnreadText(chat.text[-_LONGEST_FRAME:], context.variant).plain.split()) - {"the", "in", "on", "at"}
    return bool(words) and words <= vocabulary.DIVISIONS | {"first", "second", "third"}


def _ends_aside(frame: Frame, line: str) -> bool:
    """Say whether the line is a whole sentence under a heading such as "Comment:"."""
    return bool(_ASIDE.fullmatch(frame.chat.text)) and line.endswith((".", "!")) and not line.endswith("..")


def _casts_doubt_below(line: str, is_courtesy: bool, context: OrderContext) -> bool:
    """Say whether chat introduces the orders below it, and in words that aren't known to be harmless."""
    variant = context.variant
    whole = UnreadText(line, variant)
    if whole.words[:1] in (["dear"], ["hi"], ["hello"], ["hey"]) and len(whole.words) <= 4:
        return names_other_power(whole, context)
    if is_courtesy and line.endswith(":"):
        return False
    typed = _SENTENCES.split(line)[-1]
    sentence = UnreadText(typed, variant)
    clause = UnreadText(_CLAUSES.split(_POLITENESS.sub("", typed))[-1], variant)
    names_province = any(clue.sort is Sort.PLACE for clue in whole.clues)
    if names_province and typed.endswith((".", "!")):
        return False  # It is about the order inside it.
    if _NOT_ORDERS.search(sentence.plain):
        return True
    if not sentence.plain or _REQUEST.match(sentence.plain) or _REPLACING.search(sentence.plain):
        return False
    if introduces_plainly(clause, context) and not _is_wary(typed, context):
        return False
    if typed.endswith(":"):
        return True
    if clause.cancels and whole.has(_POINTS_DOWN) and not (whole.points_to_earlier_letters or whole.has(_PAST)):
        return True  # As in "These are only to show you. Don't use them."
    return _supposes_what_follows(line, context) or _leads_on(typed, sentence, clause, context)


def _supposes_what_follows(line: str, context: OrderContext) -> bool:
    """Say whether any sentence of some chat presents what follows as a question, a guess or someone else's idea."""
    for typed in _SENTENCES.split(line):
        sentence = UnreadText(typed, context.variant)
        if _NOT_ORDERS.search(sentence.plain) or _ASKS_FOR_OPINION.search(sentence.plain):
            return True
        if _FOR_ANOTHER_GAME.search(sentence.plain) and sentence.has(_POINTS_DOWN):
            return True
        points_down = "following" in sentence.words or sentence.plain.endswith(" this")
        long_ago = LONG_AGO.search(sentence.plain)
        if points_down and (long_ago or sentence.has(_SUGGESTING)):
            return True
        if long_ago and long_ago[0] == sentence.plain:
            return True
    return False


def _leads_on(typed: str, sentence: UnreadText, clause: UnreadText, context: OrderContext) -> bool:
    """Say whether a sentence with no colon is still about the orders below it. `clause` is its last."""
    points_down = sentence.has(_POINTS_DOWN)
    if _ASKING.match(sentence.plain) and not typed.endswith(("?", ".")):
        return True
    if typed.endswith("?"):
        asks_opinion = _ABOUT_ORDERS.search(sentence.plain) and _POINTS_UP.search(sentence.plain)
        return points_down or bool(asks_opinion) or sentence.words[-2:-1] in (["about"], ["this"])
    is_tentative = clause.has(vocabulary.TENTATIVE) or clause.cancels or names_other_power(clause, context)
    if typed.endswith((".", "!", ",")) and not typed.endswith(".."):
        return clause.has(_POINTS_DOWN) and (is_tentative or clause.has(_PAST))
    final = clause.plain.rpartition(" ")[2]
    is_reported_question = (
        clause.has(frozenset({"sure", "know", "see", "idea", "wonder", "knows"})) and "what" in clause.words
    )
    if (final in vocabulary.DANGLING and not is_reported_question) or (points_down and is_tentative):
        return True
    if _ends_in_report(sentence, context) or (final in _UNFINISHED and clause.has(vocabulary.SUPPOSING)):
        return True
    if _is_whole_remark(sentence):
        return False
    if len(sentence.words) <= 6 and (_SOURCE.search(sentence.plain) or _FOR_ANOTHER_GAME.search(sentence.plain)):
        return True
    is_heading = len(sentence.words) <= 4 and not (sentence.cancels and sentence.has(vocabulary.EARLIER))
    return is_heading and (is_tentative or sentence.has(frozenset({"last", "previous", "previously", "maybe"})))


def _ends_in_report(sentence: UnreadText, context: OrderContext) -> bool:
    """Say whether a guess or a memory stops at someone's verb, as "My guess is that Germany tries" does."""
    ending = _SUBJECT_AND_VERB.search(sentence.plain)
    if ending is None:
        return False
    subject = ending[1]
    if subject in ("i", "we"):
        return sentence.has(_FORMERLY)
    is_player = subject in ("he", "she", "they") or context.variant.find_power(subject) is not None
    return is_player and sentence.has(vocabulary.SUPPOSING)


def _is_whole_remark(sentence: UnreadText) -> bool:
    """Say whether a short line is no heading, but says all that it has to: "Our pact is void", "Never trust Italy"."""
    if sentence.has(vocabulary.THE_ORDERS | vocabulary.TENTATIVE):
        return False
    if sentence.cancels:
        return bool(_STATEMENT.match(sentence.plain))
    return sentence.has(_DENIALS)


def _is_wary(sentence: str, context: OrderContext) -> bool:
    """Say whether the rest of a sentence takes away from a plain introduction at its end."""
    text = UnreadText(_POLITENESS.sub("", sentence), context.variant)
    if heads_a_front(text, context):
        return False
    return text.has(vocabulary.TENTATIVE) or "if" in text.words


def _frames_out_of_place(stretches: Sequence[Stretch], lines: Sequence[Line], context: OrderContext) -> list[Frame]:
    """Find the later runs of orders that don't belong with those above, whatever the words between them say.

    Such a run orders a unit a second time, as a signature's motto or last season's moves would, or orders none of the
    sender's units, or stands under a heading of its own that we don't know.
    """
    if context.phase.kind is not PhaseKind.MOVES or context.power is None:
        return []
    frames = []
    ordered: dict[str, Order] = {}
    for talk, run in _runs_of_orders(stretches):
        orders = _orders_of_units(run, context)
        if ordered and orders and talk and not (_corrects(talk, run[0], context) or _announces(talk, context)):
            orders_again = _contradict(orders, ordered)
            if orders_again or _are_foreign(orders, context) or _is_strange_heading(talk[-1], lines, context):
                frames.append(_framed(talk[-1], run))
                continue
        ordered |= _by_slot(orders)
    return [*frames, *_frame_of_opening(stretches, lines, context)]


def _frame_of_opening(stretches: Sequence[Stretch], lines: Sequence[Line], context: OrderContext) -> list[Frame]:
    """Hold back the first paragraph of orders, if what it orders shows that the chat above it was a frame.

    It orders none of the sender's units, or a later paragraph orders one of them again with no word of a correction.
    If nothing but a gap parts the two, both stand under that chat, and both are held back.
    """
    start = next((index for index, stretch in enumerate(stretches) if stretch.gives_orders), 0)
    if start == 0 or stretches[start].is_framed or stretches[start - 1].entry:
        return []
    chat, first = stretches[start - 1 : start + 1]
    paragraphs = _paragraphs_from(start, stretches, lines)
    end = start + len(paragraphs[0])
    sets = [[each for each in run if not (each.is_framed or each.scope.branches)] for run in paragraphs]
    if not chat.is_courtesy and _are_rivals(sets, context):
        return [_framed(chat, each) for each in sets if each]
    paragraph = sets[0]
    orders = _orders_of_units(paragraph, context)
    if not orders or not _may_head_an_idea(chat, first, context):
        return []
    if _are_foreign(orders, context):
        return [_framed(chat, paragraph)]
    ordered = _by_slot(orders)
    talk = []
    for stretch in stretches[end:]:
        if stretch.entry is None:
            talk.append(stretch)
        later = _orders_of_units([stretch], context)
        if _contradict(later, ordered) and not _corrects(talk, stretch, context):
            return [_framed(chat, paragraph)]
    return []


def _paragraphs_from(start: int, stretches: Sequence[Stretch], lines: Sequence[Line]) -> list[list[Stretch]]:
    """List the paragraphs of orders from this one on, as far as the next heading or talk."""
    paragraphs = [[stretches[start]]]
    for previous, stretch in pairwise(stretches[start:]):
        if not stretch.gives_orders:
            break
        if stretch.line > previous.line + 1:
            has_heading = any(lines[previous.line + 1 : stretch.line]) or not lines[stretch.line][0].is_order
            if has_heading:
                break
            paragraphs.append([])
        paragraphs[-1].append(stretch)
    return paragraphs


def _are_rivals(sets: Sequence[Sequence[Stretch]], context: OrderContext) -> bool:
    """Say whether one set gives a unit another order than a set above it does, with no word of a correction."""
    ordered: dict[str, Order] = {}
    for run in sets:
        orders = _orders_of_units(run, context)
        if _contradict(orders, ordered):
            return not any(_corrects([], stretch, context) for stretch in run)
        ordered |= _by_slot(orders)
    return False


def _by_slot(orders: Sequence[UnitOrder]) -> dict[str, Order]:
    """Index the orders that each have a unit to themselves."""
    return {order.slot: order for order in orders if not order.shares_slot}


def _contradict(orders: Sequence[UnitOrder], ordered: dict[str, Order]) -> bool:
    """Say whether any of these gives a unit another order than the one that it has."""
    return any(ordered.get(order.slot, order) != order for order in orders)


def _orders_of_units(run: Sequence[Stretch], context: OrderContext) -> list[UnitOrder]:
    orders = [order for stretch in run if stretch.entry for order in stretch.entry.orders(context.phase)]
    return [order for order in orders if isinstance(order, UnitOrder)]


def _are_foreign(orders: Sequence[UnitOrder], context: OrderContext) -> bool:
    """Say whether the sender has no unit in any of the provinces that these orders are for."""
    return context.occupied().isdisjoint(order.unit.province for order in orders)


def _may_head_an_idea(chat: Stretch, order: Stretch, context: OrderContext) -> bool:
    """Say whether chat runs straight into the order under it, and doesn't announce it as one of the sender's."""
    if chat.is_courtesy:
        return _is_division(chat, context)
    if chat.text.endswith("?"):
        return True
    return order.line - chat.line <= 1 and not chat.text.endswith((".", "!"))


def _runs_of_orders(stretches: Sequence[Stretch]) -> Iterator[tuple[list[Stretch], list[Stretch]]]:
    """Yield each run of orders that nothing holds back so far, after the chat that parts it from the run before."""
    talk: list[Stretch] = []
    for is_order, group in groupby(stretches, key=lambda stretch: stretch.gives_orders):
        if is_order:
            yield talk, [each for each in group if not (each.is_framed or each.scope.branches)]
        else:
            talk = [each for each in group if each.entry is None and not each.text.startswith(">")]


def _corrects(talk: Sequence[Stretch], order: Stretch, context: OrderContext) -> bool:
    """Say whether chat, or the wording of the order after it, shows that this takes the place of an earlier one."""
    text = UnreadText(" ".join(chat.text for chat in talk)[-_LONGEST_FRAME:], context.variant)
    return text.corrects or text.has(_REVISING) or UnreadText(order.text, context.variant).corrects


def _announces(talk: Sequence[Stretch], context: OrderContext) -> bool:
    """Say whether chat only announces the orders after it, as "My orders:" does."""
    words = UnreadText(" ".join(chat.text for chat in talk)[-_LONGEST_FRAME:], context.variant).plain.split()
    return bool(words) and vocabulary.INTRODUCING.issuperset(words) and not _is_division(talk[-1], context)


def _is_strange_heading(chat: Stretch, lines: Sequence[Line], context: OrderContext) -> bool:
    """Say whether chat is a word or two on a line of its own that opens a paragraph, as "Undecided" may."""
    opens_paragraph = not lines[chat.line - 1] and len(lines[chat.line]) == 1
    is_double_spaced = not any(lines[chat.line + 1 : chat.line + 2])
    if not opens_paragraph or is_double_spaced or not chat.text.replace(" ", "").isalpha():
        return False
    text = UnreadText(chat.text, context.variant)
    return len(text.words) <= 2 and not (text.bears_on_orders or heads_a_front(text, context))


def _framed(chat: Stretch, orders: list[Stretch]) -> Frame:
    for stretch in (chat, *orders):
        stretch.is_framed = True
    return Frame(chat, orders)


def _frames_from_below(stretches: Sequence[Stretch], context: OrderContext) -> list[Frame]:
    frames = []
    run: list[Stretch] = []
    for stretch in stretches:
        if stretch.gives_orders and not (stretch.is_framed or stretch.scope.branches):
            run.append(stretch)
            continue
        is_own_line = bool(run) and run[-1].line != stretch.line
        if stretch.entry:
            continue
        is_about_orders_below = stretch.is_framed and "all" not in stretch.text.split()
        may_cast_doubt = bool(run) and not (stretch.is_courtesy or is_about_orders_below)
        if may_cast_doubt and _casts_doubt_above(stretch.text[:_LONGEST_FRAME], context):
            if re.search(r"\blast (?:one|order|line|move)\b", stretch.text):
                run = run[-1:]
            elif not is_own_line:
                run = [each for each in run if each.line == stretch.line]
            frames.append(_framed(stretch, run))
        if is_own_line:
            run = []
    return frames


def _casts_doubt_above(line: str, context: OrderContext) -> bool:
    """Say whether chat takes back, questions or sets a condition on the orders above it, as a whole."""
    whole = UnreadText(line, context.variant)
    typed = _SENTENCES.split(line)[0]
    first = UnreadText(typed, context.variant)
    if _CONDITION.search(first.plain) and not re.match(r"only (?!if|when|in case|do|use|apply|once)", first.plain):
        return True
    if _FOR_ANOTHER_TIME.search(first.plain):
        return True
    if _DESCRIBING.match(typed) and (first.has(_NOT_MEANT) or names_other_power(first, context)):
        return True
    if whole.bears_on_orders or typed.endswith(":"):
        return False
    if _BARE_IF.fullmatch(line) or (whole.corrects and whole.plain.endswith((" no", " not", " dont"))):
        return True
    if _ASKS_TO_CHOOSE.match(first.plain):
        return True
    if typed.endswith("?"):
        return bool(_POINTS_UP.search(first.plain) and _ABOUT_ORDERS.search(first.plain))
    points_up = bool(_POINTS_UP.search(whole.plain))
    if whole.cancels and not whole.points_to_earlier_letters:
        return points_up or len(whole.words) <= 5
    return bool(_DISOWNING.search(first.plain) or (points_up and _NOT_ORDERS.search(first.plain.replace("press", ""))))
