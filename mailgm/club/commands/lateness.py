"""Whether a letter came in time for the phase that is open.

Mail is slow, and a held letter may wait for days. So lateness goes by when a letter arrived, and a letter that was
written for one phase must never act on the next.
"""

from datetime import timedelta

from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.request import Request
from mailgm.club.games import compute
from mailgm.club.turns import nmr
from mailgm.language.phases import phases_named, whole_words
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.store.games import Game, Seat, TurnHold

_MAY_BE_LATE = timedelta(days=1)
_LOCKS = {
    TurnHold.REVIEW: "The phase has closed, and orders are locked while the GM reviews the result.",
    TurnHold.ROLLBACK: "This phase was rolled back. Everyone has seen the orders, so they are locked. Ask the GM.",
}


def require_same_phase(request: Request, game: Game) -> None:
    """Refuse a letter that arrived, or was held, before the present phase opened."""
    if game.id in request.progress.phases_opened:
        return
    turn_when_held = request.turns_when_held.get(game.name)
    held_in_another_turn = turn_when_held and turn_when_held != game.turn
    arrived_earlier = game.turn > 1 and game.opened and request.arrived < game.opened
    # Whatever a wrong clock says, a reply came after the mail that it answers.
    if held_in_another_turn or (arrived_earlier and not _answers_this_turn(request, game)):
        raise RefusalError(f"It was written for a phase that has since run. The game is now in {game.phase_title}.")


def require_meant_for_this_phase(request: Request, game: Game, names_phase: bool) -> None:
    """Refuse or hold a letter that may have been meant for the phase before, though it arrived in this one.

    A letter shows which phase it means by naming it, in its text or its subject, or by replying to mail about it. One
    that does neither, and comes within a day of the last run, waits for a YES.
    """
    require_same_phase(request, game)
    if names_phase or request.selection.names_phase or game.id in request.progress.phases_opened:
        return
    named = _phases_in_subject(request, game)
    if named and max(named) < game.position.phase:
        title = game.variant.calendar.title(max(named))
        raise RefusalError(f"Your subject says {title}, which has already run. The game is now in {game.phase_title}.")
    soon_after_a_run = game.last_run is not None and request.arrived < game.last_run + _MAY_BE_LATE
    if soon_after_a_run and not game.practice and not named and not _answers_this_turn(request, game):
        request.require_yes(
            f"It came soon after the last turn of {game.label} was run, so it may have been meant for that one. "
            f"Say YES only if it is for {game.phase_title}."
        )


def subject_names_season_that_led_here(request: Request, game: Game) -> bool:
    """Say whether the subject names the season whose retreats or builds are now due, as "Fall 1901" does in Winter."""
    named = _phases_in_subject(request, game)
    now = game.position.phase
    if not named or max(named) >= now:
        return False
    phase = game.variant.calendar.after(max(named))
    while phase < now and phase.kind is not PhaseKind.MOVES:
        phase = game.variant.calendar.after(phase)
    return phase.kind is not PhaseKind.MOVES


def require_unlocked(request: Request, game: Game) -> None:
    """Refuse a letter that would change a result that the GM is reviewing, or that everyone has seen."""
    deadline = game.deadline
    # A letter that came before the deadline still counts if it is released while the GM reviews the result.
    beat_the_deadline = deadline is not None and request.arrived <= deadline <= request.transaction.now
    if game.lock and not (game.lock is TurnHold.REVIEW and beat_the_deadline):
        raise RefusalError(_LOCKS[game.lock])


def require_orders_in_time(request: Request, game: Game, seat: Seat) -> None:
    """Refuse orders that are locked or late. After the deadline, only a power with no orders may still send some."""
    require_unlocked(request, game)
    deadline = game.deadline
    if deadline is None or request.arrived <= deadline:
        return
    passed = f"The deadline for {game.phase_title} was {request.local_time(deadline)}"
    if seat.standby is request.person:
        locked = compute.has_what_is_due(game, seat.shadow)
    else:
        locked = compute.has_what_is_due(game, seat.sheet) and not seat.used_grace
    if locked:
        raise RefusalError(f"{passed}, so your orders on file are locked.")
    if nmr.is_after_grace(request.transaction, game, [seat, *compute.silent(game)], request.arrived):
        raise RefusalError(f"{passed}, and the grace period is over too.")


def _answers_this_turn(request: Request, game: Game) -> bool:
    return request.intended_phase.answers == (game.id, game.turn)


def _phases_in_subject(request: Request, game: Game) -> tuple[Phase, ...]:
    subject = request.intended_phase.subject
    # A game may have a name such as "f1901". Any other name stays, since it may be a word of the phase's.
    if phases_named(game.name, game.variant, game.position.phase):
        subject = whole_words(game.name).sub(" ", subject, count=1)
    if not subject.strip():
        return ()
    return phases_named(subject, game.variant, game.position.phase)
