"""What is due: reminders, grace, and the run itself. The database is the only record of it."""

import logging
import traceback
from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from mailgm.club import outbox
from mailgm.club.context import Services, Transaction
from mailgm.club.games import anonymity, compute, deadlines, endings
from mailgm.club.outbox import Draft, notices
from mailgm.club.turns import by_hand, commit
from mailgm.parts import is_by_hand
from mailgm.reports import receipts
from mailgm.reports.times import write_moment
from mailgm.reports.words import listed
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game, GameState, Lock, Seat
from mailgm.store.mail import Kind, Letter, LetterState, MailState, Outgoing

log = logging.getLogger(__name__)


def next_wake(services: Services, after: datetime) -> datetime | None:
    with services.database.reading() as session:
        return session.scalar(select(func.min(Game.wake)).where(Game.wake > after))


def due_games(services: Services, now: datetime) -> list[int]:
    with services.database.reading() as session:
        return list(session.scalars(select(Game.id).where(Game.wake <= now).order_by(Game.wake, Game.id)))


def attend(services: Services, game_id: int, now: datetime, mailbox_trouble: str | None = None) -> None:
    """Do what is due in one game. The mailbox must have been read up to `now`, or `mailbox_trouble` say why not."""
    try:
        with services.transaction(now) as transaction:
            due = select(Game).where(Game.id == game_id, Game.wake <= now)
            if game := transaction.session.scalar(due.with_for_update(key_share=True, skip_locked=True)):
                _attend(transaction, game, mailbox_trouble)
    except OperationalError:
        raise
    except Exception as error:
        log.error(
            "Game %d can't run: %s\n%s",
            game_id,
            type(error).__name__,
            "".join(traceback.format_tb(error.__traceback__)),
        )
        with services.transaction(now) as transaction:
            game = transaction.game(game_id)
            _wait(
                transaction, game, f"the judge has failed on it ({type(error).__name__}), and the host's log says where"
            )
            game.wake = now + timedelta(minutes=10)


def _attend(transaction: Transaction, game: Game, mailbox_trouble: str | None) -> None:
    unread = select(Letter.id).where(Letter.state == LetterState.WAITING, Letter.arrived <= transaction.now)
    if transaction.session.scalar(unread.limit(1)):
        return
    if game.state is GameState.ENDED:
        if not mailbox_trouble:
            endings.close(transaction, game)
    elif game.state is not GameState.RUNNING or game.deadline is None:
        game.wake = None
    elif transaction.now < game.deadline and not _ready_early(game):
        if not mailbox_trouble:
            _remind(transaction, game, game.deadline)
    elif obstacle := _obstacle(transaction, game, mailbox_trouble):
        _wait(transaction, game, obstacle)
    else:
        endings.count_votes(transaction, game)  # The one player who was against may have left, with no successor.
        if game.in_play:
            _deadline_falls(transaction, game, game.deadline)


def _ready_early(game: Game) -> bool:
    complete = not compute.unfinished(game) and not any(seat.waits for seat in game.seats)
    return game.settings.early_runs and game.lock is None and complete and bool(game.players)


def _remind(transaction: Transaction, game: Game, deadline: datetime) -> None:
    times = deadlines.reminder_times(game)
    passed = [time for time in times if time <= transaction.now]
    game.wake = min([deadline, *(time for time in times if time > transaction.now)])
    if passed and notices.record(game, notices.reminder(passed[-1])) and game.lock is None:
        _chase(
            transaction,
            game,
            compute.unfinished(game),
            deadline,
            f"orders due for {game.phase_title}",
            "They are due by",
        )


def _chase(transaction: Transaction, game: Game, seats: list[Seat], by: datetime, subject: str, due: str) -> None:
    """In an anonymous game the mail names no country."""
    if game.settings.anonymous:
        wanted = f"Orders for {game.phase_title} are still wanted in {game.name}. ORDERS shows what you have on file."
        chased = dict.fromkeys(anonymity.to_remind(transaction, game, seats, by), wanted)
    else:
        chased = {seat.player: _lacking(game, seat) for seat in seats if seat.player}
    for person, opening in chased.items():
        text = f"{opening}\n\nReply to this mail with your orders. {due} {write_moment(by, transaction.zone(person))}."
        outbox.send(transaction, person, Draft(Kind.REMINDER, f"{game.name}: {subject}", text, game))


def _lacking(game: Game, seat: Seat) -> str:
    asked = game.variant, play.view(game.variant, game.position, seat.power), seat.power, seat.sheet.orders
    at_risk = seat.misses and game.position.phase.kind is PhaseKind.MOVES and not compute.has_orders(seat.sheet)
    warning = "You missed the last move. If you miss this one too, you will be dropped." if at_risk else ""
    return "\n\n".join(filter(None, [receipts.verdict(*asked), receipts.still_to_order(*asked), warning]))


def _obstacle(transaction: Transaction, game: Game, mailbox_trouble: str | None) -> str | None:
    """A fault of ours that could make a player miss a move."""
    if mailbox_trouble:
        return f"the mailbox can't be read ({mailbox_trouble})"
    players = [player.address for player in game.players]
    results = Outgoing.game_id == game.id, Outgoing.turn == game.turn, Outgoing.kind == Kind.RESULTS
    unsent = select(Outgoing.id).where(*results, Outgoing.state == MailState.QUEUED, Outgoing.recipient.in_(players))
    if transaction.session.scalar(unsent.limit(1)):
        return "the last results have not been sent to every player"
    aside = Letter.state == LetterState.SET_ASIDE, Letter.arrived >= game.opened, Letter.sender.in_(players)
    if number := transaction.session.scalar(select(Letter.id).where(*aside).limit(1)):
        return f"a player's letter, number {number}, has been set aside"
    return None


def _wait(transaction: Transaction, game: Game, why: str) -> None:
    """The game stays due, so each later look tries again."""
    notices.record(game, notices.WAITING)
    if notices.record(game, notices.waiting_because(why)):
        text = (
            f"{game.phase_title} is due, but it waits because {why}. It will run by itself once that is mended. "
            "PROCESS runs it anyway, and EXTEND gives everyone more time."
        )
        outbox.tell_gm(transaction, game, "the game is waiting", text)


def _deadline_falls(transaction: Transaction, game: Game, deadline: datetime) -> None:
    silent, grace_ends = compute.silent(game), deadlines.end_of_grace(game, deadline)
    if silent and _make_up_for_late_results(transaction, game, silent, deadline):
        return
    if notices.record(game, notices.HELD_LETTERS):
        _report_held_letters(transaction, game)
    if silent and game.turn == 1 and notices.record(game, notices.FIRST_TURN):
        names = listed(game.power_name(seat.power) for seat in silent)
        text = f"The first turn waits for orders from {names}. You can also SEAT another player, EXTEND or PROCESS."
        outbox.tell_gm(transaction, game, "the first turn is waiting", text)
    if silent and transaction.now < grace_ends:
        game.wake = grace_ends
        if notices.record(game, notices.GRACE):
            _chase(
                transaction,
                game,
                silent,
                grace_ends,
                "you have missed the deadline",
                "The deadline has passed. Grace ends on",
            )
    elif silent and game.turn == 1:
        game.wake = None
    elif is_by_hand(game.variant):
        by_hand.hand_over(transaction, game)
    elif game.settings.review:
        _hold_for_review(transaction, game)
    else:
        commit.process(transaction, game)


def _make_up_for_late_results(transaction: Transaction, game: Game, silent: list[Seat], deadline: datetime) -> bool:
    """If the judge kept a silent player's results for more than half the time allowed, that time starts again."""
    theirs = Outgoing.recipient.in_([seat.player.address for seat in silent if seat.player])
    results = Outgoing.game_id == game.id, Outgoing.turn == game.turn, Outgoing.kind == Kind.RESULTS
    sent, allowed = (
        transaction.session.scalar(select(func.max(Outgoing.sent)).where(theirs, *results)),
        deadline - (game.opened or deadline),
    )
    if sent is None or sent <= deadline - allowed / 2 or not notices.record(game, notices.LATE_RESULTS):
        return False
    deadlines.set_deadline(transaction, game, max(sent, transaction.now).replace(microsecond=0) + allowed)
    notices.record(game, notices.LATE_RESULTS)
    deadlines.announce(
        transaction, game, "a new deadline", "The last results went out late, so the deadline has been put off."
    )
    return True


def _report_held_letters(transaction: Transaction, game: Game) -> None:
    held = Letter.state == LetterState.HELD, Letter.game_id == game.id, Letter.arrived >= game.opened
    rows = transaction.session.execute(select(Letter.sender, Letter.why).where(*held).distinct().limit(50))
    if text := receipts.listing(
        "These letters were never confirmed, and don't count:", (f"From {a}: {why}." for a, why in rows)
    ):
        outbox.tell_gm(transaction, game, "letters still held at the deadline", text)


def _hold_for_review(transaction: Transaction, game: Game) -> None:
    game.lock, game.wake = game.lock or Lock.REVIEW, None
    if notices.record(game, notices.REVIEW):
        opening = f"Orders are locked. Only you have seen this. Reply PROCESS {game.phase_title} to release it."
        outbox.tell_gm(
            transaction,
            game,
            f"{game.phase_title} for your review",
            f"{opening}\n\n{commit.preview(transaction, game)}",
        )
