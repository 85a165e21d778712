"""The back issues, and the variants' rules sheets."""

import json
import logging
from collections.abc import Iterator
from functools import partial

from markupsafe import Markup
from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.archive.printer import Printer, SitePart, digest, sheet_path
from mailgm.reports.issue import body_html
from mailgm.reports.issue.contents import Form, chapters
from mailgm.reports.site.contents import Card, Link
from mailgm.reports.site.privacy import issue_to_publish
from mailgm.rules import play
from mailgm.rules.tables import VariantError
from mailgm.store.mail import Blob
from mailgm.store.zine import Issue
from mailgm.variant_library import VariantLibrary

log = logging.getLogger(__name__)

_HEADINGS_LISTED = 8


def issues(session: Session) -> Iterator[SitePart]:
    """Newest first."""
    published = session.execute(select(Issue.number, Issue.published).order_by(Issue.number.desc())).all()
    links: list[Link | None] = [None, *(Link(f"No. {n}", f"issues/{n}.html") for n, _ in published), None]
    for later, (number, at), earlier in zip(links, published, links[2:], strict=False):
        yield SitePart(f"issue {number}", digest(at, earlier, later), partial(_write_issue, number, earlier, later))


def _write_issue(number: int, earlier: Link | None, later: Link | None, printer: Printer) -> tuple[Card, ...]:
    session, path = printer.transaction.session, f"issues/{number}.html"
    issue = session.get_one(Issue, number)
    layout = issue_to_publish(issue.layout)
    for picture in layout.maps:
        if not printer.kept(f"issues/{_picture(picture.digest)}"):
            printer.file(f"issues/{_picture(picture.digest)}", session.get_one(Blob, picture.digest).content)
    around = {"earlier": earlier, "later": later, "all": Link("All issues", "issues.html")}
    printer.page("issue.html", path, numbering=layout.numbering, body=Markup(body_html(layout, _picture)), **around)
    headings = [chapter.heading for chapter in chapters(layout) if chapter.form in (Form.ARTICLES, Form.GAME)]
    if len(headings) > _HEADINGS_LISTED:
        headings[_HEADINGS_LISTED:] = ["and more"]
    contents = " · ".join(headings)
    news = Link(layout.name, path, contents, issue.published.isoformat())
    return (Card(Link(layout.numbering, path, layout.date), contents, news=(news,)),)


def _picture(blob: str) -> str:
    return f"maps/{blob[:20]}.png"


def sheets(library: VariantLibrary) -> Iterator[SitePart]:
    """One variant may be based on another, so a change to any file is a change to all."""
    files = sorted(file for folder in library.folders.values() for file in folder.iterdir() if file.is_file())
    stamp = digest([(file.name, file.stat().st_mtime_ns) for file in files])
    for variant_id in library.folders:
        yield SitePart(f"variant {variant_id}", stamp, partial(_write_sheet, variant_id))


def _write_sheet(variant_id: str, printer: Printer) -> tuple[Card, ...]:
    try:
        variant = printer.transaction.services.library.by_id(variant_id)
    except VariantError as error:
        log.warning("The site leaves out a variant that can't be played: %s", error)
        return ()
    path, example = sheet_path(variant_id), play.view(variant, play.opening(variant, "rules"), None)
    edition = digest(json.dumps(variant.data, default=str))[:10]
    picture = printer.map(f"{path.removesuffix('.html')}-{edition}.png", variant, example, (), variant.name)
    printer.page("sheet.html", path, variant=variant, picture=picture, game=None, settings="")
    return (Card(Link(variant.name, path, f"{len(variant.played_powers)} players"), variant.summary),)
