"""Dice, in any game."""

import re

from sqlalchemy import func, select

from mailgm.club.commands import permissions
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, Argument, InFreeText, command
from mailgm.club.games import history
from mailgm.reports.receipts import excerpt
from mailgm.rules.dice import throw
from mailgm.store.games import Game
from mailgm.store.log import LogEntry, Topic

_MOST_DICE = 100
_MOST_SIDES = 1000


@command("ROLL 2d6 [FOR <reason>]", when=IN_PLAY, in_free_text=InFreeText.ALWAYS, argument=Argument.FREE_TEXT)
def roll(request: Request, reply: Reply, dice: str, reason: str | None) -> None:
    """Throws dice for a player or the GM. Each throw is numbered, printed with the next results, and can be checked
    against the game's seed at the end."""
    transaction = request.transaction
    game = request.require_game()
    thrower = _require_thrower(request, game)
    count, sides, bonus = _require_dice(dice)
    # A rollback doesn't take a throw back, or its number would give the same dice again.
    throws = select(func.count()).where(LogEntry.game_id == game.id, LogEntry.topic == Topic.ROLL)
    number = transaction.session.scalars(throws).one() + 1
    thrown = throw(game.seed, number, count, sides)
    history.write(transaction, game, Topic.ROLL, thrown)

    asked = f"{count}d{sides}"
    faces = " ".join(str(face) for face in thrown.faces)
    if bonus:
        asked += f"{bonus:+}"
        faces += f" {bonus:+}"
    why = f" for {excerpt(reason).rstrip('.')}" if reason else ""
    news = f"Throw {thrown.number}, {asked} by {thrower}{why}: {faces}, making {sum(thrown.faces) + bonus}."
    history.add_news(transaction, game, news)
    reply.say(news)


def _require_thrower(request: Request, game: Game) -> str:
    if permissions.speaks_as_gm(request, game):
        return "the GM"
    seat = permissions.require_seat(request)
    if game.settings.anonymous:
        return "a player"
    return game.power_name(seat.power)


def _require_dice(text: str) -> tuple[int, int, int]:
    """Read dice such as 2d6+1 as their number, their sides, and what is added to the total."""
    written = re.findall(r"(\d*)d(\d+)(.*)", text.lower().replace(" ", ""))[0]
    count = int(written[0] or 1)
    sides = int(written[1])
    bonus = int(written[2] or 0)
    if not (1 <= count <= _MOST_DICE and 2 <= sides <= _MOST_SIDES):
        raise RefusalError(f"Throw 1 to {_MOST_DICE} dice, of 2 to {_MOST_SIDES} sides.")
    return count, sides, bonus
