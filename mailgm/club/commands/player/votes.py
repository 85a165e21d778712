"""Secret votes: on ending the game, and on the GM's questions."""

from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, Who, command, understood
from mailgm.club.context import Job
from mailgm.club.games import endings, polls
from mailgm.language.powers import read_power, read_powers
from mailgm.reports.words import listed
from mailgm.rules.spelling import fold
from mailgm.store.games import Seat


def _voter(sitting: Sitting) -> Seat:
    seat = sitting.seat
    sitting.check_phase_open(sitting.game)
    if not sitting.game.position.survives(seat.power):
        raise RefusalError("A power that is out of the game has no vote.")
    return seat


def _vote_to_end(sitting: Sitting, powers: tuple[str, ...]) -> None:
    game, seat = sitting.game, _voter(sitting)
    if out := [
        power for power in powers if power not in game.variant.played_powers or not game.position.survives(power)
    ]:
        raise RefusalError(f"{game.power_name(out[0])} is not in the game.")
    seat.vote = tuple(sorted(powers))
    names = listed(map(game.power_name, seat.vote))
    ending = f"a draw between {names}" if len(powers) > 1 else f"conceding the game to {names}"
    sitting.say(
        f"You vote for {ending}. The vote is secret, needs every surviving player, "
        f"and lapses when {game.phase_title} is run."
    )
    sitting.transaction.defer(Job.COUNT_VOTES, game, lambda: endings.count_votes(sitting.transaction, game))


@command("SET DRAW [powers]", Who.PLAYER, IN_PLAY)
def set_draw(sitting: Sitting, names: str | None) -> None:
    """Votes for a draw between those powers, or all that survive. Every surviving player must vote for the same one."""
    game = sitting.game
    if names and fold(names) in ("no", "off", "none"):
        set_nodraw(sitting)
        return
    everyone = tuple(power for power in game.variant.played_powers if game.position.survives(power))
    with understood():
        named = names and names.strip(".").lower() not in ("all", "dias", "yes", "on")
        powers = read_powers(names, game.variant) if names and named else everyone
    _vote_to_end(sitting, powers)


@command("SET CONCEDE <power>", Who.PLAYER, IN_PLAY)
def set_concede(sitting: Sitting, name: str) -> None:
    """Votes to give that power the game. Every surviving player, its own too, must vote for it."""
    with understood():
        power = read_power(name, sitting.game.variant)
    _vote_to_end(sitting, (power,))


@command("SET NODRAW", Who.PLAYER, IN_PLAY)
def set_nodraw(sitting: Sitting) -> None:
    """Takes back your vote for a draw or a concession."""
    sitting.seat.vote = None
    sitting.say("You don't vote to end the game.")


@command("VOTE YES|NO", Who.PLAYER, IN_PLAY)
def vote(sitting: Sitting, answer: str) -> None:
    """Your answer to the GM's POLL. Only the totals are told."""
    game = sitting.game
    if game.poll is None:
        raise RefusalError("The GM has put no question. To vote for a draw, say SET DRAW.")
    _voter(sitting).ballot = answer.upper() == "YES"
    sitting.say(f"You vote {answer.lower()} on: {game.poll}")
    if all(seat.ballot is not None for seat in polls.voters(game)):
        polls.close(sitting.transaction, game)
