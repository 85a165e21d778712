"""The pages that gather the rest: the home page, the lists, the openings, the ratings and the feed."""

import uuid
from collections.abc import Iterator, Sequence
from functools import partial

from mailgm.club.accounts import ratings
from mailgm.club.archive.writer import PartWriter, SitePart, digest, game_rules_path
from mailgm.club.context import Transaction
from mailgm.club.games import seats, setup
from mailgm.reports.site import stylesheet
from mailgm.reports.site.contents import Card, Link, Vacancy
from mailgm.store.log import JudgeRow

_FEED_LENGTH = 50


def parts(
    transaction: Transaction, games_stamp: str, games: list[Card], issues: list[Card], variants: list[Card]
) -> Iterator[SitePart]:
    """Yield the part that lists these cards, and the ratings, which can change only when a game does."""
    vacancies = list(_vacancies(transaction))
    house_rules = transaction.session.get_one(JudgeRow, 1).house_rules
    contents = games, issues, variants, vacancies, house_rules
    yield SitePart("lists", digest(contents), partial(_write_lists, *contents))
    yield SitePart("ratings", games_stamp, _write_ratings)


def _vacancies(transaction: Transaction) -> Iterator[Vacancy]:
    for game in setup.games_wanting_players(transaction):
        names = sorted(seats.name_of(person) for person in setup.entered(game))
        rules = game_rules_path(game.name)
        yield Vacancy(game.name, game.variant.name, rules, setup.wanted(game), names, game.settings.approval)
    for game in seats.games_wanting_standbys(transaction):
        yield Vacancy(game.name, game.variant.name, game_rules_path(game.name), 0)


def _write_lists(
    games: Sequence[Card],
    issues: Sequence[Card],
    variants: Sequence[Card],
    vacancies: Sequence[Vacancy],
    house_rules: str,
    writer: PartWriter,
) -> tuple[Card, ...]:
    latest_first = sorted(games, key=lambda card: card.news[-1].at, reverse=True)
    playing = [card for card in latest_first if not card.over]
    finished = [card for card in latest_first if card.over]
    featured = next((card for card in playing if card.picture), None)
    writer.file("style.css", stylesheet())
    writer.page("issues.html", "issues.html", issues=issues)
    writer.page("games.html", "games.html", playing=playing, finished=finished)
    writer.page("openings.html", "openings.html", vacancies=vacancies)
    writer.page("rules.html", "rules.html", variants=variants, house_rules=house_rules)
    _write_feed(writer, [*issues, *games])
    writer.page(
        "home.html", "index.html", playing=playing, games=len(games), shown=featured, issues=issues, vacancies=vacancies
    )
    return ()


def _write_feed(writer: PartWriter, cards: Sequence[Card]) -> None:
    news: list[Link] = []
    for card in cards:
        news += card.news
    news.sort(key=lambda item: item.at, reverse=True)
    # The entries' IDs come from the judge's address, so that they stay the same if the site moves.
    zine_id = uuid.uuid5(uuid.NAMESPACE_URL, f"mailto:{writer.transaction.config.judge.address}")
    writer.page("feed.xml", "feed.xml", news=news[:_FEED_LENGTH], urn=lambda name: uuid.uuid5(zine_id, name).urn)


def _write_ratings(writer: PartWriter) -> tuple[Card, ...]:
    tables = ratings.tables(writer.transaction.session)
    writer.page("ratings.html", "ratings.html", tables=tables, columns=ratings.COLUMNS, how=ratings.HOW)
    return ()
