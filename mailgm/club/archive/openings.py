"""The page of each game that needs players: its own settings, rules and map."""

from collections.abc import Iterator
from functools import partial

from mailgm.club.archive.writer import PartWriter, SitePart, digest, game_rules_path
from mailgm.club.context import Transaction
from mailgm.club.games import settings, setup
from mailgm.reports.site.contents import Card
from mailgm.rules import play
from mailgm.rules.position import Position
from mailgm.rules.records import encode
from mailgm.store.games import Game


def parts(transaction: Transaction) -> Iterator[SitePart]:
    """Yield a part for each game that needs players. When one starts, its own pages take over at the same address."""
    for game in setup.games_wanting_players(transaction):
        map_version = digest(game.seed, game.ruleset_digest, encode(_position_to_show(game)))
        stamp = digest(map_version, game.settings)
        yield SitePart(f"opening {game.name}", stamp, partial(_write, game, map_version))


def _position_to_show(game: Game) -> Position:
    """Return the position that the GM has set up. If there is none, whatever the seed has drawn stays unseen."""
    position = game.position
    if position == play.opening(game.variant, game.seed):
        position = play.opening(game.variant, "rules")
    return play.view(game.variant, position, None)


def _write(game: Game, map_version: str, writer: PartWriter) -> tuple[Card, ...]:
    map_path = f"games/{game.name}/opening-{map_version[:10]}.png"
    picture = writer.map(map_path, game.variant, _position_to_show(game), (), f"{game.label}: the start")
    writer.page(
        "sheet.html",
        game_rules_path(game.name),
        variant=game.variant,
        picture=picture,
        game=None,
        opening=game.name,
        settings="\n".join(settings.in_words(game)),
    )
    return ()
