"""The last check on every word that goes on the site: no address, no reply key, and nothing that XML forbids."""

import re

from mailgm.reports.issue.layout import Layout
from mailgm.reports.issue.redaction import strike_out

_LOCAL = r"""[^\s<>()\[\],;:"@＠]"""
_NAME = rf"""(?:(?<!{_LOCAL}){_LOCAL}++|"[^"\n]{{1,64}}")"""
_AT = r"[@＠][\u200b-\u200d\u2060]*+"
# Wider than the addresses that the judge accepts: a quoted name, and the @ of a link or a wide font. A host with no dot
# counts only in angle brackets or as localhost, since "my army@Warsaw" is no address.
_ADDRESS = re.compile(
    rf"{_NAME}{_AT}(?:\[[\w.:]++\]|[\w-]++(?:\.[\w-]++)++|(?i:localhost)\b)"
    rf"|(?<=<){_NAME}{_AT}[\w-]++(?=>)"
    r"|(?<![\w.+-])[\w.+-]++%40[\w-]++(?:\.[\w-]++)++"
)
# A reply key is 24 characters of base 32. One digit is asked for, so that a long word isn't taken for a key.
_KEY = re.compile(r"\b(?=[a-z]{0,23}[2-7])[a-z2-7]{24}\b", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_REPLACEMENTS = ((_UNPRINTABLE, ""), (_ADDRESS, "[address withheld]"), (_KEY, "[key withheld]"))


def fit_to_publish(text: str) -> str:
    """Strike addresses, reply keys and unprintable characters out of text."""
    for pattern, mark in _REPLACEMENTS:
        text = pattern.sub(mark, text)
    return text


def issue_to_publish(layout: Layout) -> Layout:
    """Strike the same things out of all the text of an issue."""
    for pattern, mark in _REPLACEMENTS:
        layout = strike_out(layout, pattern, mark)
    return layout
