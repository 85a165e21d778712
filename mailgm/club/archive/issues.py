"""The pages of the back issues."""

from collections.abc import Iterator
from functools import partial

from markupsafe import Markup
from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.archive.writer import PartWriter, SitePart, digest, neighbours
from mailgm.club.outbox.paper import IssueToTypeset, typeset
from mailgm.reports.issue import Layout, body_html
from mailgm.reports.issue.contents import ChapterKind, chapters
from mailgm.reports.site.contents import Card, Link
from mailgm.reports.site.privacy import issue_to_publish
from mailgm.store.mail import Enclosure
from mailgm.store.zine import Issue

_HEADINGS_LISTED = 8


def parts(session: Session, paper: str) -> Iterator[SitePart]:
    """Yield a part for each issue's page and another for its PDF, newest first."""
    issues = session.execute(select(Issue.number, Issue.published).order_by(Issue.number.desc())).all()
    links = [Link(f"No. {number}", _page_path(number)) for number, _ in issues]
    for place, (number, published) in enumerate(issues):
        later, earlier = neighbours(links, place)
        stamp = digest(published, earlier, later)
        yield SitePart(f"issue {number}", stamp, partial(_write, number, earlier, later))
        # The PDF is slow to make, and unlike the page it doesn't change when the next issue comes out.
        yield SitePart(f"issue {number} on paper", digest(published, paper), partial(_write_pdf, number, paper))


def _write(number: int, earlier: Link | None, later: Link | None, writer: PartWriter) -> tuple[Card, ...]:
    issue = writer.transaction.session.get_one(Issue, number)
    layout = issue_to_publish(issue.layout)
    path = _page_path(number)
    paths = {picture.digest: _picture_path(picture) for picture in _write_pictures(writer, issue)}
    writer.page(
        "issue.html",
        path,
        numbering=layout.numbering,
        body=Markup(body_html(layout, paths.__getitem__, link_pictures=True)),
        pdf=f"{number}.pdf",
        earlier=earlier,
        later=later,
        all=Link("All issues", "issues.html"),
    )
    contents = _contents(layout)
    news = Link(layout.name, path, contents, issue.published.isoformat())
    return (Card(Link(layout.numbering, path, layout.date), contents, news=(news,)),)


def _write_pdf(number: int, paper: str, writer: PartWriter) -> tuple[Card, ...]:
    issue = writer.transaction.session.get_one(Issue, number)
    layout = issue_to_publish(issue.layout)
    pictures = _write_pictures(writer, issue)
    to_typeset = IssueToTypeset(layout, pictures, paper, writer.masthead.judge, issue.published.isoformat())
    pdf = typeset(to_typeset, lambda picture: writer.content_of(f"issues/{_picture_path(picture)}"))
    writer.file(f"issues/{number}.pdf", pdf)
    return ()


def _write_pictures(writer: PartWriter, issue: Issue) -> tuple[Enclosure, ...]:
    """Write the issue's maps and pictures, and return them. Its other attachments aren't fit to publish."""
    pictures = tuple(each for each in issue.pictures if each.media_type.startswith("image/"))
    for picture in pictures:
        writer.stored_picture(f"issues/{_picture_path(picture)}", picture)
    return pictures


def _contents(layout: Layout) -> str:
    headings = [
        chapter.heading for chapter in chapters(layout) if chapter.form in (ChapterKind.ARTICLES, ChapterKind.GAME)
    ]
    if len(headings) > _HEADINGS_LISTED:
        headings[_HEADINGS_LISTED:] = ["and more"]
    return " · ".join(headings)


def _page_path(number: int) -> str:
    return f"issues/{number}.html"


def _picture_path(picture: Enclosure) -> str:
    """Return where a picture is, relative to its issue's page."""
    extension = picture.media_type.removeprefix("image/")
    return f"maps/{picture.digest[:20]}.{extension}"
