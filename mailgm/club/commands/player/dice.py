"""Dice, in any game."""

import re

from sqlalchemy import func, select

from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, command
from mailgm.club.games import history
from mailgm.reports.receipts import excerpt
from mailgm.rules.dice import throw
from mailgm.store.log import Entry, Topic
from mailgm.store.people import Role

_MOST_DICE, _MOST_SIDES = 100, 1000


@command("ROLL 2d6 [FOR <reason>]", when=IN_PLAY)
def roll(sitting: Sitting, dice: str, reason: str | None) -> None:
    """Throws dice for a player or the GM. Each throw is numbered, printed with the next results, and can be checked
    against the game's seed at the end."""
    transaction, game = sitting.transaction, sitting.game
    if sitting.is_gm(game) and not sitting.own_seat():
        sitting.act_as(game, Role.GM)
        who = "the GM"
    else:
        power = sitting.seat.power
        who = "a player" if game.settings.anonymous else game.power_name(power)
    (written,) = re.findall(r"(\d*)d(\d+)(.*)", dice.lower().replace(" ", ""))
    count, sides, bonus = int(written[0] or 1), int(written[1]), int(written[2] or 0)
    if not (1 <= count <= _MOST_DICE and 2 <= sides <= _MOST_SIDES):
        raise RefusalError(f"Throw 1 to {_MOST_DICE} dice, of 2 to {_MOST_SIDES} sides.")
    # A rollback doesn't take a throw back, or its number would give the same dice again.
    earlier = transaction.session.scalars(
        select(func.count()).where(Entry.game_id == game.id, Entry.topic == Topic.ROLL)
    ).one()
    thrown = throw(game.seed, earlier + 1, count, sides)
    history.write(transaction, game, Topic.ROLL, thrown)
    why = f" for {excerpt(reason).rstrip('.')}" if reason else ""
    added = f" {bonus:+}" if bonus else ""
    news = (
        f"Throw {thrown.number}, {count}d{sides}{added.strip()} by {who}{why}: "
        f"{' '.join(map(str, thrown.faces))}{added}, making {sum(thrown.faces) + bonus}."
    )
    history.add_news(transaction, game, news)
    sitting.say(news)
