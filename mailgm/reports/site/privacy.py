"""The last check on every word that goes on the site: no address, no reply key, and nothing that XML forbids."""

import re

from mailgm.reports.issue.layout import Layout
from mailgm.reports.issue.redaction import strike_out

_LOCAL = r"""[^\s<>()\[\],;:"@＠]"""
# Wider than the addresses that the judge accepts: a quoted name, a bare host, and the @ of a link or a wide font.
_ADDRESS = re.compile(
    rf"""(?:(?<!{_LOCAL}){_LOCAL}++|"[^"\n]{{1,64}}")"""
    r"""[@＠][\u200b-\u200d\u2060]*+(?:\[[\w.:]++\]|[\w-]++(?:\.[\w-]++)*+)"""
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
