"""Telling an idle remark or a signature on an order's own line, as in "F Bre-MAO ty", from words that qualify it."""

import re
from collections.abc import Sequence

from mailgm.language.orders import vocabulary
from mailgm.language.orders.clues import UnreadText
from mailgm.language.orders.matches import LOOSE
from mailgm.language.orders.statements import Statement
from mailgm.rules.variant import Variant

LONGEST_REMARK = 3
LONGEST_REASON = 10
"""Both are in words."""
_SIGNATURE = re.compile(r"(?<=\S)(?P<mark> (?:--?|[–—~/]) ?)(?P<name>[A-Z][a-z]+(?: [A-Z][a-z]*)?)\.?$")

_WARY = vocabulary.HEDGES | vocabulary.TENTATIVE | vocabulary.NEGATIONS | vocabulary.HESITATIONS | vocabulary.MISGIVINGS
_HARMLESS = vocabulary.SIGN_OFFS | vocabulary.FINALITY
_AIMS = vocabulary.word_set(
    """keep stop block cover bounce guard protect grab cut prevent defend secure claim deny annoy threaten prepare see
    make set pick"""
)
_PRIZES = vocabulary.word_set("dot centre center sc win bounce safety luck fun defence defense")
_ABOUT_OTHERS = vocabulary.word_set("he she they his her their him them out off")
_VERB_ENDINGS = ("s", "ed", "ing")


def is_idle(remark: str, order: Statement, variant: Variant, may_go_on: bool) -> bool:
    """Say whether a few words that run on from a whole order leave it as it is.

    `may_go_on` says that they stand where a misspelt coast or destination could.
    """
    text = UnreadText(remark, variant)
    if text.has(_WARY) or text.corrects or text.bears_on_orders or not all(map(str.isalpha, text.words)):
        return False
    if any(len(word) > 3 and variant.find_power(word) for word in text.words):
        return False
    if text.words[0] in _HARMLESS:
        return not text.clues
    if order.tokens[-1] == ("_AFTERWORD", "please") and len(text.words) == 1 and remark.istitle():
        return not UnreadText(remark, variant, by_sound=True).clues  # It is the name of whoever is asked.
    is_notation = order.has_unit_type or any(len(name.text) == 3 for name in order.names)
    if may_go_on or order.cost >= LOOSE or not is_notation or order.tokens[-1][0] == "_AFTERWORD":
        return False
    # A verb makes the order its subject, as in "A Par-Bur looks fun".
    if len(text.words[0]) > 2 and text.words[0].endswith(_VERB_ENDINGS):
        return False
    return not UnreadText(remark, variant, by_sound=True).clues


def opens_reason(words: Sequence[str]) -> bool:
    """Say whether words begin to give an order's purpose, as "to keep" and "for the dot" do."""
    first, *rest = words
    if first == "to":
        return not _AIMS.isdisjoint(rest[:1])
    return first == "for" and not _PRIZES.isdisjoint(rest)


def is_only_a_reason(remark: str, variant: Variant) -> bool:
    """Say whether an order's purpose comes with no hedge and no correction."""
    text = UnreadText(remark, variant)
    return not (text.has(_WARY - _ABOUT_OTHERS) or text.corrects)


def name_at_end(line: str, variant: Variant) -> re.Match[str] | None:
    """Find a name that ends a line after a dash or the like, and that is no word of an order and no hedge."""
    signature = _SIGNATURE.search(line)
    if signature is None or variant.board.find(signature["name"]):
        return None
    text = UnreadText(signature["name"], variant)
    if text.clues or text.has(_WARY) or text.corrects:
        return None
    return signature


def is_signed(order: Statement, signature: re.Match[str], variant: Variant) -> bool:
    """Say whether the name after an order is the writer's, and not where the order goes on to."""
    if not (order.is_order and order.is_whole):
        return False
    if order.kind == "aid" and not order.value("_TO"):
        return not UnreadText(signature["name"], variant, by_sound=True).clues
    if order.value("_RETREAT") or ("/" in signature["mark"] and "/" in order.text):
        return False
    # With the dash that the writer uses for moves, it may be the end of an army's route by sea.
    is_dash_of_moves = signature["mark"] in order.text or signature["mark"] == " - "
    is_at_sea = bool(order.names) and not variant.board.seas.isdisjoint(order.names[-1].provinces)
    is_fleets_move = order.kind == "move" and order.has_unit_type and order.text.upper().startswith("F")
    return is_fleets_move or not (is_dash_of_moves and is_at_sea)
