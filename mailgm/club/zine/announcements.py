"""The parts that every issue has: deadlines, openings and the waiting standbys."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import select

from mailgm.club.context import Transaction
from mailgm.club.games import seasons, seats, setup
from mailgm.reports.issue.layout import DeadlineLine, GameOpening
from mailgm.reports.times import write_moment
from mailgm.reports.words import counted
from mailgm.store.games import Game, GameState, Member, MemberKind
from mailgm.store.people import Person


def deadlines(transaction: Transaction) -> tuple[DeadlineLine, ...]:
    """List the deadlines of the games in play, with the soonest first and paused games last."""
    games = _games(transaction, GameState.RUNNING, GameState.PAUSED)
    games.sort(key=lambda game: (game.deadline is None, game.deadline or transaction.now))
    rows = []
    for game in games:
        when = write_moment(game.deadline, transaction.config.judge.timezone) if game.deadline else "paused"
        rows.append(DeadlineLine(game.heading, seasons.title_of_deadline(game), when))
    return tuple(rows)


def openings(transaction: Transaction) -> tuple[GameOpening, ...]:
    """List the games that need players, and then those that need a standby."""
    rows = []
    for game in setup.games_wanting_players(transaction):
        names = _names(setup.entered(game))
        rows.append(GameOpening(game.name, game.variant.name, setup.wanted(game), names, game.settings.approval))
    for game in seats.games_wanting_standbys(transaction):
        rows.append(GameOpening(game.name, game.variant.name, 0))
    return tuple(rows)


def standbys(transaction: Transaction) -> str:
    """Write the paragraph that says who is standing by, for any game and for each one."""
    unfinished = _games(transaction, GameState.FORMING, GameState.RUNNING, GameState.PAUSED)
    games = {game.id: game for game in unfinished}
    for_any_game, by_game = _volunteers(transaction, games)
    sentences = []
    if for_any_game:
        sentences.append(_standing_by("any game", for_any_game, unfinished))
    for game, people in by_game.items():
        sentences.append(_standing_by(game.name, people, [game]))
    if not sentences:
        sentences.append("No standby is waiting.")
    return " ".join([*sentences, "To offer, write STANDBY to the judge."])


def _volunteers(transaction: Transaction, games: Mapping[int, Game]) -> tuple[list[Person], dict[Game, list[Person]]]:
    """Return those who stand by for any game, and those who stand by for each of these."""
    for_any_game = []
    by_game: dict[Game, list[Person]] = {}
    offers = select(Member).where(Member.standing == MemberKind.STANDBY).order_by(Member.id)
    for member in transaction.session.scalars(offers):
        if member.game_id is None:
            for_any_game.append(member.person)
        elif member.game_id in games:
            game = games[member.game_id]
            # One who has taken a seat in an anonymous game is still counted, or the count would show that they had.
            if game.settings.anonymous or not game.member(member.person, MemberKind.PLAYED):
                by_game.setdefault(game, []).append(member.person)
    return for_any_game, by_game


def _standing_by(for_what: str, people: Sequence[Person], games: Sequence[Game]) -> str:
    # A change of seat is printed. So standbys who might take a country in an anonymous game aren't named.
    if any(game.settings.anonymous for game in games):
        who = counted(len(people), "volunteer")
    else:
        who = ", ".join(_names(people))
    return f"Standing by for {for_what}: {who}."


def _games(transaction: Transaction, *states: GameState) -> list[Game]:
    in_those_states = select(Game).where(Game.state.in_(states), ~Game.practice).order_by(Game.id)
    return list(transaction.session.scalars(in_those_states))


def _names(people: Iterable[Person]) -> tuple[str, ...]:
    """Name the people in the order of the alphabet, since the order of the seats would show who has which."""
    everyone = [person.name for person in people]
    names = sorted(name for name in everyone if name)
    nameless = len(everyone) - len(names)
    if nameless:
        names.append(counted(nameless, "unnamed player"))
    return tuple(names)
