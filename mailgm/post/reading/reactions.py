"""Emoji reactions, which mail programs send as letters and which ask for nothing."""

import re
import unicodedata
from collections.abc import Sequence

# Gmail adds a part of the first type, and RFC 9078 marks one with the second.
_REACTION_PART = re.compile(
    rb"^content-(?:type:\s{0,9}text/vnd\.google\.email-reaction\+json|disposition:\s{0,9}reaction\b)", re.I | re.M
)
_ANNOUNCEMENT = re.compile(
    r".{0,100}\breacted (?:to your message:?|via gmail\b.{0,200})"
    r"|(?:liked|loved|disliked|laughed at|emphasi[sz]ed|questioned|reacted \S{1,20} to) [“\"].*[”\"]",
    re.I,
)
_OUTLOOK_PICTURE = re.compile(r"\[(?:like|heart|celebrate|laugh|surprised|sad)\]", re.I)
_GMAIL_LINK = re.compile(r"<?https://www\.google\.com/gmail/\S*")
_EMOJI_PLANE = range(0x1F000, 0x1FB00)
_OLDER_SYMBOLS = range(0x2300, 0x2C00)
_MOST_LINES = 4
_LONGEST_LINE = 400
_MOST_BYTES = 64_000


def is_reaction(raw: bytes, lines: Sequence[str]) -> bool:
    """Say whether a letter, whose new text is these lines, is only a reaction to the mail that it answers."""
    if len(lines) > _MOST_LINES or any(len(line) > _LONGEST_LINE for line in lines):
        return False
    # What follows an attached letter's type belongs to that letter.
    own_parts = raw[:_MOST_BYTES].partition(b"message/rfc822")[0]
    if _REACTION_PART.search(own_parts):
        return True
    return bool(lines) and all(_is_part_of_reaction(line.strip()) for line in lines)


def _is_part_of_reaction(line: str) -> bool:
    return _is_only_emoji(line) or any(each.fullmatch(line) for each in (_ANNOUNCEMENT, _OUTLOOK_PICTURE, _GMAIL_LINK))


def _is_only_emoji(line: str) -> bool:
    has_emoji = any(ord(character) in _EMOJI_PLANE or ord(character) in _OLDER_SYMBOLS for character in line)
    has_words = any(unicodedata.category(character)[0] in "LN" for character in line)
    return has_emoji and not has_words and "?" not in line
