"""Choosing the chapters that a mail's HTML has room for.

Gmail shows only the first 102 KB of a mail's HTML. What it hides is the end, where each copy says how to leave.
"""

import quopri

from mailgm.reports.issue.contents import Chapter, chapters
from mailgm.reports.issue.html import opening_html
from mailgm.reports.issue.layout import Layout

_MOST_BYTES = 92_000
"""This leaves room for the reader's own footer, and for the note on what is left out."""


def chapters_that_fit(layout: Layout) -> list[Chapter]:
    """List the issue's chapters in order, without any that would take its HTML past Gmail's limit."""
    all_chapters = chapters(layout)
    if _size(layout, all_chapters) <= _MOST_BYTES:
        return all_chapters
    masthead_size = _size(layout, [])
    room = _MOST_BYTES - masthead_size
    kept = []
    for chapter in all_chapters:
        size = _size(layout, [chapter]) - masthead_size
        if size <= room:
            kept.append(chapter)
            room -= size
    return kept


def _size(layout: Layout, shown: list[Chapter]) -> int:
    """Measure the HTML as it travels, in quoted-printable with two bytes at each line's end."""
    html = opening_html(layout, lambda digest: f"cid:{digest}", shown)
    encoded = quopri.encodestring(html.encode("utf-8", "replace"))
    return len(encoded) + encoded.count(b"\n")
