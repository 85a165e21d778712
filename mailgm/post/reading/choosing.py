"""Which of a letter's MIME parts are read: one version of each set of alternatives, and only those that are text."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import islice, pairwise

from mailgm.limits import Limits
from mailgm.post.reading.charsets import clean, split_lines
from mailgm.post.reading.html import render
from mailgm.post.reading.mime import MimePart
from mailgm.post.reading.passages import Unreadable, Vocabulary

_NOT_WRITING = re.compile(r"rtf|calendar|vcard|directory|headers|css|script|xml|json|[-/]html")
_BINARY = re.compile(r"[\x01-\x08\x0e-\x1a\ufffd]|^%PDF|^\{\\rtf|^-----BEGIN")
_VAGUE_TYPES = ("application/octet-stream", "application/text", "application/txt", "application/unknown")
_STUB = re.compile(r"\bhtml\b|\bmime\b|browser|plain[- ]text|text version|(?:e-?mail|mail) (?:client|reader)", re.I)
_RUN_TOGETHER = re.compile(r"-------- ?[^\W\d]+ [^\W\d]+ ?--------\w")
_LONGEST_STUB = 600
_LARGEST_CHECKED = 100_000
_MOST_LINES_COMPARED = 300


class _Preference(IntEnum):
    """How good one version of a letter is to read. The lowest is the best."""

    PLAIN_TEXT = 0
    HTML = 1
    STUB = 2  # Such as "Please use a mail reader that shows HTML".
    UNREADABLE = 3


def choose_parts(part: MimePart, vocabulary: Vocabulary, limits: Limits) -> Iterator[MimePart]:
    """Yield the parts that make up the letter, leaving out all but the best of any alternative versions."""
    if not part.children:
        yield part
    elif part.media_type == "multipart/alternative":
        yield from _choose_version(part, vocabulary, limits)
    else:
        for child in part.children:
            yield from choose_parts(child, vocabulary, limits)


def is_attached_mail(part: MimePart) -> bool:
    """Say whether the part is another letter."""
    return part.media_type.startswith("message/") or part.filename.endswith((".eml", ".msg", ".mbox"))


def is_text(part: MimePart) -> bool:
    """Say whether the part may hold a person's writing in a form that we can read."""
    if part.media_type in _VAGUE_TYPES:
        if "." in part.filename:
            return part.filename.endswith((".txt", ".text", ".md"))
        opening = part.text(most_bytes=2000)[:500]
        return not _BINARY.search(opening)
    if is_attached_mail(part):
        return False
    if part.media_type == "text/html":
        return True
    return part.media_type.startswith("text/") and not _NOT_WRITING.search(part.media_type)


def _choose_version(alternatives: MimePart, vocabulary: Vocabulary, limits: Limits) -> Iterator[MimePart]:
    versions = [list(choose_parts(child, vocabulary, limits)) for child in alternatives.children]
    best = min(versions, key=lambda version: _preference(version, vocabulary))
    for version in versions:
        if _has_lost_line_ends(best, version, vocabulary, limits):
            best = version
            break
    yield from best
    # Apple's programs put attachments inside the HTML version alone, so files are taken from every version.
    filenames = {part.filename for part in best}
    for version in versions:
        for part in version:
            if part.filename and part.filename not in filenames:
                yield part
        filenames |= {part.filename for part in version}


def _has_lost_line_ends(plain: list[MimePart], html: list[MimePart], vocabulary: Vocabulary, limits: Limits) -> bool:
    """Say whether the plain version runs lines together that the HTML version keeps apart, as Hotmail's does."""
    if not plain or not html or plain[0].media_type != "text/plain" or html[0].media_type != "text/html":
        return False
    if max(len(plain[0].content), len(html[0].content)) > _LARGEST_CHECKED:
        return False
    try:
        page = render(html[0].text(), limits.html_depth)
    except Unreadable:
        return False
    plain_text = "\n".join(map(clean, split_lines(plain[0].text())))
    own_lines = [line for line in map(clean, page.lines) if line and not line.startswith(">")]
    for above, below in islice(pairwise(own_lines), _MOST_LINES_COMPARED):
        is_joined = above + below in plain_text or f"{above} {below}" in plain_text
        if is_joined and any(_is_command_or_order(line, vocabulary) for line in (above, below)):
            return True
    return False


def _is_command_or_order(line: str, vocabulary: Vocabulary) -> bool:
    return vocabulary.is_instruction(line) or vocabulary.opens_block(line)


def _preference(version: list[MimePart], vocabulary: Vocabulary) -> _Preference:
    texts = [part for part in version if is_text(part)]
    if not texts:
        return _Preference.UNREADABLE
    sizes = [len(part.content) for part in texts]
    if texts[0].media_type == "text/html":
        is_empty = max(sizes) <= len(b"\r\n")
        return _Preference.UNREADABLE if is_empty else _Preference.HTML
    if sum(sizes) > _LARGEST_CHECKED:
        return _Preference.PLAIN_TEXT
    if _is_stub("\n".join(part.text() for part in texts), vocabulary):
        return _Preference.STUB
    return _Preference.PLAIN_TEXT


def _is_stub(text: str, vocabulary: Vocabulary) -> bool:
    if _RUN_TOGETHER.search(text):  # Samsung's program leaves the line ends out of its plain version.
        return True
    if len(text) > _LONGEST_STUB:
        return not text.strip()
    lines = [line for line in map(clean, split_lines(text)) if line]
    if not lines:
        return True
    return bool(_STUB.search(text)) and not any(vocabulary.is_instruction(line) for line in lines)
