"""Doing what is due in a game: reminders, grace, and the run itself.

The database is the only record of what is due. Each game has a `wake` time, and once that has come `do_what_is_due`
takes the next step and sets a new one. For one deadline the steps are these:

1. Before the deadline, players who still owe orders are reminded.
2. At the deadline, a player who has sent nothing is told so, and given grace. The others hear of the delay.
3. The game waits for as long as `nmr` says: for grace, and for any fault of the judge's that could cost a player the
   move. While a fault lasts the game stays due, so it is tried again at every look, and runs by itself once the fault
   is mended. The first turn waits for as long as it takes.
4. The phase runs, or goes to the GM to be reviewed or judged by hand.

A game may be looked at any number of times in each step, so whatever must be said only once is kept in `notices`.
"""

import logging
import traceback
from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from mailgm.club import outbox
from mailgm.club.context import Services, Transaction
from mailgm.club.games import compute, deadlines, deletion, endings, motions, offers
from mailgm.club.outbox import notices
from mailgm.club.turns import by_hand, commit, nmr, reminders
from mailgm.parts import is_by_hand
from mailgm.reports import receipts
from mailgm.reports.times import write_moment
from mailgm.store.games import Game, GameState, Seat, TurnHold
from mailgm.store.mail import Letter, LetterState
from mailgm.store.settings import Silence

log = logging.getLogger(__name__)

RETRY_AFTER_FAILURE = timedelta(minutes=10)
"""How long the judge waits before it tries again a game on which it has failed."""
_HELD_LETTERS_LISTED = 50


def next_wake(services: Services, after: datetime) -> datetime | None:
    """Return the first time after this one at which any game must be looked at."""
    with services.database.reading() as session:
        return session.scalar(select(func.min(Game.wake)).where(Game.wake > after))


def due_games(services: Services, now: datetime) -> list[int]:
    """Return the numbers of the games that must be looked at, with the longest overdue first."""
    with services.database.reading() as session:
        return list(session.scalars(select(Game.id).where(Game.wake <= now).order_by(Game.wake, Game.id)))


def do_what_is_due(services: Services, game_id: int, now: datetime, cannot_hear: str | None = None) -> None:
    """Do what is due in one game, in a transaction of its own.

    The mailbox must have been read up to `now`, or else `cannot_hear` must say why letters aren't reaching the
    judge. A game that another process is attending to is left to that process. If the judge fails on a game, its GM is
    told and other games go on.
    """
    still_due = select(Game).where(Game.id == game_id, Game.wake <= now)
    try:
        with services.transaction(now, reads_first=True) as transaction:
            if not services.database.claim(transaction.session, f"game {game_id}"):
                return
            # A letter that is being handled may have the game locked, and is waited for.
            game = transaction.session.scalar(still_due.with_for_update(key_share=True))
            if game:
                _take_next_step(transaction, game, cannot_hear)
    except OperationalError:
        raise  # The trouble is with the database and not with this game, so the caller tries again.
    except Exception as error:
        _put_off_after_failure(services, game_id, now, error)


def _put_off_after_failure(services: Services, game_id: int, now: datetime, error: Exception) -> None:
    # The error's own message might quote a secret, so only its type and its place are logged.
    kind = type(error).__name__
    place = "".join(traceback.format_tb(error.__traceback__))
    log.error("Game %d can't run: %s\n%s", game_id, kind, place)
    with services.transaction(now) as transaction:
        game = transaction.game(game_id)
        _wait(transaction, game, f"the judge has failed on it ({kind}), and the host's log says where")
        game.wake = now + RETRY_AFTER_FAILURE


def _take_next_step(transaction: Transaction, game: Game, cannot_hear: str | None) -> None:
    if _has_unhandled_letters(transaction):
        return  # One of them may hold orders for this game, which stays due.
    if game.practice:
        if not cannot_hear:
            deletion.delete_game(transaction, game)  # It has been left idle, or has been over for some days.
        return
    if game.state is GameState.ENDED:
        if not cannot_hear:
            endings.close(transaction, game)
        return
    deadline = game.deadline
    if game.state is not GameState.RUNNING or deadline is None:
        game.wake = None
        return
    if transaction.now < deadline and not _can_run_early(transaction, game):
        if not cannot_hear:
            reminders.remind(transaction, game, deadline)
        return
    fault = nmr.standing_fault(transaction, game, deadline, cannot_hear)
    if fault:
        _wait(transaction, game, fault)
        return
    # The one player who was against an ending may have left, with no successor, since the last vote was cast.
    endings.count_votes(transaction, game)
    # Players who have all voted to end the game may well have sent no orders, and aren't kept waiting for grace.
    endings.end_if_carried(transaction, game, Silence.NO)
    if game.in_play:
        _meet_deadline(transaction, game, deadline)


def _has_unhandled_letters(transaction: Transaction) -> bool:
    unhandled = select(Letter.id).where(Letter.state == LetterState.WAITING, Letter.arrived <= transaction.now)
    return transaction.session.scalar(unhandled.limit(1)) is not None


def _can_run_early(transaction: Transaction, game: Game) -> bool:
    if not game.settings.early_runs or game.lock or not game.players:
        return False
    if compute.unfinished(game) or any(seat.waits for seat in game.seats):
        return False
    return not (offers.awaits_a_player(transaction, game) or motions.awaits_votes(game))


def _wait(transaction: Transaction, game: Game, fault: str, until: datetime | None = None) -> None:
    """Tell the GM, once for each fault, that the game waits: until this time, or else until the fault is mended."""
    if until is None:
        notices.record(game, notices.WAITING)
    if not notices.record(game, notices.waiting_because(fault)):
        return
    transaction.log_done(game, f"{game.phase_title} waits, and the GM is told why")
    when = "once that is mended and the players have had time to answer"
    if until:
        when = f"no sooner than {write_moment(until, transaction.config.judge.timezone)}"
    text = (
        f"{game.phase_title} is due, but it waits because {fault}. It will run by itself, {when}. "
        "PROCESS runs it anyway, and EXTEND gives everyone more time."
    )
    outbox.tell_gm(transaction, game, "the game is waiting", text)


def _meet_deadline(transaction: Transaction, game: Game, deadline: datetime) -> None:
    """Run the phase, unless a player is owed more time."""
    silent = compute.silent(game)
    if silent and _extend_for_late_results(transaction, game, silent, deadline):
        return
    due = min(deadline, transaction.now)
    after_outage = nmr.after_outages(transaction, game, nmr.Wait(due))
    if not after_outage.is_over(transaction.now):
        _wait(transaction, game, after_outage.fault, after_outage.until)
    if silent:
        reminders.begin_grace(transaction, game, silent, deadline, was_out=bool(after_outage.fault))

    wait = nmr.time_owed(transaction, game, silent, due)
    is_over = wait.is_over(transaction.now)
    if wait.fault and not is_over:
        _wait(transaction, game, wait.fault, wait.until)
    elif notices.record(game, notices.HELD_LETTERS):
        _report_held_letters(transaction, game)

    if not is_over:
        game.wake = wait.until or game.wake
    elif silent and game.turn == 1:
        game.wake = None  # The missing orders will wake the game when they come.
    elif is_by_hand(game.variant):
        by_hand.hand_over(transaction, game)
    elif game.settings.review:
        _hold_for_review(transaction, game)
    else:
        commit.process(transaction, game)


def _extend_for_late_results(transaction: Transaction, game: Game, silent: list[Seat], deadline: datetime) -> bool:
    """Start the time allowed again if a silent player's results went out late. Return whether it did."""
    new_deadline = nmr.deadline_for_late_results(transaction, game, silent, deadline)
    if new_deadline is None or notices.is_recorded(game, notices.LATE_RESULTS):
        return False
    deadlines.set_deadline(transaction, game, new_deadline)
    notices.record(game, notices.LATE_RESULTS)  # Only now, because a new deadline empties the record.
    news = "The last results went out late, so the deadline has been put off."
    deadlines.announce(transaction, game, "a new deadline", news)
    return True


def _report_held_letters(transaction: Transaction, game: Game) -> None:
    held = select(Letter.sender, Letter.why).where(
        Letter.state == LetterState.HELD,
        Letter.game_id == game.id,
        Letter.arrived >= game.opened,
    )
    rows = transaction.session.execute(held.distinct().limit(_HELD_LETTERS_LISTED))
    lines = [f"From {sender}: {why}." for sender, why in rows]
    if lines:
        text = receipts.listing("These letters were never confirmed, and don't count:", lines)
        outbox.tell_gm(transaction, game, "letters still held at the deadline", text)


def _hold_for_review(transaction: Transaction, game: Game) -> None:
    game.lock = game.lock or TurnHold.REVIEW
    game.wake = None
    if notices.record(game, notices.REVIEW):
        transaction.log_done(game, f"{game.phase_title} is held for the GM's review")
        opening = f"Orders are locked. Only you have seen this. Reply PROCESS {game.phase_title} to release it."
        text = f"{opening}\n\n{commit.preview(transaction, game)}"
        outbox.tell_gm(transaction, game, f"{game.phase_title} for your review", text, secret=True)
