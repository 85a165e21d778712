"""Reading a line that answers the judge's questions: "Yes please", "NO", "2)", "1 and 3", "yes to 1, no to 2"."""

import re
from dataclasses import dataclass

_YES = frozenset({"yes", "y", "yep", "yeah", "yup", "aye", "correct", "confirm", "confirmed"})
_ALL = frozenset({"all", "both"})
_NO = frozenset({"no", "n", "nope", "not", "neither", "none"})
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_CARDINALS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_FILLER = re.compile(
    r"and|&|\+|to|for|of|the|them|those|these|that|that's|thats|it|it's|is|was|what|i|meant|mean|want|did|do|take|"
    r"right|exactly|indeed|please|pls|thanks|thank|you|ok|okay|sorry|number|numbers|option|options|choice|just|only"
)
_WORD = re.compile(r"[\w']+|[^\w\s.,;:!()\[\]#*\"“”/–—-]")
_NUMBER_ABBREVIATION = re.compile(r"\bno\.\s*(?=\d)")
_NO_AND_A_NUMBER = re.compile(r"no[ ,]+\d+\W*")
"""This may refuse the number, or refuse the rest and ask for it, or be short for "number"."""
_RANGE = re.compile(r"\b(\d\d?) ?[-–] ?(\d\d?)\b")
_OPENING = re.compile(r"\W*(?P<word>[^\W\d]+)(?: please| thanks)?(?P<pause>\s*[,.;:!–—-]+\s*|\s+)(?:and |also )*", re.I)
_LONGEST_ANSWER = 200


@dataclass(frozen=True)
class Response:
    """Says what a line accepts and refuses, by the numbers that the questions gave to their options."""

    accepts: frozenset[int] = frozenset()
    refuses: frozenset[int] = frozenset()
    yes: bool = False
    """It says YES and gives no number for that."""
    no: bool = False

    def __or__(self, other: "Response") -> "Response":
        accepts = self.accepts | other.accepts
        refuses = self.refuses | other.refuses
        return Response(accepts, refuses, self.yes or other.yes, self.no or other.no)

    def __bool__(self) -> bool:
        return bool(self.accepts or self.refuses or self.yes or self.no)


def read_response(line: str) -> Response:
    """Read a line that is wholly an answer. For any other line, such as "1. A Par-Bur", the result is empty."""
    if len(line) > _LONGEST_ANSWER:
        return Response()
    text = line.lower().replace("’", "'")
    if _NO_AND_A_NUMBER.fullmatch(text):
        return Response(yes=True, no=True)
    text = _NUMBER_ABBREVIATION.sub("", text)
    text = _RANGE.sub(_each_number, text)
    words = _meaningful_words(text)
    if not words:
        return Response()
    return _response_of(words)


def split_opening(line: str) -> tuple[Response, str, bool]:
    """Split a line such as "Yes, and A Mar-Spa" into its answer and the rest, and say if punctuation parts them."""
    opening = _OPENING.match(line[:_LONGEST_ANSWER])
    if opening is None or opening["word"].lower() not in ("yes", "no"):
        return Response(), line, False
    return read_response(opening["word"]), line[opening.end() :], bool(opening["pause"].strip())


def _each_number(span: re.Match[str]) -> str:
    numbers = range(int(span[1]), int(span[2]) + 1)
    return " ".join(map(str, numbers)) or "?"


def _meaningful_words(text: str) -> list[int | bool] | None:
    """Reduce a line to its numbers, with True for each yes and False for each no. None means that it says more."""
    found: list[int | bool] = []
    previous = ""
    for word in _WORD.findall(text):
        is_pronoun = word == "one" and (previous in _ORDINALS or previous in ("that", "the"))
        previous = word
        if word in _YES or word in _ALL:
            # In "no to all" and "yes to both", the last word adds nothing.
            if not (word in _ALL and found):
                found.append(True)
        elif word == "but":
            # It changes nothing in "1 but not 2". "All but 2" and "yes, but" mustn't pass for a plain answer.
            if not re.search(r"\bbut not?\b", text):
                return None
        elif word in _NO:
            found.append(False)
        elif word.isdecimal() and len(word) <= 2:
            found.append(int(word))
        elif is_pronoun or _FILLER.fullmatch(word):
            continue
        elif word in _ORDINALS or word in _CARDINALS:
            found.append(_ORDINALS.get(word) or _CARDINALS[word])
        else:
            return None
    return found


def _response_of(words: list[int | bool]) -> Response:
    """Pair each number with its yes or no.

    That comes before the number in "yes to 1, no to 2" and "1, not 2", and after it in "1 yes, 2 no".
    """
    if not isinstance(words[0], bool) and isinstance(words[-1], bool):
        words = words[::-1]
    response = Response()
    accepting = True
    for index, word in enumerate(words):
        if not isinstance(word, bool):
            number = frozenset({word})
            response |= Response(accepts=number) if accepting else Response(refuses=number)
            continue
        accepting = word
        has_number = index + 1 < len(words) and not isinstance(words[index + 1], bool)
        if not has_number:
            response |= Response(yes=word, no=not word)
    return response
