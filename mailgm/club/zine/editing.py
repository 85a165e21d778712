"""Laying out the next issue from the games and the contributions, and publishing it."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from mailgm.club import outbox
from mailgm.club.accounts.ledger import day
from mailgm.club.context import Transaction
from mailgm.club.outbox import paper
from mailgm.club.zine import announcements, game_news, register
from mailgm.club.zine.game_news import GameNews
from mailgm.reports.issue import Layout, body_text, opening_html
from mailgm.reports.issue.clipping import chapters_that_fit
from mailgm.reports.issue.contents import chapters
from mailgm.reports.issue.layout import Article, ArticlePicture
from mailgm.reports.issue.redaction import strike_out, without_addresses
from mailgm.store.log import JudgeRow
from mailgm.store.mail import Enclosure, SharedBody
from mailgm.store.zine import Contribution, Department, Issue

log = logging.getLogger(__name__)

MOST_MAPS = 30
"""With more, an issue could pass the 10 MB at which many servers refuse a mail."""
_HEADINGS_NAMED = 12


@dataclass(frozen=True)
class NextIssue:
    """An issue that has been laid out and not yet published."""

    layout: Layout
    pictures: tuple[Enclosure, ...]
    games: tuple[GameNews, ...]
    contributions: tuple[Contribution, ...]

    @property
    def has_news(self) -> bool:
        """Whether it reports a game or prints any copy."""
        return bool(self.games or self.contributions)


def latest_number(transaction: Transaction) -> int:
    """Return the number of the latest issue, or 0 before the first."""
    return transaction.session.scalar(select(func.max(Issue.number))) or 0


def next_number(transaction: Transaction) -> int:
    """Return the number that the next issue will have."""
    chosen = transaction.session.get_one(JudgeRow, 1).next_issue or 1
    return max(chosen, latest_number(transaction) + 1)


def read_serial(text: str) -> int:
    """Read the number of an issue or a letter from "3", "#3" or "No. 3"."""
    return int(re.sub(r"\D", "", text))


def unprinted(transaction: Transaction, accepted: bool | None = True) -> list[Contribution]:
    """Return the accepted contributions that no issue has printed. With None, return those that await the editor."""
    waiting = select(Contribution).where(Contribution.issue_number.is_(None), Contribution.accepted.is_(accepted))
    return list(transaction.session.scalars(waiting.order_by(Contribution.id)))


def lay_out(transaction: Transaction) -> NextIssue:
    """Put together the next issue as it would be now, without marking anything as printed."""
    judge = transaction.config.judge
    contributions = unprinted(transaction)
    games = _game_news(transaction)
    pictures: list[Enclosure] = []
    for news in games:
        pictures += news.pictures
    for piece in contributions:
        pictures += piece.pictures or ()
    layout = Layout(
        title=judge.title,
        volume=_volume(transaction),
        number=next_number(transaction),
        date=day(transaction.now, judge.timezone),
        editorials=_articles(contributions, Department.EDITORIAL),
        deadlines=announcements.deadlines(transaction),
        openings=announcements.openings(transaction),
        standbys=announcements.standbys(transaction),
        games=tuple(news.pages for news in games),
        articles=_articles(contributions, Department.ARTICLE),
        letters=_articles(contributions, Department.LETTER),
        listings=_articles(contributions, Department.LISTING),
        register=register.listed(transaction),
    )
    distinct = {picture.digest: picture for picture in pictures}
    return NextIssue(_without_keys(transaction, layout), tuple(distinct.values()), tuple(games), tuple(contributions))


def _game_news(transaction: Transaction) -> list[GameNews]:
    """Lay out each game that has news. Where maps are short, every game gets one before any gets a second."""
    waiting = game_news.games_with_news(transaction)
    maps_left = MOST_MAPS
    games = []
    for place, game in enumerate(waiting, 1):
        games_to_come = len(waiting) - place
        most_maps = min(maps_left, max(maps_left - games_to_come, 1))
        news = game_news.of_game(transaction, game, most_maps)
        maps_left -= len(news.pictures)
        games.append(news)
    return games


def store_body(transaction: Transaction, next_issue: NextIssue) -> tuple[SharedBody, tuple[Enclosure, ...]]:
    """Write the issue as text and as HTML, and store each once for all of its copies. Return them and the attachments.

    If the HTML has no room for every chapter, it says so, and the whole text is attached as a file.
    """
    layout = next_issue.layout
    text_digest = outbox.keep(transaction, body_text(layout).encode("utf-8", "replace"))
    shown = chapters_that_fit(layout)
    shown_pictures = set().union(*(chapter.digests for chapter in shown))
    enclosures = []
    for picture in next_issue.pictures:
        content_id = _content_id(picture.digest) if picture.digest in shown_pictures else None
        enclosures.append(replace(picture, content_id=content_id))
    note = ""
    left_out = [chapter.heading for chapter in chapters(layout) if chapter not in shown]
    if left_out:
        whole = Enclosure(text_digest, f"{paper.file_stem(layout)}.txt", "text/plain")
        enclosures.append(whole)
        if len(left_out) > _HEADINGS_NAMED:
            left_out[_HEADINGS_NAMED:] = [f"{len(left_out) - _HEADINGS_NAMED} more"]
        note = (
            f"There is no room in this mail for: {'; '.join(left_out)}. The whole issue is attached, as "
            f"{whole.filename}. To have every issue typeset, write SET FORMAT PDF to the judge."
        )
    html = opening_html(layout, lambda digest: f"cid:{_content_id(digest)}", shown, note)
    html_digest = outbox.keep(transaction, html.encode("utf-8", "replace"))
    return SharedBody(text_digest, html_digest), tuple(enclosures)


def publish(transaction: Transaction) -> None:
    """Store the next issue, and mark all that is in it as printed. Its copies are addressed afterwards, in batches."""
    next_issue = lay_out(transaction)
    layout = next_issue.layout
    body, enclosures = store_body(transaction, next_issue)
    issue = Issue(
        number=layout.number,
        volume=layout.volume,
        published=transaction.now,
        layout=without_addresses(layout),
        subject=layout.name,
        body=body,
        pictures=enclosures,
        paper=paper.enclose_issue(transaction, layout, next_issue.pictures, transaction.now),
        is_free=not next_issue.has_news,
        reported=tuple(news.game.id for news in next_issue.games),
        addressed_to=0,
    )
    transaction.session.add(issue)
    transaction.session.flush()
    for contribution in next_issue.contributions:
        contribution.issue_number = issue.number
    for news in next_issue.games:
        register.designation(transaction, news.game).printed_to = news.last_entry
    log.info("Issue %d is published, and reports %d games", issue.number, len(next_issue.games))


def _volume(transaction: Transaction) -> int:
    """Number the volumes by calendar year, from the year of the first issue."""
    first = transaction.session.scalar(select(Issue).order_by(Issue.number).limit(1))
    if first is None:
        return 1
    zone = ZoneInfo(transaction.config.judge.timezone)
    years = transaction.now.astimezone(zone).year - first.published.astimezone(zone).year
    return max(years, 0) + 1


def _articles(contributions: Sequence[Contribution], department: Department) -> tuple[Article, ...]:
    chosen = [piece for piece in contributions if piece.department is department]
    return tuple(_article(piece) for piece in chosen)


def _article(piece: Contribution) -> Article:
    pictures = tuple(ArticlePicture(picture.digest, picture.filename) for picture in piece.pictures or ())
    return Article(piece.title, _signature(piece), piece.text, piece.is_markdown, pictures, piece.answer)


def _signature(piece: Contribution) -> str:
    if piece.department is Department.LISTING:
        return ""
    if piece.department is Department.LETTER:
        return piece.author.name or "a reader"
    return piece.byline or piece.author.name


def _content_id(digest: str) -> str:
    return f"{digest[:24]}@mailgm.invalid"


def _without_keys(transaction: Transaction, layout: Layout) -> Layout:
    """Strike out keyed addresses. Someone who pastes a mail from the judge into their copy would publish their key."""
    judge_address = transaction.config.judge.address
    name, _, domain = judge_address.rpartition("@")
    keyed_address = rf"{re.escape(name)}\+(?:[\w-]{{1,24}}\.)?[a-z2-7]{{24}}@{re.escape(domain)}"
    return strike_out(layout, re.compile(keyed_address, re.IGNORECASE), judge_address)
