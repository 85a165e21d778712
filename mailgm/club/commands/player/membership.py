"""Standing by for a game, following one, and giving up any tie to one."""

from sqlalchemy import select

from mailgm.club.commands import lateness, permissions
from mailgm.club.commands.player import practice
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import (
    IN_PLAY,
    NOT_OVER,
    Argument,
    Example,
    InFreeText,
    InOwnWords,
    Situation,
    command,
)
from mailgm.club.context import Job
from mailgm.club.games import seats, setup, waiting
from mailgm.club.games.history import SeatChange
from mailgm.store.games import Game, Member, MemberKind

_ON_THE_RECORD = {MemberKind.PLAYED, MemberKind.SAW_SECRETS}
"""The ties to a game that no one can give up, because they bar their holder from a later seat in it."""


@command(
    "STANDBY [game]",
    in_free_text=InFreeText.IN_CAPITALS,
    example=Example("STANDBY", Situation.OUTSIDE, rank=4),
    argument=Argument.GAME,
)
def standby(request: Request, reply: Reply, name: str | None) -> None:
    """Offers to replace a player who drops out of that game, or with no name, of any game."""
    if name:
        _stand_by_for(request, reply, request.require_game(name))
    else:
        _stand_by_for_any(request, reply)


def _stand_by_for(request: Request, reply: Reply, game: Game) -> None:
    permissions.require_state(game, NOT_OVER)
    permissions.require_may_stand_by(request, game)
    permissions.act_as_outsider(request, game)
    if not game.member(request.person, MemberKind.STANDBY):
        game.members.append(Member(person=request.person, standing=MemberKind.STANDBY))
    reply.say(_standing_by(game.name))
    request.selection.select(game)
    if game.settings.anonymous:
        reply.say("No past or present player of this game is asked. Everyone gets this same answer.")
    seats.call_standbys(request.transaction, game)


def _stand_by_for_any(request: Request, reply: Reply) -> None:
    transaction = request.transaction
    permissions.act_as_outsider(request, None)
    if not _offers_for_any_game(request):
        transaction.session.add(Member(person=request.person, standing=MemberKind.STANDBY))
    reply.say(_standing_by("any game"))
    for game in seats.games_wanting_standbys(transaction):
        seats.call_standbys(transaction, transaction.game(game.id))


def _standing_by(which: str) -> str:
    return f"You are a standby for {which}. You will be asked when one is needed. WITHDRAW takes the offer back."


def _offers_for_any_game(request: Request) -> list[Member]:
    offers = select(Member).where(Member.person_id == request.person.id, Member.game_id.is_(None))
    return list(request.transaction.session.scalars(offers))


@command(
    "OBSERVE <game>",
    example=Example("OBSERVE {open_game}", Situation.OUTSIDE, rank=6),
    in_own_words=InOwnWords.OBEYED,
    argument=Argument.GAME,
)
def observe(request: Request, reply: Reply, name: str | None) -> None:
    """Sends you one game's results and broadcasts."""
    game = request.require_game(name)
    permissions.require_state(game, NOT_OVER)
    permissions.act_as_outsider(request, game)
    request.selection.select(game)
    if not game.member(request.person, MemberKind.OBSERVER):
        game.members.append(Member(person=request.person, standing=MemberKind.OBSERVER))
    reply.say(f"You will get the results of {game.label}. WITHDRAW {game.name} stops them.")


@command(
    "WITHDRAW [game]",
    in_free_text=InFreeText.IN_CAPITALS,
    example=Example("WITHDRAW {game}", Situation.WAITING, rank=9),
    argument=Argument.GAME,
)
def withdraw(request: Request, reply: Reply, name: str | None) -> None:
    """Stops observing a game or standing by for it, or leaves it before it starts. A player uses RESIGN."""
    game = request.selection.game
    if name or request.selection.failure:
        game = request.require_game(name)
    if game and game.in_play and _seems_to_play(request, game):
        raise RefusalError("You play in this game. To give up your seat, say RESIGN.")
    permissions.act_as_outsider(request, game)
    offers = [] if name else _offers_for_any_game(request)
    was_asked_for_orders = game is not None and game.shadowed_by(request.person) is not None
    has_left = game is not None and _leave(request, reply, game)
    if not (has_left or offers):
        raise RefusalError("You have nothing to withdraw from.")
    for offer in offers:
        request.transaction.session.delete(offer)
    if offers:
        reply.say("You are no longer a standby for any game.")
    elif was_asked_for_orders and _offers_for_any_game(request):
        reply.say("You still stand by for any game, so you may be asked again. WITHDRAW by itself takes that back.")


def _seems_to_play(request: Request, game: Game) -> bool:
    """Say whether the sender has a seat, or after DECOY, whether they pretend to."""
    if request.selection.decoy and game is request.selection.game:
        return request.seat_in(request.require_game()) is not None
    return game.seat_of(request.person) is not None


def _leave(request: Request, reply: Reply, game: Game) -> bool:
    """Give up every tie to a game but a seat in play, and say whether there was any."""
    transaction = request.transaction
    person = request.person
    started = game.turn != 0
    ties = [member for member in game.members if member.person is person]
    if started:
        ties = [member for member in ties if member.standing not in _ON_THE_RECORD]
    seat = None if started else game.seat_of(person)
    shadowed = game.shadowed_by(person)
    if not (ties or seat or shadowed):
        return False
    if not started and person in setup.entered(game):
        waiting.tell_of_change(transaction, game, person)
    for member in ties:
        game.members.remove(member)
    if seat:
        seat.player = None
    if shadowed:
        shadowed.standby = None
        shadowed.shadow = None
        transaction.defer(Job.CALL_STANDBYS, game, lambda: seats.call_standbys(transaction, game))
    reply.say(f"You have left {game.label}.")
    return True


@command(
    "RESIGN",
    example=Example("RESIGN", Situation.PRACTISING, rank=9),
    divides_orders=True,
    never_chat=True,
    about_a_game=True,
)
def resign(request: Request, reply: Reply) -> None:
    """Gives up your seat for good. A standby takes it, if there is one. A practice game is deleted."""
    game = request.require_game()
    if game.practice:
        practice.resign(request, reply, game)
        return
    seat = request.seat_in(game)
    standings = {member.standing for member in game.members if member.person is request.person}
    if not (seat or standings - _ON_THE_RECORD):
        raise RefusalError(f"You don't play in {game.label}.")
    permissions.require_state(game, NOT_OVER)
    permissions.require_yes_for(request, resign)
    if request.selection.decoy:
        reply.say(f"You have resigned from {game.label}.")
        return
    if seat and seat.player is None:
        raise RefusalError("There is no player in that seat to resign.")
    lateness.require_same_phase(request, game)
    if seat and game.state in IN_PLAY and seat.standby is not request.person:
        seats.replace_player(request.transaction, game, seat, SeatChange.RESIGNED)
        reply.say(f"You have resigned from {game.label}.")
    else:
        _leave(request, reply, game)
