"""The zine's one schedule, for its games' deadlines and its issues."""

from sqlalchemy import select

from mailgm.club.commands.refusal import refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import NOT_OVER, Who, command
from mailgm.club.games import cycle, history
from mailgm.club.zine import timetable
from mailgm.language.dates import WEEK, Schedule, read_schedule
from mailgm.reports.times import write_schedule
from mailgm.reports.words import listed
from mailgm.rules.spelling import fold
from mailgm.store.games import Game


@command("SET ZINE SCHEDULE <schedule>", Who.EDITOR)
def set_zine_schedule(request: Request, reply: Reply, text: str) -> None:
    """Gives one deadline to every game that follows the zine, as in SET ZINE SCHEDULE every 3 weeks on Friday at 18:00.
    An issue goes out when they have run. New games follow it, and SET SCHEDULE ZINE adds another. OFF ends it."""
    transaction = request.transaction
    unfinished = select(Game).where(Game.state.in_(NOT_OVER), ~Game.practice).order_by(Game.name)
    games = transaction.session.scalars(unfinished).all()
    if fold(text) in ("off", "never", "none"):
        current = cycle.zine_timetable(transaction)
        if current:
            transaction.session.delete(current)
            transaction.session.flush()
        for game in games:
            game.follows_zine = False
        reply.say("The zine has no schedule. Each game keeps its own, and issues come out when you say PUBLISH.")
        return
    with refusing_bad_values():
        schedule = read_schedule(text, request.zone())
    shared = timetable.set_schedule(transaction, schedule, for_games=True)
    for game in games:
        if game.follows_zine or _is_new_and_unscheduled(game):
            cycle.follow_zine(game, shared)
        if game.follows_zine and game.in_play:
            history.add_news(transaction, game, f"The zine's deadlines now fall {write_schedule(schedule)}.")
    reply.say(f"The zine's deadlines now fall {write_schedule(schedule)}, first on {request.local_time(shared.due)}.")
    following = [game.name for game in games if game.follows_zine]
    others = [game.name for game in games if not game.follows_zine]
    if following:
        reply.say(f"These games follow it, from their next deadline: {listed(following)}.")
    if others:
        reply.say(f"These keep their own until their GM says SET SCHEDULE ZINE: {listed(others)}.")


def _is_new_and_unscheduled(game: Game) -> bool:
    schedule = game.settings.schedule
    return not game.in_play and schedule == Schedule(WEEK, schedule.zone)
