"""The commands with which someone who is in no game can begin."""

from mailgm.club.context import Transaction
from mailgm.club.games import setup
from mailgm.reports.receipts import listing


def in_words(transaction: Transaction) -> str:
    """List the commands, naming a game that needs players if there is one."""
    open_games = setup.games_wanting_players(transaction)
    replies = []
    if open_games:
        replies.append(f"JOIN {open_games[0].name} - to enter that game")
    else:
        replies.append("STANDBY - to be asked when a seat falls empty")
    if transaction.config.judge.practice:
        replies.append("PRACTICE - to try a game now, against the computer")
    replies += ["RULES - to learn how to play", "HELP - to see what else you can say"]
    return listing("To begin, reply to this mail with one of these commands:", replies)
