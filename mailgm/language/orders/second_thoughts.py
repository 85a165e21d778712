"""Weighing talk that stands below some orders and names none of them. It may still take them back."""

import re

from mailgm.language.orders import vocabulary
from mailgm.language.orders.clues import UnreadText, provinces_named

_LONGEST_DISOWNING = 16
"""In words. Longer talk is likely about something else."""
_REGRETS = re.compile(vocabulary.REGRETS)
_DISOWNING = re.compile(vocabulary.DISOWNING)
_POINTING = re.compile(
    r"\b(?:these|those|above)\b"
    r"|\b(?:that|this)(?: lot| set)?(?:$| (?:is|was|isnt|wasnt|came|comes|would|wont|cant|doesnt|yet|seriously)\b)"
    r"|^(?:\w+ )?that (?:the|an?|not|just|only|his|her|their|from|for|how)\b"
    r"|\bthe (?:first|second|third|last)(?:$| (?:one|two|three|order|line|move|is|was|should)\b)"
)
"""A word that stands for something, as "that" does in "that was silly" and doesn't in "that issue"."""
_OPINIONS = vocabulary.word_set("think reckon thoughts opinion opinions advice comments sensible wise")
_APPROVING = vocabulary.FINALITY | vocabulary.word_set(
    """hope hopefully final provisional preliminary prelims confirm acknowledge got get received receive arrive arrived
    reach late delay change revise update replace supersede clear ok okay fine good great fun interesting enough luck
    thanks thank trick stand correct"""
)
"""With one of these and no denial, talk about the orders takes them as sent."""
_DENYING = vocabulary.NEGATIONS | vocabulary.word_set("wasnt werent cant none hardly")
_ENDS_THE_LIST = re.compile(r"\b(?:that|this|these|those)(?: is| are)? (?:all|it|everything|the lot|(?:my|our) \w+)$")
_BAD = vocabulary.word_set("nah bad silly stupid daft unlikely")


def regrets(text: UnreadText) -> bool:
    """Say whether talk shows second thoughts about one order, as "Line 2 is a mistake" and "(old)" do."""
    if "if" in text.words or "hope" in text.words:
        return False
    words = text.plain.split()
    return bool(_REGRETS.search(text.plain)) or (len(words) <= 2 and text.has(vocabulary.TENTATIVE | _BAD))


def disowns(text: UnreadText, is_next_to_orders: bool) -> bool:
    """Say whether talk may show that the orders weren't meant, as "Real orders to follow" and "Those are Tom's" do.

    The ways to say so can't be listed. So talk that comes next and points at the orders counts, unless it is known to
    approve of them.
    """
    if len(text.words) > _LONGEST_DISOWNING or text.cancels or provinces_named(text.clues):
        return False
    if _DISOWNING.search(text.plain):
        return True
    if not is_next_to_orders:
        return False
    if "?" in text.words and text.has(_OPINIONS) and len(text.words) <= 6:
        return True
    if not _POINTING.search(text.plain) or _ENDS_THE_LIST.search(text.plain):
        return False
    denies = text.has(_DENYING) and not text.has(frozenset({"if", "hope"}))
    return denies or not text.has(_APPROVING)
