"""Who may do what. Every decision that turns on who a letter's sender is, or on how it was proved, is made here.

There are two questions. Is the sender the right person: a player, the game's GM, one of the zine's editors? If not,
the command is refused. And does the letter's proof reach that far? A reply key is good for only one game and one role,
because mail gets forwarded. If the key is the wrong one, the letter waits for a YES.

`admit` applies a command's own `CommandSpec`. The other functions are for rules that depend on its arguments.
"""

from collections.abc import Collection

from sqlalchemy import select

from mailgm.club.commands import lateness
from mailgm.club.commands.refusal import NeedsYesError, RefusalError
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import CommandSpec, InFreeText, Who
from mailgm.club.context import Transaction
from mailgm.club.games import seats
from mailgm.language.commands import Command
from mailgm.parts import is_by_hand
from mailgm.store.games import Game, GameState, Member, MemberKind, Seat
from mailgm.store.people import Person, Role

_STATES = {
    GameState.FORMING: "hasn't started yet",
    GameState.RUNNING: "is running",
    GameState.PAUSED: "is paused",
    GameState.ENDED: "is over",
    GameState.CLOSED: "is over",
}


def admit(request: Request, spec: CommandSpec) -> None:
    """Refuse or hold a command, unless this sender may give it now."""
    if spec.who is Who.EDITOR:
        require_editor(request)
    elif spec.who is Who.PLAYER:
        require_seat(request)
    elif spec.who is not Who.ANYONE:
        _require_gm(request, impartial=spec.who is Who.REFEREE)
    if spec.when is not None:
        require_state(request.require_game(), spec.when)
    if spec.needs_board:
        _require_board(request.require_game())
    changes_a_game = spec.who not in (Who.ANYONE, Who.EDITOR) and not spec.looks_only
    if changes_a_game and request.confirmed:
        lateness.require_same_phase(request, request.require_game())
    if spec.needs_yes:
        require_yes_for(request, spec)


def require_state(game: Game, states: Collection[GameState]) -> None:
    """Refuse unless the game is in one of these states."""
    if game.state not in states:
        raise RefusalError(f"The game {game.label} {_STATES[game.state]}.")


def _require_board(game: Game) -> None:
    if is_by_hand(game.variant):
        raise RefusalError(f"The game {game.label} is judged by hand, so the judge has no board for it.")


# How far the letter's proof reaches.


def act_as(request: Request, game: Game, role: Role) -> None:
    """Let the sender act in this role in this game, or hold the letter if its key is for another."""
    taken_by_this_letter = (game.id, role) in request.progress.roles_taken
    if not (taken_by_this_letter or request.proof.covers(game.id, role)):
        raise NeedsYesError(_why_key_falls_short(request, game))
    request.selection.role = role


def _why_key_falls_short(request: Request, game: Game) -> str:
    advice = f"Next time, reply to a mail about {game.label}, and you won't be asked."
    if request.proof.answers_issue:
        return f"It is a reply to an issue of the zine, and issues get passed round. {advice}"
    if request.proof.covers(None, None):
        return f"It is a reply to a mail that was about no game. {advice}"
    if request.proof.covers(game.id, None):
        return f"It came to a reply address that is for another role in {game.label}."
    return f"It came to a reply address that is for another game. {advice}"


def act_as_outsider(request: Request, game: Game | None) -> None:
    """Let the sender deal with a game in no particular role, or hold the letter if its key is for another game."""
    if request.proof.covers(None, None):
        return
    if game and request.proof.covers(game.id, None):
        return
    request.require_yes("It came to a reply address that is for another game.")


def require_yes_for(request: Request, spec: CommandSpec) -> None:
    """Hold a command that does too much harm to be taken on any proof but a YES."""
    request.require_yes(f"{spec.keywords} is always confirmed, since a reply address can be forwarded.")


# Editors and GMs.


def is_editor(request: Request) -> bool:
    """Say whether the sender is one of the zine's GMs."""
    return request.transaction.is_editor(request.person)


def is_gm(request: Request, game: Game) -> bool:
    """Say whether the sender runs this game."""
    return request.person in request.transaction.gamemasters(game)


def may_see_secrets(request: Request, game: Game) -> bool:
    """Say whether the sender runs this game and doesn't play in it."""
    return request.person in request.transaction.referees(game)


def require_editor(request: Request, advice: str = "") -> None:
    """Refuse anyone but the zine's GMs, adding `advice` on what to do instead."""
    if not is_editor(request):
        raise RefusalError(f"Only the zine's gamesmasters can do that. {advice}".rstrip())
    if request.proof.answers_issue and not request.proof.covers(None, Role.GM):
        request.require_yes("It is a reply to an issue of the zine, and issues get passed round.")
    if not request.proof.covers(None, Role.GM):
        request.require_yes("It came to a reply address that is for one game, and it speaks for the whole zine.")


def _require_gm(request: Request, impartial: bool) -> None:
    game = request.require_game()
    if game.practice:
        raise RefusalError("That is a GM's command, and a practice game has no GM.")
    if not is_gm(request, game):
        raise RefusalError(f"Only the GM of {game.label} can do that.")
    has_entered = game.member(request.person, MemberKind.ENTRANT)
    if impartial and (has_entered or not may_see_secrets(request, game)):
        raise RefusalError(f"You play in {game.label}, so only its guest GM can do that.")
    act_as(request, game, Role.GM)
    if impartial:
        game.note_secrets_shown(request.person)


def needs_guests_consent(request: Request, game: Game) -> bool:
    """Say whether the sender is a GM with a stake in a game that has begun, and it has a guest GM to ask."""
    return bool(game.turn and game.guest) and not may_see_secrets(request, game)


def require_may_play(game: Game, person: Person) -> None:
    """Refuse a seat to someone who has been shown the game's secrets."""
    if game.member(person, MemberKind.SAW_SECRETS):
        raise RefusalError(f"{person.address} has seen the secrets of {game.label} as its GM, and so can't play in it.")


def require_may_change_seats(request: Request, game: Game) -> None:
    """Refuse a GM who plays in the game, once it has started."""
    if game.in_play and not may_see_secrets(request, game):
        raise RefusalError(f"You play in {game.label}, so only its guest GM can change a seat.")


def speaks_as_gm(request: Request, game: Game) -> bool:
    """Say whether a command open to both comes from the GM and not from a power, and if so check the GM's proof."""
    if not is_gm(request, game) or request.seat_in(game):
        return False
    act_as(request, game, Role.GM)
    return True


# Players.


def require_seat(request: Request) -> Seat:
    """Return the seat that the letter speaks for, or refuse. A standby doesn't speak for one yet."""
    game = request.require_game()
    seat = request.seat_in(game)
    if seat is None or seat.standby is request.person:
        hint = " To write for a power, put BECOME and its name first." if is_gm(request, game) else ""
        raise RefusalError(f"You don't play in {game.label}.{hint}")
    if not request.selection.became:
        act_as(request, game, Role.PLAYER)
    return seat


def require_seat_to_order(request: Request) -> Seat:
    """Return the seat whose orders the letter deals with, or refuse. A standby may give shadow orders."""
    game = request.require_game()
    seat = request.seat_in(game) or require_seat(request)
    if not request.selection.became:
        act_as(request, game, Role.PLAYER)
    return seat


def require_may_order(request: Request, names_phase: bool) -> Seat:
    """Return the seat whose orders the letter may change now, or refuse if it is too late."""
    game = request.require_game()
    seat = require_seat_to_order(request)
    lateness.require_meant_for_this_phase(request, game, names_phase)
    # The GM may change orders that are locked, and a decoy's orders are never stored.
    if not (request.selection.became or request.selection.decoy):
        lateness.require_orders_in_time(request, game, seat)
    return seat


def require_voter(request: Request) -> Seat:
    """Return the seat that the letter votes for, or refuse."""
    seat = require_seat(request)
    game = request.require_game()
    lateness.require_same_phase(request, game)
    if not game.survives(seat.power):
        raise RefusalError("A power that is out of the game has no vote.")
    return seat


def require_entrant(request: Request, game: Game) -> None:
    """Refuse someone who has neither entered this forming game nor been seated in it."""
    entry = game.member(request.person, MemberKind.ENTRANT, MemberKind.APPLICANT, MemberKind.PLAYED)
    if not (entry or game.seat_of(request.person)):
        raise RefusalError(f"You haven't entered {game.label}. Say JOIN {game.name} first.")
    act_as(request, game, Role.PLAYER)


def require_may_make_statement(request: Request, game: Game) -> None:
    """Refuse an end-game statement from someone who had no part in the game, or is still in it."""
    seat = request.seat_in(game)
    is_out = not game.survives(seat.power) if seat else game.member(request.person, MemberKind.PLAYED)
    if game.in_play and not is_out:
        raise RefusalError(
            f"The game {game.label} {_STATES[game.state]}, so only those who are out of it can make a statement."
        )
    if not (game.member(request.person, MemberKind.PLAYED) or is_gm(request, game)):
        raise RefusalError("Only those who played in a game or ran it make statements.")
    act_as_outsider(request, game)


def speaks_as_past_player(request: Request, game: Game) -> bool:
    """Say whether the sender once played in the game and has no seat now, and if so check their proof."""
    if not game.member(request.person, MemberKind.PLAYED) or request.seat_in(game):
        return False
    act_as_outsider(request, game)
    return True


def require_own_behalf(request: Request) -> None:
    """Refuse a GM who, after BECOME, would change what belongs to the player in every game."""
    if request.selection.became:
        raise RefusalError("Only the player can do that, since it is for all their games. SEAT moves this one's seat.")


def power_whose_secrets_show(request: Request, game: Game) -> str | None:
    """Return the power whose secrets the sender may see in this game, if there is one."""
    if game is request.selection.game:
        seat = request.seat_in(request.require_game())
    else:
        seat = game.seat_of(request.person)
    if seat is None or seat.standby is request.person:
        return None
    return seat.power


# Anonymous games, where a refusal must not show who has a seat.


def passes_for_a_player(request: Request, game: Game) -> bool:
    """Say whether the sender may write as a player without having a seat, and if so check their proof.

    An anonymous game's standbys and past players may. If only its players could, then writing would show who plays.
    """
    if not (game.settings.anonymous and game.in_play):
        return False
    person = request.person
    if game.member(person, MemberKind.PLAYED):
        passes = request.selection.decoy is not None or game.seat_of(person) is None
    else:
        eligible = not seats.why_not_eligible(request.transaction, game, person)
        passes = eligible and person in members_in_reach(request.transaction, game, MemberKind.STANDBY)
    if passes:
        act_as_outsider(request, game)
    return passes


def members_in_reach(transaction: Transaction, game: Game, *standings: MemberKind) -> set[Person]:
    """Find the people who have one of these standings, either in this game or for any game."""
    this_game_or_any = (Member.game_id == game.id) | Member.game_id.is_(None)
    members = transaction.session.scalars(select(Member).where(Member.standing.in_(standings), this_game_or_any))
    return {member.person for member in members}


def require_may_stand_by(request: Request, game: Game) -> None:
    """Refuse an offer to stand by from someone who could never be given a seat in the game.

    In an anonymous game a refusal would prove that the sender has a seat. So the offer is taken, and never called on.
    """
    if game.settings.anonymous and not is_gm(request, game):
        return
    why = seats.why_not_eligible(request.transaction, game, request.person)
    if why:
        raise RefusalError(why)


# Which lines count as commands at all. These are asked while a letter is read, before it is proved.


def is_for_gms(spec: CommandSpec) -> bool:
    """Say whether only a game's GM or one of the zine's editors may give the command."""
    return spec.who in (Who.GM, Who.REFEREE, Who.EDITOR)


def is_editors_address(transaction: Transaction, address: str) -> bool:
    """Say whether this is the address of one of the zine's GMs, who may never have written before."""
    return address in transaction.config.judge.gamemasters


def may_be_a_gm(transaction: Transaction, address: str, person: Person | None) -> bool:
    """Say whether the sender is an editor, or the GM of any game."""
    if is_editors_address(transaction, address):
        return True
    if person is None:
        return False
    return any(person in transaction.gamemasters(game) for game in transaction.games_of(person))


def counts_in_free_text(spec: CommandSpec, command: Command) -> bool:
    """Say whether a player's line is this command, in a game judged by hand. "Place 3 in Poland" is an order there."""
    if command.opens_block or command.secret:
        return True
    rule = spec.in_free_text
    if rule is None:
        rule = InFreeText.NEVER if is_for_gms(spec) else InFreeText.BARE_OR_IN_CAPITALS
    in_capitals = command.line.split()[0].isupper()
    match rule:
        case InFreeText.NEVER:
            return False
        case InFreeText.IN_CAPITALS:
            return in_capitals
        case InFreeText.BARE_OR_IN_CAPITALS:
            return in_capitals or not any(command.arguments)
        case InFreeText.ALWAYS:
            return True
