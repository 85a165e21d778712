"""PRACTICE, and what a letter does to a practice game: running its phase, keeping it alive, or deleting it."""

import secrets

from mailgm.club.commands import lateness, permissions
from mailgm.club.commands.refusal import RefusalError, refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import Example, InFreeText, Situation, command
from mailgm.club.context import Job, Transaction
from mailgm.club.games import compute, deadlines, deletion, lessons, maps, offers, practice
from mailgm.club.turns import commit
from mailgm.language.powers import read_power
from mailgm.parts import is_by_hand
from mailgm.rules import play
from mailgm.rules.spelling import fold
from mailgm.rules.variant import Variant
from mailgm.store.games import Game, GameState
from mailgm.store.people import Role

_FILLERS = ("a", "game", "as", "please", "with")
_MOST_RUNS_AT_ONCE = 6


@command(
    "PRACTICE [variant] [power]",
    divides_orders=True,
    from_subject=True,
    in_free_text=InFreeText.IN_CAPITALS,
    example=Example("PRACTICE {practice_variant}", Situation.PRACTISING, Situation.OUTSIDE, Situation.WAITING, rank=2),
    steps=4000,
    enters_a_game=True,
)
def practice_(request: Request, reply: Reply, text: str | None) -> None:
    """Starts a private game against automatic players, in place of any that you have. Each phase runs as soon as your
    orders are in, or when you say PROCESS. RESIGN deletes it."""
    transaction = request.transaction
    try:
        variant, power = _require_variant_and_power(transaction, text or "")
    except RefusalError:
        if text and not request.line.split()[0].isupper() and len(text.split()) > 1:
            reply.unused.append(request.line)  # "Practice makes perfect" is only talk.
            return
        # The orders that follow were meant for practice, and mustn't be filed in a real game.
        request.selection.failure = "The lines after a PRACTICE that failed were not used."
        raise
    old_game = transaction.practice_game_of(request.person)
    if old_game:
        if old_game.in_play:
            request.require_yes(f"You have a practice game, in {old_game.phase_title}, and a new one would delete it.")
        _delete_later(transaction, old_game)
        reply.say("Your earlier practice game is deleted.")

    game = practice.start(transaction, request.person, variant, power)
    request.selection.select(game)
    request.selection.role = Role.PLAYER
    request.progress.roles_taken.add((game.id, Role.PLAYER))
    request.progress.phases_opened.add(game.id)
    reply.say(*lessons.opening(game, power))
    reply.enclose(*maps.map_of(transaction, game, play.view(variant, game.position, power)))


def _require_variant_and_power(transaction: Transaction, text: str) -> tuple[Variant, str]:
    """Read the words after PRACTICE. By default the game is the regular one, and the power is drawn by lot."""
    if not transaction.config.judge.practice:
        raise RefusalError("This judge has no practice games. OPENINGS lists the games that need players.")
    library = transaction.services.library
    words = [word for word in text.strip(".!").replace(",", " ").split() if word.lower() not in _FILLERS]
    variant_ids = {fold(variant_id): variant_id for variant_id in library.folders}
    variant_id = "standard"
    for length in range(min(len(words), 4), 0, -1):
        spelling = fold(" ".join(words[:length]))
        if spelling in variant_ids:
            variant_id = variant_ids[spelling]
            words = words[length:]
            break
    with refusing_bad_values():
        variant = library.by_id(variant_id)
    if is_by_hand(variant):
        raise RefusalError(f"{variant.name} needs a GM to judge it, so it can't be practised.")
    if not words:
        return variant, secrets.choice(variant.seats)
    try:
        power = variant.side_of(read_power(" ".join(words), variant))[0]
    except ValueError:
        power = None
    if power is None or power not in variant.seats:
        powers = ", ".join(variant.side_name(variant.side_of(each)) for each in variant.seats)
        raise RefusalError(
            f"Name a variant, a power or both. The powers of {variant_id} are {powers}. LIST shows the variants."
        )
    return variant, power


def resign(request: Request, reply: Reply, game: Game) -> None:
    """Delete the sender's practice game at their word."""
    permissions.require_seat(request)
    _delete_later(request.transaction, game)
    # The receipt must not be addressed from the game, or a reply to it would have nowhere to go.
    request.selection.game = None
    request.selection.role = None
    request.selection.failure = "Your practice game was deleted, so the lines after RESIGN were not used."
    reply.say("Your practice game is deleted. PRACTICE starts another.")


def process(request: Request, reply: Reply, game: Game) -> None:
    """Have the open phase run at the end of the letter, whatever orders are missing."""
    permissions.require_seat(request)
    permissions.require_state(game, (GameState.RUNNING,))
    lateness.require_same_phase(request, game)
    _run_later(request.transaction, game)
    reply.say(f"{game.phase_title} runs with the orders that you have on file.")


def follow_up(request: Request, reply: Reply) -> None:
    """After a letter about a practice game, put off its deletion, and run its phase if the orders are all in."""
    transaction = request.transaction
    games = [request.selection.game, *(orders.game for orders in reply.orders)]
    for game in dict.fromkeys(games):
        if game is None or not game.practice or game.state is not GameState.RUNNING:
            continue
        deadlines.put_off_deletion(transaction, game)
        gave_orders = any(orders.game is game and orders.slots_ordered for orders in reply.orders)
        if _is_ready(transaction, game):
            _run_later(transaction, game)
        elif gave_orders and not transaction.is_deferred(Job.RUN_PRACTICE, game):
            reply.say(f"To run {game.phase_title} with just these orders, reply PROCESS.")


def _is_ready(transaction: Transaction, game: Game) -> bool:
    own_seats = [seat for seat in game.seats if seat.player]
    if not game.in_play or any(seat.waits for seat in own_seats):
        return False
    if not any(game.survives(seat.power) for seat in own_seats):
        return False
    return not (compute.unfinished(game) or offers.awaits_a_player(transaction, game))


def _run_later(transaction: Transaction, game: Game) -> None:
    """Run the phase once the receipt is written, and then any for which the player has nothing more to order."""

    def run() -> None:
        for _ in range(_MOST_RUNS_AT_ONCE):
            if not game.in_play:
                return
            commit.process(transaction, game)
            if not _is_ready(transaction, game):
                return

    transaction.defer(Job.RUN_PRACTICE, game, run)


def _delete_later(transaction: Transaction, game: Game) -> None:
    """Close the game now, and delete it once the rest of the letter has no more use for it."""
    game.state = GameState.CLOSED
    transaction.defer(Job.DELETE_GAME, game, lambda: deletion.delete_game(transaction, game))
