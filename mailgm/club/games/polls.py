"""Counting the answers to a question that the GM has put."""

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import history
from mailgm.store.games import Game, Seat


def voters(game: Game) -> list[Seat]:
    """Return the seats that have a vote, which are those with a player and a power that survives."""
    return [seat for seat in game.seats if seat.player and game.position.survives(seat.power)]


def close(transaction: Transaction, game: Game) -> None:
    """Close the game's poll, if it has one, and announce the totals. No one is told how a player voted."""
    if game.poll is None:
        return
    ballots = [seat.ballot for seat in voters(game)]
    count = f"Yes {ballots.count(True)}, no {ballots.count(False)}, not voting {ballots.count(None)}."
    news = f"The poll has closed: {game.poll}\n{count}"
    history.add_news(transaction, game, news)
    outbox.tell_gm(transaction, game, "the poll has closed", news)
    game.poll = None
    for seat in game.seats:
        seat.ballot = None
