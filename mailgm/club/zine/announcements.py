"""The standing parts of an issue: deadlines, openings and the waiting standbys."""

from collections.abc import Iterable

from sqlalchemy import select

from mailgm.club.context import Transaction
from mailgm.club.games import seats, setup
from mailgm.reports.issue.layout import Deadline, Opening
from mailgm.reports.times import write_moment
from mailgm.reports.words import counted
from mailgm.store.games import Game, GameState, Member, Standing
from mailgm.store.people import Person

_OFFER = "To offer, write STANDBY to the judge."


def deadlines(transaction: Transaction) -> tuple[Deadline, ...]:
    """The soonest first, and paused games last."""
    games = _games(transaction, GameState.RUNNING, GameState.PAUSED)
    games.sort(key=lambda game: (game.deadline is None, game.deadline or transaction.now))
    zone = transaction.config.judge.timezone
    return tuple(
        Deadline(game.name, game.phase_title, write_moment(game.deadline, zone) if game.deadline else "paused")
        for game in games
    )


def openings(transaction: Transaction) -> tuple[Opening, ...]:
    short = (
        Opening(
            game.name,
            game.variant.name,
            needed,
            _names([*game.players, *game.people(Standing.ENTRANT)]),
            game.settings.approval,
        )
        for game in _games(transaction, GameState.FORMING)
        if (needed := setup.wanted(game)) > 0
    )
    return (*short, *(Opening(game.name, game.variant.name, 0) for game in seats.games_wanting_standbys(transaction)))


def standbys(transaction: Transaction) -> str:
    """A standby who might take a country in an anonymous game isn't named, since the change of seat is printed."""
    games = {game.id: game for game in _games(transaction, GameState.FORMING, GameState.RUNNING, GameState.PAUSED)}
    offers: dict[int | None, list[Person]] = {None: []}
    for member in transaction.session.scalars(
        select(Member).where(Member.standing == Standing.STANDBY).order_by(Member.id)
    ):
        game = games.get(member.game_id or 0)
        seated = game and not game.settings.anonymous and game.member(member.person, Standing.PLAYED)
        if member.game_id is None or (game and not seated):
            offers.setdefault(member.game_id, []).append(member.person)
    sentences = []
    for game_id, people in offers.items():
        concerned = [games[game_id]] if game_id else games.values()
        unnamed = any(game.settings.anonymous for game in concerned)
        who = counted(len(people), "volunteer") if unnamed else ", ".join(_names(people))
        sentences += [f"Standing by for {games[game_id].name if game_id else 'any game'}: {who}."] if people else []
    return " ".join([*(sentences or ["No standby is waiting."]), _OFFER])


def _games(transaction: Transaction, *states: GameState) -> list[Game]:
    return list(transaction.session.scalars(select(Game).where(Game.state.in_(states)).order_by(Game.id)))


def _names(people: Iterable[Person]) -> tuple[str, ...]:
    """By the alphabet, since the order of the seats would show who has which."""
    names = sorted(person.name for person in people)
    nameless = names.count("")
    return (*names[nameless:], *([counted(nameless, "unnamed player")] if nameless else []))
