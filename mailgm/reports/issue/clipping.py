"""Choosing the chapters that a mail's HTML has room for.

Gmail shows only the first 102 KB of a mail's HTML. What it hides is the end, where each copy says how to leave.
"""

from mailgm.reports.html_size import MOST_BYTES, size_as_sent
from mailgm.reports.issue.contents import Chapter, chapters
from mailgm.reports.issue.html import opening_html
from mailgm.reports.issue.layout import Layout


def chapters_that_fit(layout: Layout) -> list[Chapter]:
    """List the issue's chapters in order, without any that would take its HTML past Gmail's limit."""
    all_chapters = chapters(layout)
    if _size(layout, all_chapters) <= MOST_BYTES:
        return all_chapters
    masthead_size = _size(layout, [])
    room = MOST_BYTES - masthead_size
    kept = []
    for chapter in all_chapters:
        size = _size(layout, [chapter]) - masthead_size
        if size <= room:
            kept.append(chapter)
            room -= size
    return kept


def _size(layout: Layout, shown: list[Chapter]) -> int:
    html = opening_html(layout, lambda digest: f"cid:{digest}", shown)
    return size_as_sent(html)
