"""The wording of the questions that a reply can answer with YES, NO or a number."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mailgm.reports.receipts import excerpt, sheet_in_words
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant

_DID_YOU_MEAN = "Did you mean"
_CLOSING_QUESTION = re.compile(r"(?:Did|Which did) you mean[^.?]*\?$")


@dataclass(frozen=True)
class WordedOffer:
    """Holds one question, with each of its options as lines of text."""

    quote: str
    message: str
    options: tuple[tuple[str, ...], ...]


def change_in_words(variant: Variant, sheet: OrderSheet, drops: OrderSheet) -> tuple[str, ...]:
    """Describe an option that files one sheet and takes another off the file."""
    lines = sheet_in_words(variant, sheet)
    lines += [f"to cancel {line}" for line in sheet_in_words(variant, drops)]
    return tuple(lines) or ("to leave your orders as they are",)


def questions(
    offers: Sequence[WordedOffer], phase_title: str | None, yes_is_taken: bool, has_rivals: bool
) -> list[str]:
    """Write a paragraph for each offer, and say how to answer. The numbers run on from one offer to the next.

    Set `yes_is_taken` for a mail in which YES means something else, so that only numbers are asked for.
    With `has_rivals`, two of the offers are for one unit, and so YES can't take them all.
    """
    if not offers:
        return []
    for_phase = f" for {phase_title}" if phase_title else ""
    option_count = sum(len(offer.options) for offer in offers)
    if option_count == 1 and not yes_is_taken:
        return [_yes_or_no(offers[0], f"Reply YES to make it count{for_phase}, or NO.")]

    paragraphs = []
    next_number = 1
    for offer in offers:
        paragraphs.append(_numbered(offer, next_number))
        next_number += len(offer.options)
    wanted = "the number that you want"
    if len(offers) > 1 and has_rivals:
        wanted = "the numbers that you want"
    elif len(offers) > 1:
        wanted = f'the numbers that you want, as in "1 and {len(offers[0].options) + 1}"'
    how = f"Reply with {wanted}. Nothing that is offered here counts{for_phase} until you do."
    if not yes_is_taken:
        if option_count == len(offers) and not has_rivals:
            how += " YES takes them all."
        how += " NO takes none."
    return [*paragraphs, how]


def _yes_or_no(offer: WordedOffer, how: str) -> str:
    (lines,) = offer.options
    if len(lines) == 1 and "\n" not in lines[0]:
        question = f"{_DID_YOU_MEAN} {lines[0].rstrip('.')}? {how}"
        return "\n".join([question, *_reasons(offer)])
    return "\n".join([f"{_DID_YOU_MEAN} the following? {how}", *_reasons(offer), *_indented(lines, "    ")])


def _numbered(offer: WordedOffer, first_number: int) -> str:
    question = f"{_DID_YOU_MEAN} this?"
    if len(offer.options) > 1:
        question = "Which did you mean?"
    text = [question, *_reasons(offer)]
    for number, lines in enumerate(offer.options, first_number):
        text += _indented(lines, f"    {number}. ")
    return "\n".join(text)


def _reasons(offer: WordedOffer) -> list[str]:
    """Say why the question is asked. A closing sentence that would only ask it again is left out."""
    reasons = []
    if offer.quote:
        reasons.append(f"  You wrote: {excerpt(offer.quote)}")
    message = _CLOSING_QUESTION.sub("", offer.message).strip()
    if message:
        reasons.append(f"  {message}")
    return reasons


def _indented(lines: Sequence[str], label: str) -> list[str]:
    """Put the label before the first line, and line the others up under it."""
    first, *others = "\n".join(lines).split("\n")
    margin = " " * len(label)
    return [label + first, *(margin + line for line in others)]
