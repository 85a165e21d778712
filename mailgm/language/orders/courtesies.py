"""Recognising the chat that needs no remark: greetings, plain introductions, sign-offs, signatures and quotations."""

import re
from collections.abc import Sequence
from itertools import groupby

from mailgm.language.orders import vocabulary
from mailgm.language.orders.clues import Sort, UnreadText
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.second_thoughts import DISOWNING
from mailgm.language.orders.stretches import Stretch

_PARTS = re.compile(r"(?<=[.!?:])\s+")
_NEWS = re.compile(rf"\b(?:{'|'.join(sorted(vocabulary.NEWS))}|more time)\b|[$£€]\d", re.IGNORECASE)
"""This is looked for as it was typed, since "ill" is also what is left of "I'll"."""
_ABOUT_THE_WRITER = re.compile(r"(?:im|i am) (?:\w+ )?(?:here|home)$")
_FOOTER = re.compile(vocabulary.FOOTERS)
_ANNOUNCING = re.compile(
    r"\b(?:(?:my|our) (?:\w+ )?(?:orders?|moves|builds?|retreats?)|orders|prelims?|moves below)\b"
    r"|^(?:\w+ )?here (?:are|is|they|goes)\b"
)
_HEDGES = (vocabulary.HEDGES | vocabulary.TENTATIVE) - {"they", "you", "your", "next", "thought"}
_HEDGING_MARKS = frozenset({"?", "~"})
_AGAINST = re.compile(r"(?:against|vs|versus) (\w+)")
_SET_PHRASES = re.compile(r"\bof plan\b|\b(?:his|her) (?:\w+ )?(?:majesty|highness|excellency)")
"""These have a hedge among their words, and aren't one."""
_GOING = frozenset({"go", "goes", "going", "to", "in", "north", "south", "east", "west", "down", "a", "one", "it"})
_COLUMNS = vocabulary.word_set("unit type location province order action from to target destination via notes")
_DASH_BETWEEN_NAMES = re.compile(r"\b[^\W\da-z]\w+ (?:[-–—→]|->) [^\W\da-z]\w+")
_NAMES_OF_PLANS = vocabulary.OPENINGS | {"plan"}
_OPEN_A_SENTENCE = vocabulary.word_set("ps pps please i im ive")
_SMALL_WORDS = frozenset({"of", "the", "de", "van", "von", "and", "at", "for", "link"})
_IN_TITLES = re.compile(r"\b(?:[A-Z]\w{3,} (?:Support|SUPPORT)|(?:Building|BUILDING) [0-9]\w*)\b")
"""Where a signature has an order's verb as a noun, as in "Technical Support" and "Building 5"."""
_LONGEST_COURTESY = 200
_LONGEST_DISCLAIMER = 2000
_LONGEST_FLOURISH = 6
"""In unknown words."""
_LONGEST_SIGNATURE = 8
"""In lines."""


def mark_courtesies(stretches: Sequence[Stretch], context: OrderContext) -> None:
    """Mark each stretch of chat that is only a courtesy."""
    order_lines = [stretch.line for stretch in stretches if stretch.entry]
    last_order = max(order_lines, default=-1)
    signature_end = -1
    disclaimers = _disclaimer_lines(stretches, context)
    foreign = foreign_orders(stretches)
    for stretch in stretches:
        if stretch.entry or stretch in foreign:
            continue
        if stretch.line in disclaimers:
            stretch.is_courtesy = True
            continue
        if stretch.text.startswith(">") or not any(char.isalnum() for char in stretch.text):
            stretch.is_courtesy = True
            if stretch.text == "--":
                signature_end = stretch.line + _LONGEST_SIGNATURE
            continue
        if len(stretch.text) > _LONGEST_COURTESY:
            continue
        text = UnreadText(stretch.text, context.variant)
        if _FOOTER.search(text.plain) and not _names_unit(text):
            stretch.is_courtesy = True
            continue
        if text.cancels or DISOWNING.search(text.plain) or _is_news(text):
            continue
        # A letter of one word is more likely a misspelt province than a signature.
        is_alone = len(stretches) == 1
        parts = [UnreadText(part, context.variant, by_sound=is_alone) for part in _PARTS.split(stretch.text)]
        is_before_orders = stretch.line <= last_order
        is_introduction = all(_greets(part) or introduces_plainly(part, context) for part in parts)
        is_sign_off = all(_greets(part) or _is_name(part) for part in parts)
        if is_sign_off or (is_introduction and is_before_orders):
            stretch.is_courtesy = True
        elif not is_before_orders and stretch.line <= signature_end:
            stretch.is_courtesy = _is_signature(text, context)
        if stretch.is_courtesy and not is_before_orders and not text.has(vocabulary.GREETINGS):
            signature_end = stretch.line + _LONGEST_SIGNATURE


def foreign_orders(stretches: Sequence[Stretch]) -> set[Stretch]:
    """Find the lines that may be orders in a language that we don't know: several, each with a dash between names."""
    if any(stretch.gives_orders for stretch in stretches):
        return set()
    dashed = {stretch for stretch in stretches if _DASH_BETWEEN_NAMES.search(stretch.text[:_LONGEST_COURTESY])}
    dashed = {stretch for stretch in dashed if not stretch.text.startswith(">")}
    return dashed if len(dashed) > 1 else set()


def _is_news(text: UnreadText) -> bool:
    """Say whether a line tells a person something, though its words are also those of a signature or of a lead-in."""
    if text.text.endswith(":"):
        return False
    return bool(_NEWS.search(text.text) or _ABOUT_THE_WRITER.search(text.plain))


def _disclaimer_lines(stretches: Sequence[Stretch], context: OrderContext) -> set[int]:
    """Find the paragraphs of legal small print. Their "please delete all copies" takes no order back."""
    lines = set()
    for number, on_line in groupby(stretches, key=lambda stretch: stretch.line):
        paragraph = " ".join(stretch.text for stretch in on_line)
        if "intended recipient" not in paragraph or len(paragraph) > _LONGEST_DISCLAIMER:
            continue
        if not UnreadText(paragraph, context.variant).bears_on_orders:
            lines.add(number)
    return lines


def introduces_plainly(text: UnreadText, context: OrderContext) -> bool:
    """Say whether it does no more than announce the sender's orders, as "Here are France's moves for Spring" does."""
    heads_a_table = len(text.plain.split()) > 1 and _COLUMNS.issuperset(text.plain.split())
    if heads_a_table or heads_a_front(text, context):
        return True
    if names_other_power(text, context) or any(clue.sort is Sort.PLACE for clue in text.clues):
        return False
    if "you" in text.words and "what" in text.words:
        return False
    is_hedged = not _HEDGES.isdisjoint(_SET_PHRASES.sub("", text.plain).split()) or text.has(_HEDGING_MARKS)
    if is_hedged:
        return False
    unknown = [word for word in text.words if len(word) > 1 and word.isalpha() and word not in vocabulary.INTRODUCING]
    unknown = [word for word in unknown if word not in _NAMES_OF_PLANS and not context.variant.find_power(word)]
    is_in_character = text.has(vocabulary.PROCLAIMING) or not vocabulary.RULERS.keys().isdisjoint(text.words)
    if (is_in_character or text.has(vocabulary.FINALITY)) and not text.cancels and not text.bears_on_orders:
        return len(unknown) <= _LONGEST_FLOURISH and (text.text.endswith(":") or len(unknown) <= 1)
    opens_with_power = bool(text.words) and len(text.words[0]) > 3 and context.variant.find_power(text.words[0])
    is_label = opens_with_power and text.text.endswith(":")
    if (is_label or _ANNOUNCING.search(text.plain)) and not text.cancels:
        return len(unknown) <= 3
    # With no word of orders, "the fleet goes north" is made of the same words as "Northern fleets:".
    is_heading = text.text.endswith(":") or not (text.bears_on_orders and text.has(_GOING))
    return not unknown and is_heading


def heads_a_front(text: UnreadText, context: OrderContext) -> bool:
    """Say whether it only names the enemy whom the orders below are for, as "Against Russia" does."""
    front = _AGAINST.fullmatch(text.plain)
    return front is not None and context.is_foreign(context.variant.find_power(front[1]))


def names_other_power(text: UnreadText, context: OrderContext) -> bool:
    """Say whether it names a power other than the sender's, or the ruler of one."""
    find_power = context.variant.find_power
    for word in text.words:
        ruled = [find_power(name) for name in vocabulary.RULERS.get(word, ())]
        if ruled and all(map(context.is_foreign, ruled)):
            return True
    powers = {find_power(word) for word in text.words if len(word) > 3}
    return any(context.is_foreign(power) for power in powers)


def _names_unit(text: UnreadText) -> bool:
    """Say whether it has more than a lone province, as a footer has that was run together with an order."""
    return any(clue.is_attached for clue in text.clues) or sum(clue.is_sure for clue in text.clues) > 1


def _greets(text: UnreadText) -> bool:
    """Say whether it is a greeting or a sign-off, with at most a few words such as a name."""
    words = text.plain.split()
    courteous = vocabulary.GREETINGS | vocabulary.SIGN_OFFS
    if courteous.isdisjoint(words[:3]) or "?" in text.words:
        return False
    for clue in text.clues:
        if clue.is_sure and not (clue.sort is Sort.PLACE and clue.after == "from"):
            return False
    others = [word for word in words if word not in courteous and word not in vocabulary.INTRODUCING]
    return len(others) <= 2 and len(words) <= 6


def _is_name(text: UnreadText) -> bool:
    """Say whether it may be the writer's name or title, and can't be about orders."""
    words = re.findall(r"[^\W\d_]+", text.text)
    if text.bears_on_orders or text.corrects or text.has(vocabulary.HEDGES) or text.text.endswith((":", "!")):
        return False
    if text.is_in_other_script and "-" in text.words[1:]:
        return False
    is_capitalised = all(word[0].isupper() or word in _SMALL_WORDS for word in words)
    return len(words) <= 4 and is_capitalised and not text.clues


def _is_signature(text: UnreadText, context: OrderContext) -> bool:
    """Say whether a line below a sign-off is a name, a title or an address, and no afterthought."""
    if _IN_TITLES.search(text.text) and sum(clue.is_sure for clue in text.clues) == 1:
        text = UnreadText(_IN_TITLES.sub("", text.text), context.variant)
    for clue in text.clues:
        if clue.sort is not Sort.PLACE and (clue.is_sure or clue.is_attached):
            return False
        if clue.sort is Sort.PLACE and clue.after in vocabulary.TOWARDS:
            return False
    if text.corrects or not _OPEN_A_SENTENCE.isdisjoint(text.words[:1]) or "?" in text.words:
        return False
    lowercase = [word for word in text.text.split() if word.isalpha() and word.islower() and word not in _SMALL_WORDS]
    return len(lowercase) <= (0 if text.bears_on_orders else 1)
