"""Finding the provinces that words only resemble, in spelling or in sound. What is found here is never obeyed."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from mailgm.language.orders import vocabulary
from mailgm.language.orders.foreign_names import foreign_spellings
from mailgm.language.orders.grammar import language_of
from mailgm.rules.variant import Variant

_SAME_SOUNDS = (
    ("ph", "f"),
    ("c(?=[eiy])|z", "s"),
    ("ck|ch|[cq]", "k"),
    ("dg|j", "g"),
    ("x", "ks"),
    ("gh|(?<=.)h", ""),
    ("[aeiouy]+", "a"),
    (r"(.)\1+", r"\1"),
    ("(?<=...)a$", ""),
)
_LEAST_LIKENESS = 72
"""Out of 100, as the mean of the likeness in spelling and that in sound."""
_LOOSE_NAME = 85.0
"""The likeness of the beginning or the end of a name, or of a slight misspelling."""
_NEARLY_AS_LIKE = 8
_LIKE_NAMES = vocabulary.word_set("hand tries")
_ORDINARY_WORDS = _LIKE_NAMES.union(
    vocabulary.INTRODUCING, vocabulary.HEDGES, vocabulary.SIGN_OFFS, vocabulary.CORRECTING
)


class Likeness(NamedTuple):
    """Lists the provinces that the first `length` of some words are like."""

    length: int = 0
    provinces: tuple[str, ...] = ()
    is_close: bool = False
    """They are too long and too like the name to be ordinary words."""


@lru_cache(maxsize=4096)
def provinces_like(words: tuple[str, ...], variant: Variant) -> Likeness:
    """Find the provinces whose names are most like the first few of these words."""
    best_likeness = 0.0
    best = Likeness()
    for length in range(1, len(words) + 1):
        run = words[:length]
        if _ORDINARY_WORDS.issuperset(run) or (length > 1 and min(len(run[0]), len(run[-1])) < 3):
            continue
        likenesses = _likenesses(run, variant)
        likeness = max(likenesses.values(), default=0)
        if likeness >= max(_LEAST_LIKENESS, best_likeness - 3):
            near = [code for code, each in likenesses.items() if each >= likeness - _NEARLY_AS_LIKE]
            is_close = likeness > _LOOSE_NAME and length == 1 and len(run[0]) >= 8
            best_likeness, best = likeness, Likeness(length, tuple(sorted(near)), is_close)
    return best


def _likenesses(words: tuple[str, ...], variant: Variant) -> dict[str, float]:
    letters = "".join(words)[:40]
    if len(letters) < 3:
        return {}
    _, lexicon = language_of(variant)
    likenesses = dict.fromkeys(lexicon.provinces.loose(words, len(letters) > 4).provinces, _LOOSE_NAME)
    names = _names(variant)
    sound = _sound(letters)
    for name, in_spelling, _ in process.extract(letters, list(names), scorer=fuzz.ratio, limit=8, score_cutoff=50):
        if len(name) == 3:
            likeness = 80.0 * (sorted(name) == sorted(letters) and name[0] == letters[0])
        elif len(letters) == 3 or sound[:1] != _sound(name)[:1]:
            continue
        elif len(letters) > 5 and name[:4] == letters[:4] and letters.endswith(("ish", "an", "ans", "ese")):
            likeness = 90
        else:
            likeness = (in_spelling + fuzz.ratio(sound, _sound(name))) / 2
        likenesses[names[name]] = max(likeness, likenesses.get(names[name], 0))
    return likenesses


@lru_cache(maxsize=32)
def _names(variant: Variant) -> dict[str, str]:
    """Map the letters of every name to its province's code."""
    _, lexicon = language_of(variant)
    spellings = [*foreign_spellings(lexicon.provinces), *lexicon.provinces.spellings]
    return {"".join(words): code for words, code in spellings}


@lru_cache(maxsize=4096)
def _sound(letters: str) -> str:
    """Respell a word so that words which sound alike come out alike."""
    for pattern, sound in _SAME_SOUNDS:
        letters = re.sub(pattern, sound, letters)
    return letters
