"""Laying out the next issue from the games and the copy, and putting it to bed."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.zine import announcements, game_news, register
from mailgm.club.zine.game_news import Chronicle
from mailgm.reports.issue import Layout, body_text, opening_html
from mailgm.reports.issue.discretion import struck, without_addresses
from mailgm.reports.issue.layout import Article
from mailgm.store.mail import Enclosure, SharedBody
from mailgm.store.zine import Contribution, Department, Issue

log = logging.getLogger(__name__)

MOST_MAPS = 30
"""With more, an issue could pass the 10 MB at which many servers refuse a mail."""


@dataclass(frozen=True)
class Dummy:
    """The next issue, made up and not yet published."""

    layout: Layout
    pictures: tuple[Enclosure, ...]
    chronicles: tuple[Chronicle, ...]
    pieces: tuple[Contribution, ...]


def latest_number(transaction: Transaction) -> int:
    return transaction.session.scalar(select(func.max(Issue.number))) or 0


def read_serial(text: str) -> int:
    """The number of an issue or a letter, from "3", "#3" or "No. 3"."""
    return int(re.sub(r"\D", "", text))


def unprinted(transaction: Transaction, accepted: bool | None = True) -> list[Contribution]:
    waiting = Contribution.issue_number.is_(None), Contribution.accepted.is_(accepted)
    return list(transaction.session.scalars(select(Contribution).where(*waiting).order_by(Contribution.id)))


def lay_out(transaction: Transaction) -> Dummy:
    judge, pieces = transaction.config.judge, unprinted(transaction)
    games = game_news.games_with_news(transaction)
    chronicles = tuple(game_news.of_game(transaction, game, number < MOST_MAPS) for number, game in enumerate(games))
    zone, first = ZoneInfo(judge.timezone), transaction.session.get(Issue, 1)
    today = transaction.now.astimezone(zone)
    layout = Layout(
        title=judge.title,
        volume=max(today.year - first.published.astimezone(zone).year, 0) + 1 if first else 1,
        number=latest_number(transaction) + 1,
        date=f"{today.day} {today:%B %Y}",
        editorials=_articles(pieces, Department.EDITORIAL),
        deadlines=announcements.deadlines(transaction),
        openings=announcements.openings(transaction),
        standbys=announcements.standbys(transaction),
        games=tuple(each.pages for each in chronicles),
        articles=_articles(pieces, Department.ARTICLE),
        letters=_articles(pieces, Department.LETTER),
        listings=_articles(pieces, Department.LISTING),
        register=register.listed(transaction),
    )
    pictures = tuple(
        replace(each.picture, content_id=_content_id(each.picture.digest)) for each in chronicles if each.picture
    )
    return Dummy(_without_keys(transaction, layout), pictures, chronicles, tuple(pieces))


def store_body(transaction: Transaction, layout: Layout) -> SharedBody:
    html = opening_html(layout, lambda digest: f"cid:{_content_id(digest)}")
    return SharedBody(
        *(outbox.keep(transaction, body.encode("utf-8", "replace")) for body in (body_text(layout), html))
    )


def publish(transaction: Transaction) -> None:
    """The readers' copies are addressed afterwards, a batch at a time."""
    dummy = lay_out(transaction)
    layout = dummy.layout
    issue = Issue(
        number=layout.number,
        volume=layout.volume,
        published=transaction.now,
        layout=without_addresses(layout),
        subject=layout.name,
        body=store_body(transaction, layout),
        pictures=dummy.pictures,
        reported=tuple(each.game.id for each in dummy.chronicles),
        addressed_to=0,
    )
    transaction.session.add(issue)
    transaction.session.flush()
    for piece in dummy.pieces:
        piece.issue_number = issue.number
    for each in dummy.chronicles:
        register.designation(transaction, each.game).printed_to = each.last_entry
    log.info("Issue %d is published, and reports %d games", issue.number, len(dummy.chronicles))


def _articles(pieces: Sequence[Contribution], department: Department) -> tuple[Article, ...]:
    def signature(piece: Contribution) -> str:
        if department is Department.LISTING:
            return ""
        return piece.author.name or ("a reader" if department is Department.LETTER else "")

    return tuple(Article(p.title, signature(p), p.text) for p in pieces if p.department is department)


def _content_id(digest: str) -> str:
    return f"{digest[:24]}@mailgm.invalid"


def _without_keys(transaction: Transaction, layout: Layout) -> Layout:
    """Someone who pastes a mail from the judge into their copy would otherwise publish their private key."""
    name, _, domain = transaction.config.judge.address.rpartition("@")
    keyed = rf"{re.escape(name)}\+(?:[\w-]{{1,24}}\.)?[a-z2-7]{{24}}@{re.escape(domain)}"
    return struck(layout, re.compile(keyed, re.IGNORECASE), transaction.config.judge.address)
