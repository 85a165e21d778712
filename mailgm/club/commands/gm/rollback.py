"""Taking a game back to before a phase that has run."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select

from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, Who, command
from mailgm.club.context import Job, Transaction
from mailgm.club.games import deadlines, history, seats
from mailgm.club.games.history import Attendee, SeatChange, Seating, Step
from mailgm.club.outbox import keys
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Game, GameState, Lock, Standing, Verdict
from mailgm.store.log import Column, Entry, GameCopy, Topic
from mailgm.store.people import Person

_PRINTED_AGAIN = (Column.PRESS, Column.RULING, Column.COMMENT)


@command("ROLLBACK [phase] [OPEN] [BECAUSE <reason>]", Who.REFEREE, (*IN_PLAY, GameState.ENDED))
def rollback(sitting: Sitting, text: str | None, is_open: str | None, because: str | None) -> None:
    """Goes back to before that phase, or the last moves. Its orders are restored, and no one can change them until you
    say OPEN, now or afterwards. Its missed moves and what came of them are undone. Everyone is told."""
    transaction, game = sitting.transaction, sitting.game
    if game.outcome and game.outcome.verdict is not Verdict.WON:
        raise RefusalError("The game was ended by agreement and its seed is published, so it can't be rolled back.")
    now, why = game.position.phase, f", because {because.rstrip('.')}." if because else "."
    if is_open and game.lock is Lock.ROLLBACK and (not text or game.variant.calendar.find(text, now) == now):
        news, dropped, unseated = f"The GM has opened {game.phase_title} again{why}", "", []
        game.lock = None
        deadlines.set_deadline(transaction, game, deadlines.usual(transaction, game))
    else:
        entry = _step_named(transaction, game, text)
        title = game.variant.calendar.title(entry.data.played.phase)
        news = f"The GM has rolled the game back to before {title}{why}"
        dropped = " Its overrides are dropped, so give again any that should stand." if entry.data.overrides else ""
        unseated = _go_back(transaction, game, entry, news, bool(is_open))
    history.add_news(transaction, game, news)
    for seat in game.seats:
        # With every order on file, an early run would repeat the result before anyone could change it.
        seat.waits = bool(is_open and seat.player and game.settings.early_runs)
    orders = "you may change them." if is_open else "are locked, since all have seen them."
    waits = " It won't run early unless every player says SET NOWAIT." if any(seat.waits for seat in game.seats) else ""
    told = dict.fromkeys([*deadlines.audience(transaction, game), *unseated])
    transaction.cancel_deferred(Job.ANNOUNCE_DEADLINE, game)
    deadlines.announce(
        transaction, game, "the game is rolled back", f"{news} Its orders are on file again, and {orders}{waits}", told
    )
    seats.call_standbys(transaction, game)
    sitting.fresh.add(game.id)
    sitting.say(
        f"{news}{dropped} {deadlines.in_words(transaction, game, sitting.person)} PROCESS runs it again sooner."
    )


def _step_named(transaction: Transaction, game: Game, text: str | None) -> Entry:
    calendar = game.variant.calendar
    played = [(calendar.find(code), number) for number, code in history.index(transaction.session, game, Topic.STEP)]
    named = calendar.find(text, game.position.phase) if text else None
    if named and named >= game.position.phase and not any(map(str.isdigit, text or "")):
        named = replace(named, year=named.year - 1)
    for phase, number in reversed(played):
        if phase and (phase == named if text else phase.kind is PhaseKind.MOVES or len(played) == 1):
            if phase.kind is PhaseKind.INTERLUDE:
                raise RefusalError("That season never has a deadline. Go back to the moves before it.")
            return transaction.session.get_one(Entry, number)
    raise RefusalError("That isn't a phase that has run." if text else "No phase has run yet.")


def _go_back(transaction: Transaction, game: Game, entry: Entry, news: str, is_open: bool) -> list[Person]:
    """Returns the standbys who are no longer needed, to be told."""
    step: Step = entry.data
    reseated = {
        each.data.power for each in history.entries(transaction.session, game, Topic.SEAT) if each.id > entry.id
    }
    game.position, game.outcome = step.before, None
    game.state = GameState.RUNNING if game.state is GameState.ENDED else game.state
    history.write(transaction, game, Topic.ROLLBACK, news, undoes=entry.id)
    _print_again(transaction, game, entry)
    short = max(timedelta(seconds=game.settings.short_deadline), timedelta(minutes=2))
    deadlines.open_phase(
        transaction, game, None if is_open else transaction.now.replace(second=0, microsecond=0) + short
    )
    game.lock = None if is_open else Lock.ROLLBACK
    return _restore_seats(transaction, game, step, reseated)


def _print_again(transaction: Transaction, game: Game, entry: Entry) -> None:
    """What stood beside the undone results goes with the ones that replace them, or the record would lose it."""
    undone = GameCopy.game_id == game.id, GameCopy.report_id > entry.id, GameCopy.column.in_(_PRINTED_AGAIN)
    for copy in transaction.session.scalars(select(GameCopy).where(*undone)):
        copy.report_id = None
    last_step = max((number for number, _ in history.index(transaction.session, game, Topic.STEP)), default=0)
    for edit in history.entries(transaction.session, game, Topic.EDIT):
        if edit.id > last_step:
            history.add_news(transaction, game, edit.data.what)


def _restore_seats(transaction: Transaction, game: Game, step: Step, reseated: set[str]) -> list[Person]:
    """Each seat goes to whom the log now gives it, unless that person now has another part in the game, or none."""

    def person(number: int | None) -> Person | None:
        return transaction.session.get_one(Person, number) if number else None

    before = [each for seat in game.seats for each in (seat.player, seat.standby) if each]
    changes = history.entries(transaction.session, game, Topic.SEAT, Topic.SUCCESSION)
    holders = {power: person(was.player) for power, was in step.seats.items()}
    holders |= {change.data.power: person(change.data.person) for change in changes}
    latest = {change.data.power: change.id for change in changes}
    taken = {game.guest}
    for power in sorted(holders, key=lambda power: -latest.get(power, 0)):
        if (holder := holders[power]) and (holder in taken or not game.member(holder, Standing.PLAYED)):
            holders[power] = None
            history.write(transaction, game, Topic.SEAT, Seating(power, None, SeatChange.LEFT.value))
        taken.add(holders[power])
    for seat in game.seats:
        was = step.seats[seat.power]
        seat.player, seat.sheet = holders[seat.power], was.sheet or OrderSheet()
        if seat.power in reseated or seat.player is None:
            was = Attendee(None)
        seat.standby = None if person(was.standby) in taken else person(was.standby)
        seat.shadow, seat.misses, seat.used_grace = was.shadow if seat.standby else None, was.misses, was.late
    ever_seated = {change.data.person for change in changes} | {player.id for player in game.players}
    game.members = [m for m in game.members if m.standing is not Standing.PLAYED or m.person.id in ever_seated]
    unseated = [each for each in before if not (game.seat_of(each) or game.shadowed_by(each))]
    for each in unseated:
        keys.revoke(transaction, each, game)
    return unseated
