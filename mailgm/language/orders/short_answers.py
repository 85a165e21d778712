"""Obeying a few plain words, such as "Tunis please", that answer the one question which a phase has put to a player.

Between two seasons of moves a player has so little to choose that they often name no unit, or no verb. Such words are
obeyed only if all of them are known, and just one legal answer fits them. Anything else stays an offer.
"""

from dataclasses import replace

from mailgm.language.orders import vocabulary
from mailgm.language.orders.clues import Clue, Sort, UnreadText
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.fits import Shape, shape_of
from mailgm.language.orders.reading import Note, Reading
from mailgm.language.orders.write import print_order
from mailgm.rules.calendar import PhaseKind

_IDLE_WORDS = vocabulary.SIGN_OFFS | vocabulary.word_set(
    """a an and at away back board dislodged fall falls for has have i id ill in it its just like me must my new of oh
    ok okay one please pls pull pulls run runs sigh so the then two three ugh well will"""
)


def with_short_answer_obeyed(reading: Reading, context: OrderContext) -> Reading:
    """File the offer, in a reading that has nothing else, if its words can mean nothing but that."""
    if reading.sheet or reading.unused or len(reading.questions) != 1 or context.power is None:
        return reading
    (question,) = reading.questions
    if not question.answers or any(error.text not in question.text for error in reading.errors):
        return reading
    sheet = question.answers[0].sheet
    if not all(answer.sheet and set(answer.sheet.orders) <= set(sheet.orders) for answer in question.answers):
        return reading
    if sheet.plans or not sheet.orders or context.variant.resolver.duty(context.position, context.power, sheet.orders):
        return reading
    text = UnreadText(question.text, context.variant)
    may_be_signature = len(text.words) == 1 and bool(reading.chat)
    if may_be_signature or not _says_only(text, [shape_of(order, context.variant) for order in sheet.orders], context):
        return reading
    printed = " and ".join(print_order(order, context.variant) for order in sheet.orders)
    note = Note(question.text, f"Read as {printed}: nothing else that you can order fits.")
    return replace(reading, sheet=sheet, questions=(), errors=(), notes=(*reading.notes, note))


def _says_only(text: UnreadText, shapes: list[Shape], context: OrderContext) -> bool:
    """Say whether every word is idle or belongs to these orders, and every choice that they make is named."""
    if "?" in text.words or not _IDLE_WORDS.issuperset(text.other_words):
        return False
    if not all(any(_belongs_to(clue, shape) for shape in shapes) for clue in text.clues):
        return False
    named = {province for clue in text.clues if clue.sort is Sort.PLACE for province in clue.values}
    for shape in shapes:
        if shape.verb == "D" and context.phase.kind is PhaseKind.RETREATS:
            is_named = any(clue.values == ("D",) for clue in text.clues)
        else:
            is_named = not named.isdisjoint(shape.provinces[-1:])
        if not is_named:
            return False
    return True


def _belongs_to(clue: Clue, shape: Shape) -> bool:
    if clue.sort is Sort.PLACE:
        # "Fleet to Naples" may be a move that has come late, and is no reason to build there or to remove the unit.
        is_a_move = clue.after in ("-", "to", "into") and shape.verb != "-"
        return not is_a_move and not set(clue.values).isdisjoint(shape.provinces)
    if clue.sort is Sort.VERB:
        return clue.values[0] in (shape.verb, "-")
    if clue.sort is Sort.COAST:
        return clue.values[0] in shape.coasts
    return clue.values == (shape.kind,) or not clue.values
