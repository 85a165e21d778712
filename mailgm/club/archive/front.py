"""The pages that gather the rest: the home page, the lists, the openings, the ratings and the feed."""

import uuid
from collections.abc import Iterator, Sequence
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from mailgm.club.accounts import ratings
from mailgm.club.archive.printer import Printer, SitePart, digest, sheet_path
from mailgm.club.context import Transaction
from mailgm.club.games import seats, setup
from mailgm.reports.site import stylesheet
from mailgm.reports.site.contents import Card, Vacancy
from mailgm.store.games import Game, GameState, Standing
from mailgm.store.log import Zine

_FEED_LENGTH = 50


def parts(
    transaction: Transaction, games_stamp: str, games: list[Card], issues: list[Card], variants: list[Card]
) -> Iterator[SitePart]:
    vacancies, house_rules = list(_vacancies(transaction)), transaction.session.get_one(Zine, 1).house_rules
    listed = games, issues, variants, vacancies, house_rules
    yield SitePart("lists", digest(listed), partial(_write_lists, *listed))
    yield SitePart("ratings", games_stamp, _write_ratings)


def _vacancies(transaction: Transaction) -> Iterator[Vacancy]:
    new = select(Game).where(Game.state == GameState.FORMING).order_by(Game.id)
    for game in transaction.session.scalars(new.options(selectinload(Game.seats), selectinload(Game.members))):
        if (needed := setup.wanted(game)) > 0:
            entered = sorted(map(seats.name_of, [*game.players, *game.people(Standing.ENTRANT)]))
            rules = (
                sheet_path(game.variant.id) if game.variant.id in transaction.services.library.folders else "rules.html"
            )
            yield Vacancy(game.name, game.variant.name, rules, needed, entered, game.settings.approval)
    for game in seats.games_wanting_standbys(transaction):
        yield Vacancy(game.name, game.variant.name, f"games/{game.name}/rules.html", 0)


def _write_lists(
    games: Sequence[Card],
    issues: Sequence[Card],
    variants: Sequence[Card],
    vacancies: Sequence[Vacancy],
    house_rules: str,
    printer: Printer,
) -> tuple[Card, ...]:
    latest = sorted(games, key=lambda card: card.news[-1].at, reverse=True)
    playing, finished = [card for card in latest if not card.over], [card for card in latest if card.over]
    shown = next((card for card in playing if card.picture), None)
    news = sorted((item for card in (*issues, *games) for item in card.news), key=lambda item: item.at, reverse=True)
    zine = uuid.uuid5(uuid.NAMESPACE_URL, f"mailto:{printer.transaction.config.judge.address}")
    printer.file("style.css", stylesheet())
    printer.page("issues.html", "issues.html", issues=issues)
    printer.page("games.html", "games.html", playing=playing, finished=finished)
    printer.page("openings.html", "openings.html", vacancies=vacancies)
    printer.page("rules.html", "rules.html", variants=variants, house_rules=house_rules)
    printer.page("feed.xml", "feed.xml", news=news[:_FEED_LENGTH], urn=lambda name: uuid.uuid5(zine, name).urn)
    printer.page(
        "home.html", "index.html", playing=playing, games=len(games), shown=shown, issues=issues, vacancies=vacancies
    )
    return ()


def _write_ratings(printer: Printer) -> tuple[Card, ...]:
    tables = ratings.tables(printer.transaction.session)
    printer.page("ratings.html", "ratings.html", tables=tables, columns=ratings.COLUMNS, how=ratings.HOW)
    return ()
