"""Weighing talk that stands below some orders and names none of them. It may still take them back."""

import re

from mailgm.language.orders import vocabulary
from mailgm.language.orders.clues import UnreadText, provinces_named

_LONGEST_DISOWNING = 16
"""In words. Longer talk is likely about something else."""
_REGRETS = re.compile(
    r"\b(?:wrong|mistake|typo|oops|whoops|regret|reverse|after all|second thoughts?|cold feet|on hold|too hasty"
    r"|pending|tbc|(?:until|till) i (?:confirm|say|write))\b"
    r"|^(?:but )?(?:except|minus|without|not|apart from|all but) (?:for )?the (?:first|second|third|fourth|last)\b"
)
"""Below some orders, these put them in doubt though no order is named."""
DISOWNING = re.compile(
    r"\b(?:real|proper|actual|serious) (?:orders|ones|moves|set|thing) (?:\w+ ){0,2}"
    r"(?:follow|come|coming|later|tomorrow|tonight|soon|shortly)"
    r"|\b(?:send|write|follow with) (?:\w+ )?(?:real|proper|actual|serious) (?:orders|ones|moves)"
    r"|\b(?:typed|wrote|sent|pressed|did) (?:all )?(?:that|those|these|this|them|the above|send)$"
    r"|\b(?:keyboard|autocorrect\w*|pocket dial\w*|by accident|accidental\w*|in error|too (?:soon|early)$|prematurely"
    r"|meant for|placeholders?|dummy|decoys?|fake|bogus|psych|as if$|not really$|other way a?round|vice versa"
    r"|(?:just|only) (?:a )?test\w*)\b"
    r"|\b(?:april fools?|gotcha|(?:fooled|got) you$|(?:just|only) teasing|pulling your leg)\b"
    r"|\b(?:drawing board|sleep on (?:it|this|them)|rethink|(?:try again|another go) (?:later|tonight|tomorrow))\b"
    r"|^(?:or |lol |haha |ha )?(?:maybe|perhaps) not$|^(?:or not|(?:lol|haha|ha) (?:no|nope|nah))$"
    r"|\b(?:keep|use|stick with) (?:my|the) (?:old|earlier|previous|original) (?:ones|orders|set)\b"
    r"|\b(?:for|to) (?:\w+ )?(?:other|another|different|wrong) (?:game|judge|address)\b"
    r"|\b(?:none of (?:this|that|these|those)|(?:not|isnt|arent|wasnt|werent)) (?:\w+ )?(?:serious|real|meant|mine)\b"
)
"""Below some orders, these say that they were sent by accident, by someone else, too soon or not in earnest."""
_POINTING = re.compile(
    r"\b(?:these|those|above)\b"
    r"|\b(?:that|this)(?: lot| set)?(?:$| (?:is|was|isnt|wasnt|came|comes|would|wont|cant|doesnt|yet|seriously)\b)"
    r"|^(?:\w+ )?that (?:the|an?|not|just|only|his|her|their|from|for|how)\b"
    r"|\b(?:the|that) (?:first|second|third|last)(?:$| (?:one|two|three|order|line|move|is|was|should)\b)"
)
"""A word that stands for something, as "that" does in "that was silly" and doesn't in "that issue"."""
_OPINIONS = vocabulary.word_set("think reckon thoughts opinion opinions advice comments sensible wise")
_APPROVING = vocabulary.FINALITY | vocabulary.word_set(
    """hope hopefully final provisional preliminary prelims confirm acknowledge got get received receive arrive arrived
    reach late delay change revise update replace supersede clear ok okay fine good great fun interesting enough luck
    thanks thank trick correct"""
)
"""With one of these and no denial, talk about the orders takes them as sent."""
_DENYING = vocabulary.NEGATIONS | vocabulary.word_set("wasnt werent cant havent none nothing hardly")
_ABOUT_FILING = re.compile(r"\b(?:enter|file|submit\w*|decided|my mind|not (?:my |real )*orders)\b")
LONG_AGO = re.compile(r"\b(?:last|previous) (?:turn|season|year|time|spring|summer|autumn|fall|winter)\b")
_ENDS_THE_LIST = re.compile(r"\b(?:that|this|these|those)(?: is| are)? (?:all|it|everything|stands?|(?:my|our) \w+)$")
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
    if DISOWNING.search(text.plain):
        return True
    if not is_next_to_orders:
        return False
    if "?" in text.words and text.has(_OPINIONS) and len(text.words) <= 6:
        return True
    denies = text.has(_DENYING) and not text.has(frozenset({"if", "hope"}))
    if denies and _ABOUT_FILING.search(text.plain):
        return True
    if not _POINTING.search(text.plain) or _ENDS_THE_LIST.search(text.plain):
        return False
    return denies or bool(LONG_AGO.search(text.plain)) or not text.has(_APPROVING)
