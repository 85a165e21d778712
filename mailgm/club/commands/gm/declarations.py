"""The GM's ending of a game by decree."""

from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import require_survivors
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, CommandSpec, Who, command
from mailgm.club.games import endings, motions
from mailgm.store.games import Outcome, Verdict


@command("DECLARE DRAW [powers] BECAUSE <reason>", Who.REFEREE, IN_PLAY, never_chat=True)
def declare_draw(request: Request, reply: Reply, names: str | None, because: str | None) -> None:
    """Ends the game in a draw between those powers, or all that survive. Your reason is printed with the result."""
    game = request.require_game()
    powers = require_survivors(game, names) or motions.survivors(game)
    if len(powers) < 2:
        raise RefusalError("A draw needs two powers or more. DECLARE WINNER names one.")
    _declare(request, reply, declare_draw, Outcome(Verdict.DRAWN, powers, because or ""))


@command("DECLARE WINNER <power> BECAUSE <reason>", Who.REFEREE, IN_PLAY, never_chat=True)
def declare_winner(request: Request, reply: Reply, names: str, because: str | None) -> None:
    """Ends the game with that power as its winner. Your reason is printed with the result."""
    powers = require_survivors(request.require_game(), names)
    if len(powers) != 1:
        raise RefusalError("Name one power. DECLARE DRAW takes several.")
    _declare(request, reply, declare_winner, Outcome(Verdict.WON, powers, because or ""))


def _declare(request: Request, reply: Reply, spec: CommandSpec, outcome: Outcome) -> None:
    if not outcome.because:
        raise RefusalError("Add BECAUSE and your reason, which goes on the record.")
    permissions.require_yes_for(request, spec)
    game = request.require_game()
    endings.end_by_agreement(request.transaction, game, outcome)
    reply.say(endings.outcome_in_words(game))
