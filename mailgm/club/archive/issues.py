"""The pages of the back issues."""

from collections.abc import Iterator
from functools import partial

from markupsafe import Markup
from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.archive.writer import PartWriter, SitePart, digest, neighbours
from mailgm.reports.issue import Layout, body_html
from mailgm.reports.issue.contents import ChapterKind, chapters
from mailgm.reports.site.contents import Card, Link
from mailgm.reports.site.privacy import issue_to_publish
from mailgm.store.zine import Issue

_HEADINGS_LISTED = 8


def parts(session: Session) -> Iterator[SitePart]:
    """Yield a part for each issue, newest first."""
    issues = session.execute(select(Issue.number, Issue.published).order_by(Issue.number.desc())).all()
    links = [Link(f"No. {number}", _page_path(number)) for number, _ in issues]
    for place, (number, published) in enumerate(issues):
        later, earlier = neighbours(links, place)
        stamp = digest(published, earlier, later)
        yield SitePart(f"issue {number}", stamp, partial(_write, number, earlier, later))


def _write(number: int, earlier: Link | None, later: Link | None, writer: PartWriter) -> tuple[Card, ...]:
    issue = writer.transaction.session.get_one(Issue, number)
    layout = issue_to_publish(issue.layout)
    path = _page_path(number)
    for picture in issue.pictures:
        writer.stored_picture(f"issues/{_picture_path(picture.digest)}", picture)
    writer.page(
        "issue.html",
        path,
        numbering=layout.numbering,
        body=Markup(body_html(layout, _picture_path, link_pictures=True)),
        earlier=earlier,
        later=later,
        all=Link("All issues", "issues.html"),
    )
    contents = _contents(layout)
    news = Link(layout.name, path, contents, issue.published.isoformat())
    return (Card(Link(layout.numbering, path, layout.date), contents, news=(news,)),)


def _contents(layout: Layout) -> str:
    headings = [
        chapter.heading for chapter in chapters(layout) if chapter.form in (ChapterKind.ARTICLES, ChapterKind.GAME)
    ]
    if len(headings) > _HEADINGS_LISTED:
        headings[_HEADINGS_LISTED:] = ["and more"]
    return " · ".join(headings)


def _page_path(number: int) -> str:
    return f"issues/{number}.html"


def _picture_path(blob_digest: str) -> str:
    """Return where a picture is, relative to its issue's page."""
    return f"maps/{blob_digest[:20]}.png"
