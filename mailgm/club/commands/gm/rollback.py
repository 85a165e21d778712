"""Taking a game back to before a phase that has run."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.commands.arguments import sentence_ending
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, Who, command
from mailgm.club.context import Job, Transaction
from mailgm.club.games import cycle, deadlines, history, seats
from mailgm.club.games.history import Attendee, SeatChange, Seating, Step
from mailgm.club.outbox import keys
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Arrangements, Game, GameState, MemberKind, Seat, TurnHold
from mailgm.store.log import CopyKind, GameCopy, LogEntry, Topic
from mailgm.store.people import Person

_PRINTED_AGAIN = (CopyKind.PRESS, CopyKind.RULING, CopyKind.COMMENT)
_SHORTEST_WAIT = timedelta(minutes=2)


@command(
    "ROLLBACK [phase] [OPEN] [BECAUSE <reason>]",
    Who.REFEREE,
    (*IN_PLAY, GameState.ENDED),
    divides_orders=True,
    never_chat=True,
)
def rollback(request: Request, reply: Reply, text: str | None, open_word: str | None, because: str | None) -> None:
    """Goes back to before that phase, or the last moves. Its orders are restored, and no one can change them until you
    say OPEN, now or afterwards. Its missed moves and what came of them are undone. Everyone is told."""
    transaction = request.transaction
    game = request.require_game()
    if game.outcome and not game.outcome.can_be_protested:
        raise RefusalError("The game was ended by agreement and its seed is published, so it can't be rolled back.")
    is_open = bool(open_word)
    about_overrides = ""
    unseated: list[Person] = []
    if is_open and _is_rolled_back_to(game, text):
        news = f"The GM has opened {game.phase_title} again{sentence_ending(because)}"
        game.lock = None
        cycle.go_back(transaction, game)
        deadlines.set_deadline(transaction, game, deadlines.usual(transaction, game))
    else:
        entry = _require_step(transaction, game, text)
        title = game.variant.calendar.title(entry.data.played.phase)
        news = f"The GM has rolled the game back to before {title}{sentence_ending(because)}"
        if entry.data.overrides:
            about_overrides = " Its overrides are dropped, so give again any that should stand."
        unseated = _go_back(transaction, game, entry, news, is_open)
    history.add_news(transaction, game, news)
    for seat in game.seats:
        # With every order on file, an early run would repeat the result before anyone could change it.
        seat.waits = bool(is_open and seat.player and game.settings.early_runs)
    _announce(transaction, game, news, is_open, unseated)
    seats.call_standbys(transaction, game)
    request.progress.phases_opened.add(game.id)
    deadline = deadlines.in_words(transaction, game, request.person)
    reply.say(f"{news}{about_overrides} {deadline} PROCESS runs it again sooner.")


def _is_rolled_back_to(game: Game, text: str | None) -> bool:
    """Say whether an earlier rollback has left the game locked in the phase named, or in any phase if none is."""
    if game.lock is not TurnHold.ROLLBACK:
        return False
    current = game.position.phase
    return not text or game.variant.calendar.find(text, current) == current


def _announce(transaction: Transaction, game: Game, news: str, is_open: bool, unseated: list[Person]) -> None:
    orders = "you may change them." if is_open else "are locked, since all have seen them."
    text = f"{news} Its orders are on file again, and {orders}"
    if any(seat.waits for seat in game.seats):
        text += " It won't run early unless every player says SET NOWAIT."
    recipients = dict.fromkeys([*deadlines.audience(transaction, game), *unseated])
    transaction.cancel_deferred(Job.ANNOUNCE_DEADLINE, game)
    deadlines.announce(transaction, game, "the game is rolled back", text, recipients)


def _require_step(transaction: Transaction, game: Game, text: str | None) -> LogEntry:
    """Find the log's entry for the phase named, or with no name, for the last moves."""
    calendar = game.variant.calendar
    steps = history.index(transaction.session, game, Topic.STEP)
    named = calendar.find(text, game.position.phase) if text else None
    gives_year = any(character.isdigit() for character in text or "")
    if named and named >= game.position.phase and not gives_year:
        # A season with no year is read as this year's. If that is still to come, last year's is meant.
        named = replace(named, year=named.year - 1)
    for entry_id, code in reversed(steps):
        phase = calendar.find(code)
        if phase is None:
            continue
        is_default = phase.kind is PhaseKind.MOVES or len(steps) == 1
        is_meant = phase == named if text else is_default
        if not is_meant:
            continue
        if phase.kind is PhaseKind.INTERLUDE:
            raise RefusalError("That season never has a deadline. Go back to the moves before it.")
        return transaction.session.get_one(LogEntry, entry_id)
    raise RefusalError("That isn't a phase that has run." if text else "No phase has run yet.")


def _go_back(transaction: Transaction, game: Game, entry: LogEntry, news: str, is_open: bool) -> list[Person]:
    """Undo this step and all after it. Returns the people who have lost a seat by it, so that they can be told."""
    step: Step = entry.data
    seatings = history.entries(transaction.session, game, Topic.SEAT)
    reseated_since = {seating.data.power for seating in seatings if seating.id > entry.id}
    game.position = step.before
    game.outcome = None
    if game.state is GameState.ENDED:
        game.state = GameState.RUNNING
    history.write(transaction, game, Topic.ROLLBACK, news, undoes=entry.id)
    _print_again(transaction, game, entry)
    if is_open:
        cycle.go_back(transaction, game)
        deadlines.open_phase(transaction, game, None)
        game.lock = None
    else:
        wait = max(timedelta(seconds=game.settings.short_deadline), _SHORTEST_WAIT)
        deadlines.open_phase(transaction, game, transaction.now.replace(second=0, microsecond=0) + wait)
        game.lock = TurnHold.ROLLBACK
    return _restore_seats(transaction, game, step, reseated_since)


def _print_again(transaction: Transaction, game: Game, entry: LogEntry) -> None:
    """Have what was printed beside the undone results go with the ones that replace them, or the record loses it."""
    undone = select(GameCopy).where(
        GameCopy.game_id == game.id, GameCopy.report_id > entry.id, GameCopy.column.in_(_PRINTED_AGAIN)
    )
    for copy in transaction.session.scalars(undone):
        copy.report_id = None
    steps = history.index(transaction.session, game, Topic.STEP)
    last_step_id = max((entry_id for entry_id, _ in steps), default=0)
    for edit in history.entries(transaction.session, game, Topic.EDIT):
        if edit.id > last_step_id:
            history.add_news(transaction, game, edit.data.what)


def _restore_seats(transaction: Transaction, game: Game, step: Step, reseated_since: set[str]) -> list[Person]:
    """Put back each seat's player, standby, orders and misses. Returns the people who are left with no seat."""
    seated_before: list[Person] = []
    for seat in game.seats:
        seated_before.extend(person for person in (seat.player, seat.standby) if person)
    changes = history.entries(transaction.session, game, Topic.SEAT, Topic.SUCCESSION)
    holders = _seat_holders(transaction, game, step, changes)
    busy = {game.guest, *game.people(MemberKind.SAW_SECRETS), *holders.values()}
    for seat in game.seats:
        was = step.seats[seat.power]
        seat.player = holders[seat.power]
        seat.sheet = was.own_sheet
        if seat.power in reseated_since or seat.player is None:
            # A new player has the orders that were played, but not the old one's misses, standby or standing orders.
            seat.sheet = was.sheet or OrderSheet()
            if was.arrangements:
                seat.proxies = was.arrangements.proxies
            was = Attendee(None)
        if was.arrangements:
            _restore_arrangements(transaction, game, seat, was.arrangements)
        standby = _person(transaction, was.standby)
        seat.standby = None if standby in busy else standby
        seat.shadow = was.shadow if seat.standby else None
        seat.misses = was.misses
        seat.used_grace = was.late

    ever_seated = {change.data.person for change in changes} | {player.id for player in game.players}
    game.members = [
        member for member in game.members if member.standing is not MemberKind.PLAYED or member.person.id in ever_seated
    ]
    unseated = [person for person in seated_before if not (game.seat_of(person) or game.shadowed_by(person))]
    for person in unseated:
        keys.revoke(transaction, person, game)
    return unseated


def _restore_arrangements(transaction: Transaction, game: Game, seat: Seat, arrangements: Arrangements) -> None:
    """Put back what the player had arranged, and tell them if that takes away standing orders given since."""
    present = seat.standing_orders
    earlier = arrangements.standing_orders
    seat.arrange(arrangements)
    if seat.player and present and (earlier is None or earlier.text != present.text):
        text = "The game has gone back to before you gave your last standing orders. Give them again once it has run."
        outbox.notify(transaction, [seat.player], game, "your standing orders are undone", text)


def _seat_holders(
    transaction: Transaction, game: Game, step: Step, changes: list[LogEntry]
) -> dict[str, Person | None]:
    """Work out who holds each seat by what is left of the log.

    A seat falls empty if that person has since left the game, seen its secrets as a GM, or taken another seat.
    """
    holders = {power: _person(transaction, was.player) for power, was in step.seats.items()}
    last_change = {}
    for change in changes:
        holders[change.data.power] = _person(transaction, change.data.person)
        last_change[change.data.power] = change.id
    busy = {game.guest, *game.people(MemberKind.SAW_SECRETS)}
    newest_first = sorted(holders, key=lambda power: -last_change.get(power, 0))
    for power in newest_first:
        holder = holders[power]
        if holder and (holder in busy or not game.member(holder, MemberKind.PLAYED)):
            holders[power] = None
            history.write(transaction, game, Topic.SEAT, Seating(power, None, SeatChange.LEFT.value))
        busy.add(holders[power])
    return holders


def _person(transaction: Transaction, person_id: int | None) -> Person | None:
    if not person_id:
        return None
    return transaction.session.get_one(Person, person_id)
