"""Proposals to end the game, and secret votes: on ending it, and on the GM's questions."""

from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import require_survivors
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, InFreeText, InOwnWords, Who, command
from mailgm.club.context import Job
from mailgm.club.games import endings, motions
from mailgm.reports.words import listed
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, Motion


@command("SET DRAW [powers]", Who.PLAYER, IN_PLAY, in_free_text=InFreeText.ALWAYS, typed_without_set=True)
def set_draw(request: Request, reply: Reply, names: str | None) -> None:
    """Votes for a draw between those powers, or all that survive. Every surviving player must vote for the same one."""
    game = request.require_game()
    if names and fold(names) in ("no", "off", "none"):
        set_nodraw.act(request, reply)
    else:
        _vote_to_end(request, reply, _require_draw(game, names) or motions.survivors(game))


@command("SET CONCEDE <power>", Who.PLAYER, IN_PLAY, in_free_text=InFreeText.ALWAYS, typed_without_set=True)
def set_concede(request: Request, reply: Reply, name: str) -> None:
    """Votes to give that power the game. Every surviving player, its own too, must vote for it."""
    _vote_to_end(request, reply, _require_one_power(request.require_game(), name))


@command("PROPOSE DRAW [powers]", Who.PLAYER, IN_PLAY, in_free_text=InFreeText.ALWAYS, never_chat=True)
def propose_draw(request: Request, reply: Reply, names: str | None) -> None:
    """Proposes a draw between those powers, or all that survive. It prints unsigned with the next results, is voted on
    by the deadline after, and ends the game if no one is against it."""
    powers = _require_draw(request.require_game(), names)
    if len(powers) == 1:
        raise RefusalError("A draw needs two powers or more. PROPOSE CONCESSION names one.")
    _propose(request, reply, powers)


@command("PROPOSE CONCESSION <power>", Who.PLAYER, IN_PLAY, in_free_text=InFreeText.ALWAYS, never_chat=True)
def propose_concession(request: Request, reply: Reply, name: str) -> None:
    """Proposes giving that power the game, in the same way as PROPOSE DRAW."""
    _propose(request, reply, _require_one_power(request.require_game(), name))


def _require_draw(game: Game, names: str | None) -> tuple[str, ...]:
    """Read the powers of a draw. None come back if it is between all the survivors."""
    powers = require_survivors(game, names)
    if powers == motions.survivors(game):
        return ()
    if len(powers) > 1 and game.settings.dias:
        raise RefusalError("In this game a draw must include all survivors, so name no powers.")
    return powers


def _require_one_power(game: Game, name: str) -> tuple[str, ...]:
    powers = require_survivors(game, name)
    if len(powers) != 1:
        raise RefusalError("A game is conceded to one power. Please name it.")
    return powers


def _propose(request: Request, reply: Reply, powers: tuple[str, ...]) -> None:
    game = request.require_game()
    seat = permissions.require_voter(request)
    ending = motions.in_words(game, Motion(powers=powers))
    is_open = any(motion.is_proposal and motion.powers == powers for motion in motions.open_motions(game))
    if not request.selection.decoy:
        motions.propose(game, powers, seat)
    if is_open:
        reply.say(f"That is already being voted on, and you now vote yes: {ending}")
        return
    reply.say(
        f"You propose: {ending} It will print, unsigned, with the next results, and be voted on by the deadline after. "
        "You count as voting yes unless you then say VOTE NO."
    )


def _vote_to_end(request: Request, reply: Reply, powers: tuple[str, ...]) -> None:
    game = request.require_game()
    seat = permissions.require_voter(request)
    seat.vote = powers
    names = listed(game.power_name(power) for power in seat.vote)
    ending = f"a draw between {names}" if len(powers) > 1 else f"conceding the game to {names}"
    reply.say(
        f"You vote for {ending}. The vote is secret, needs every surviving player, "
        f"and lapses when {game.phase_title} is run."
    )
    transaction = request.transaction
    transaction.defer(Job.COUNT_VOTES, game, lambda: endings.count_votes(transaction, game))


@command("SET NODRAW", Who.PLAYER, IN_PLAY, typed_without_set=True, in_own_words=InOwnWords.OBEYED)
def set_nodraw(request: Request, reply: Reply) -> None:
    """Takes back your vote for a draw or a concession."""
    game = request.require_game()
    seat = permissions.require_seat(request)
    seat.vote = None
    if not request.selection.decoy:
        motions.take_back_support(game, seat)
    reply.say("You don't vote to end the game.")
    if any(motion.is_proposal for motion in motions.open_motions(game)):
        reply.say("A proposal to end it is open. To vote against that, say VOTE NO.")


@command("VOTE YES|NO [number]", Who.PLAYER, IN_PLAY, in_free_text=InFreeText.ALWAYS, never_chat=True)
def vote(request: Request, reply: Reply, answer: str, number: str | None = None) -> None:
    """Your secret answer to a proposal or to the GM's POLL. Add its number if several are open."""
    game = request.require_game()
    motion = _require_motion(game, number)
    seat = permissions.require_voter(request)
    reply.say(f"You vote {answer.lower()} on: {motions.in_words(game, motion)}")
    if request.selection.decoy:
        return
    motion = motions.cast(game, motion, seat, answer.upper() == "YES")
    if not motion.is_proposal and motions.all_have_voted(game, motion):
        motions.close_poll(request.transaction, game, motion)


@command("", Who.PLAYER, IN_PLAY, in_free_text=InFreeText.ALWAYS)
def vote_by_number(request: Request, reply: Reply, number: str, answer: str) -> None:
    """The same as VOTE, with the number first."""
    vote.act(request, reply, answer, number)


def _require_motion(game: Game, number: str | None) -> Motion:
    open_motions = motions.open_motions(game)
    if not open_motions:
        raise RefusalError("There is no question to vote on now. PROPOSE DRAW puts one with the next results.")
    meant = [motion for motion in open_motions if number is None or motion.number == int(number)]
    if len(meant) != 1:
        choices = "".join(f"\n  {line}" for line in motions.numbered(game))
        raise RefusalError(
            f"Say which, by its number, as in VOTE YES {open_motions[0].number}. These are open:{choices}"
        )
    return meant[0]
