"""Telling a subject that only labels its letter, such as "France's Spring 1901 orders", from one that says something.

A subject says something unless it is known not to. A word that is missing here costs only a line under "Unused text".
"""

import re
from collections.abc import Iterable, Sequence

from mailgm.language.orders import vocabulary
from mailgm.language.orders.clues import Sort, UnreadText
from mailgm.language.phases import opening_words
from mailgm.language.tokens import split_words, tidy
from mailgm.rules.variant import Variant

_CONTENTS = vocabulary.word_set(
    """order orders move moves build builds retreat retreats removal removals disband disbands adjustment adjustments
    prelims press broadcast article ordres befehle zuge ordini mosse ordenes zetten"""
)
"""What a letter holds. A label that has one of these may also have a word of the writer's own."""
_OTHER_WORDS = vocabulary.word_set(
    """a additional again amended amendment and answer are attached aw below change changes commands conditional
    conditionals corrected correction current dip diplomacy email enclosed ext external final first for from fw fwd game
    gm good here heres in is issue judge latest letter mail message movement my new none note of official on one our
    phase preliminary provisional query question re receipt reminder reply resent results revised revision round season
    second set st nd rd th subject submission sv take the third this three to turn two update updated v version with
    year you zine opening setup de du la le fur per van voor"""
)
_VERBS = vocabulary.ORDER_VERBS - {"moving"}
"""These make a title, as in "Attack on Burgundy". But "Moving to London" may be news."""
_LABEL_WORDS = _CONTENTS | _OTHER_WORDS | _VERBS | vocabulary.GREETINGS | vocabulary.SIGN_OFFS
_DOUBTING = vocabulary.NEGATIONS | vocabulary.CANCELLING | vocabulary.MISGIVINGS
_NEVER_IN_A_LABEL = vocabulary.NEWS | _DOUBTING | vocabulary.word_set("i im ive id we me sorry coming follow wrong")
_CODE_LETTERS = frozenset("smrfw")
_NO_SUBJECT = re.compile(r"\W*no subject\W*", re.IGNORECASE)
_TAG = re.compile(r"^(?:\w{1,4}: ?)*\[[^\]]*\]")
"""What a mail server or a mailing list puts at the head of a subject."""
_CLAUSE_BREAK = re.compile(r"[,;:(]|[.!]\s|\s[-–—]+\s")
_QUESTION_OR_MONEY = re.compile(r"[?$£€]")


def is_label(subject: str, variants: Sequence[Variant], known: Iterable[str]) -> bool:
    """Say whether a subject adds nothing to its letter. `known` has its lines, and names such as its game's."""
    subject = _TAG.sub("", tidy(subject))
    if _NO_SUBJECT.fullmatch(subject):
        return True
    if _QUESTION_OR_MONEY.search(subject):
        return False
    known_words: set[str] = set()
    for text in known:
        known_words.update(_words_of(text))
    for clause in _CLAUSE_BREAK.split(subject):
        words = _words_of(clause)
        others = [word for word in words if word not in _LABEL_WORDS and word not in known_words]
        for variant in variants:
            others = _without_names(others, clause, variant)
        is_named_freely = len(others) == 1 and others[0] not in _NEVER_IN_A_LABEL and not _CONTENTS.isdisjoint(words)
        if others and not is_named_freely:
            return False
    return True


def _words_of(text: str) -> list[str]:
    """List the words, without numbers and without the letters that go with them in a code such as S1901M."""
    return [word.text for word in split_words(tidy(text)) if word.text.isalpha() and word.text not in _CODE_LETTERS]


def _without_names(words: Sequence[str], clause: str, variant: Variant) -> list[str]:
    """Leave out the words that name one of the variant's seasons, powers, units or provinces, or the variant itself."""
    if not words:
        return []
    names = {*opening_words(variant.calendar), *_words_of(variant.name)}
    for clue in UnreadText(clause, variant).clues:
        if clue.sort is Sort.PLACE:
            for code in clue.values:
                names.update(_words_of(f"{code} {variant.board.name(code)}"))
    names.update(power.name[:3].lower() for power in variant.powers.values())
    names.update(symbol.lower() for symbol in variant.unit_types)
    return [word for word in words if word not in names and not _is_power(word, variant)]


def _is_power(word: str, variant: Variant) -> bool:
    """Say whether a word names a power, as "French" and "France's" do. A lone "I" is the writer, and not Italy."""
    return len(word) > 1 and bool(variant.find_power(word) or variant.find_power(word.removesuffix("s")))
