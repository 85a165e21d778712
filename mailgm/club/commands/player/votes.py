"""Secret votes: on ending the game, and on the GM's questions."""

from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import require_power, require_powers
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, InFreeText, Who, command
from mailgm.club.context import Job
from mailgm.club.games import endings, polls
from mailgm.reports.words import listed
from mailgm.rules.spelling import fold
from mailgm.store.games import Game


@command("SET DRAW [powers]", Who.PLAYER, IN_PLAY, in_free_text=InFreeText.ALWAYS, typed_without_set=True)
def set_draw(request: Request, reply: Reply, names: str | None) -> None:
    """Votes for a draw between those powers, or all that survive. Every surviving player must vote for the same one."""
    game = request.require_game()
    if names and fold(names) in ("no", "off", "none"):
        set_nodraw.act(request, reply)
    elif names and names.strip(".").lower() not in ("all", "dias", "yes", "on"):
        _vote_to_end(request, reply, require_powers(game, names))
    else:
        _vote_to_end(request, reply, _survivors(game))


@command("SET CONCEDE <power>", Who.PLAYER, IN_PLAY, in_free_text=InFreeText.ALWAYS, typed_without_set=True)
def set_concede(request: Request, reply: Reply, name: str) -> None:
    """Votes to give that power the game. Every surviving player, its own too, must vote for it."""
    power = require_power(request.require_game(), name)
    _vote_to_end(request, reply, (power,))


def _survivors(game: Game) -> tuple[str, ...]:
    return tuple(power for power in game.variant.played_powers if game.position.survives(power))


def _vote_to_end(request: Request, reply: Reply, powers: tuple[str, ...]) -> None:
    game = request.require_game()
    seat = permissions.require_voter(request)
    survivors = _survivors(game)
    for power in powers:
        if power not in survivors:
            raise RefusalError(f"{game.power_name(power)} is not in the game.")
    seat.vote = tuple(sorted(powers))
    names = listed(game.power_name(power) for power in seat.vote)
    ending = f"a draw between {names}" if len(powers) > 1 else f"conceding the game to {names}"
    reply.say(
        f"You vote for {ending}. The vote is secret, needs every surviving player, "
        f"and lapses when {game.phase_title} is run."
    )
    transaction = request.transaction
    transaction.defer(Job.COUNT_VOTES, game, lambda: endings.count_votes(transaction, game))


@command("SET NODRAW", Who.PLAYER, IN_PLAY, typed_without_set=True)
def set_nodraw(request: Request, reply: Reply) -> None:
    """Takes back your vote for a draw or a concession."""
    seat = permissions.require_seat(request)
    seat.vote = None
    reply.say("You don't vote to end the game.")


@command("VOTE YES|NO", Who.PLAYER, IN_PLAY, in_free_text=InFreeText.ALWAYS, never_chat=True)
def vote(request: Request, reply: Reply, answer: str) -> None:
    """Your answer to the GM's POLL. Only the totals are told."""
    game = request.require_game()
    if game.poll is None:
        raise RefusalError("The GM has put no question. To vote for a draw, say SET DRAW.")
    seat = permissions.require_voter(request)
    seat.ballot = answer.upper() == "YES"
    reply.say(f"You vote {answer.lower()} on: {game.poll}")
    if all(voter.ballot is not None for voter in polls.voters(game)):
        polls.close(request.transaction, game)
