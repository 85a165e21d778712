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
from mailgm.club.zine import announcements, game_news, register
from mailgm.club.zine.game_news import GameNews
from mailgm.reports.issue import Layout, body_text, opening_html
from mailgm.reports.issue.layout import Article
from mailgm.reports.issue.redaction import strike_out, without_addresses
from mailgm.store.mail import Enclosure, SharedBody
from mailgm.store.zine import Contribution, Department, Issue

log = logging.getLogger(__name__)

MOST_MAPS = 30
"""With more, an issue could pass the 10 MB at which many servers refuse a mail."""


@dataclass(frozen=True)
class NextIssue:
    """An issue that has been laid out and not yet published."""

    layout: Layout
    pictures: tuple[Enclosure, ...]
    games: tuple[GameNews, ...]
    contributions: tuple[Contribution, ...]


def latest_number(transaction: Transaction) -> int:
    """Return the number of the latest issue, or 0 before the first."""
    return transaction.session.scalar(select(func.max(Issue.number))) or 0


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
    games = []
    pictures = []
    for place, game in enumerate(game_news.games_with_news(transaction)):
        news = game_news.of_game(transaction, game, with_map=place < MOST_MAPS)
        games.append(news)
        for picture in news.pictures:
            pictures.append(replace(picture, content_id=_content_id(picture.digest)))
    layout = Layout(
        title=judge.title,
        volume=_volume(transaction),
        number=latest_number(transaction) + 1,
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
    return NextIssue(_without_keys(transaction, layout), tuple(pictures), tuple(games), tuple(contributions))


def store_body(transaction: Transaction, layout: Layout) -> SharedBody:
    """Write the issue as text and as HTML, and store each once for all of its copies to share."""
    text = body_text(layout)
    html = opening_html(layout, lambda digest: f"cid:{_content_id(digest)}")
    return SharedBody(
        text=outbox.keep(transaction, text.encode("utf-8", "replace")),
        html=outbox.keep(transaction, html.encode("utf-8", "replace")),
    )


def publish(transaction: Transaction) -> None:
    """Store the next issue, and mark all that is in it as printed. Its copies are addressed afterwards, in batches."""
    next_issue = lay_out(transaction)
    layout = next_issue.layout
    issue = Issue(
        number=layout.number,
        volume=layout.volume,
        published=transaction.now,
        layout=without_addresses(layout),
        subject=layout.name,
        body=store_body(transaction, layout),
        pictures=next_issue.pictures,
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
    first = transaction.session.get(Issue, 1)
    if first is None:
        return 1
    zone = ZoneInfo(transaction.config.judge.timezone)
    years = transaction.now.astimezone(zone).year - first.published.astimezone(zone).year
    return max(years, 0) + 1


def _articles(contributions: Sequence[Contribution], department: Department) -> tuple[Article, ...]:
    chosen = [piece for piece in contributions if piece.department is department]
    return tuple(Article(piece.title, _signature(piece), piece.text) for piece in chosen)


def _signature(piece: Contribution) -> str:
    if piece.department is Department.LISTING:
        return ""
    if piece.department is Department.LETTER:
        return piece.author.name or "a reader"
    return piece.author.name


def _content_id(digest: str) -> str:
    return f"{digest[:24]}@mailgm.invalid"


def _without_keys(transaction: Transaction, layout: Layout) -> Layout:
    """Strike out keyed addresses. Someone who pastes a mail from the judge into their copy would publish their key."""
    judge_address = transaction.config.judge.address
    name, _, domain = judge_address.rpartition("@")
    keyed_address = rf"{re.escape(name)}\+(?:[\w-]{{1,24}}\.)?[a-z2-7]{{24}}@{re.escape(domain)}"
    return strike_out(layout, re.compile(keyed_address, re.IGNORECASE), judge_address)
