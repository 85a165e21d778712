"""The PDF of an issue, typeset when it is first wanted. That is slow, so a transaction stores only what to set.

A PDF that can't be typeset is left out, since it mustn't stop a mail.
"""

import json
import logging
import re
from collections.abc import Callable
from datetime import datetime

from mailgm.club.context import Transaction
from mailgm.club.outbox.write import keep
from mailgm.reports.issue.layout import Layout
from mailgm.reports.issue.paper import as_pdf
from mailgm.rules.records import decode, encode, record
from mailgm.store.columns import versioned_json
from mailgm.store.mail import Enclosure

log = logging.getLogger(__name__)

PictureSource = Callable[[Enclosure], bytes | None]
"""Gives a picture's bytes, or None for a map that can't be drawn."""


@record("issue-to-typeset")
class IssueToTypeset:
    """Holds all that a PDF shows."""

    layout: Layout
    pictures: tuple[Enclosure, ...]
    paper: str
    judge: str
    published: str
    """In ISO 8601."""


def enclose_issue(
    transaction: Transaction, layout: Layout, pictures: tuple[Enclosure, ...], published: datetime
) -> Enclosure:
    """Store what an issue's PDF is to show, and return the reference to it that a mail keeps."""
    judge = transaction.config.judge
    to_typeset = IssueToTypeset(layout, pictures, judge.paper, judge.address, published.isoformat())
    digest = keep(transaction, versioned_json(encode(to_typeset)).encode())
    return Enclosure(digest, f"{file_stem(layout)}.pdf", "application/pdf", is_issue_to_typeset=True)


def file_stem(layout: Layout) -> str:
    """Name an issue for a file, as in "the-zine-12"."""
    words = re.findall(r"\w+", layout.title.lower()[:60]) or ["issue"]
    return "-".join([*words, str(layout.number)])


def typeset_stored(stored: bytes, fetch: PictureSource) -> bytes | None:
    """Typeset what `enclose_issue` stored. Return None if that fails."""
    try:
        return typeset(decode(json.loads(stored)["value"]), fetch)
    except RuntimeError as error:
        # The error's own words may quote the issue, so they stay out of the log.
        log.error("An issue couldn't be typeset: %s", type(error).__name__)
        return None


def typeset(issue: IssueToTypeset, fetch: PictureSource) -> bytes:
    """Typeset an issue as a PDF."""
    pictures = {}
    for picture in issue.pictures:
        content = fetch(picture)
        if content is not None:
            pictures[picture.digest] = content
    return as_pdf(issue.layout, pictures, issue.paper, issue.judge, datetime.fromisoformat(issue.published))
