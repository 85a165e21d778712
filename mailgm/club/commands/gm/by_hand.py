"""The GM's commands in a game judged by hand."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from mailgm.club import outbox
from mailgm.club.commands import lateness
from mailgm.club.commands.arguments import (
    plain_name,
    require_powers,
)
from mailgm.club.commands.refusal import RefusalError, refusing_bad_values, require_text
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import FORMING, IN_PLAY, NOT_OVER, Who, command
from mailgm.club.context import Job, Transaction
from mailgm.club.games import history, settings, setup
from mailgm.club.turns import commit
from mailgm.club.turns.commit import GmReport
from mailgm.parts import NamedTurns, is_by_hand
from mailgm.post.compose import Attachment
from mailgm.post.reading import Unreadable
from mailgm.post.reading.pictures import read_picture
from mailgm.reports.words import listed
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, MemberKind
from mailgm.store.log import CopyKind
from mailgm.store.mail import Enclosure, Letter

_MOST_SEATS = 50
_MOST_TURNS = 500


def _require_game_by_hand(request: Request) -> Game:
    game = request.require_game()
    if not is_by_hand(game.variant):
        raise RefusalError(f"That is for games judged by hand, and the judge itself runs {game.label}.")
    return game


@command("SEATS <names>", Who.GM, FORMING)
def seats(request: Request, reply: Reply, names: str) -> None:
    """Names the seats of a game judged by hand, with commas between them."""
    game = _require_game_by_hand(request)
    name_seats(request.transaction, game, names.split(","))
    seat_names = listed(game.power_name(power) for power in game.variant.powers)
    reply.say(f"The seats are {seat_names}. Players can JOIN, or you can SEAT them.")
    if _sequence(game):
        reply.say(settings.sequence_line(game.variant))


def name_seats(transaction: Transaction, game: Game, names: Sequence[str]) -> None:
    """Give the game these seats in place of its present ones.

    A seat that keeps its name keeps its player, and its place in any sequence of moves. A new one moves last.
    """
    names = _require_names(names, _MOST_SEATS, "seats")
    powers = {}
    for name in names:
        code = re.sub(r"\W+", "_", name.upper()).strip("_")
        powers[code] = {"name": name}
    if any(fold(name) in ("gm", "all") for name in names) or len(powers) < len(names):
        raise RefusalError("A seat can't be called GM or ALL, or be named like another.")
    filled = [seat for seat in game.seats if seat.player]
    seats_needed = len(filled) + len(game.people(MemberKind.ENTRANT))
    if any(seat.power not in powers for seat in filled) or len(powers) < seats_needed:
        raise RefusalError("That would leave someone who has entered the game without a seat.")
    data = {**game.variant.data, "powers": powers}
    if _sequence(game):
        in_order = dict.fromkeys([*_sequence(game), *powers])
        data = _with_turns(data, sequence=[power for power in in_order if power in powers])
    setup.change_rules(transaction, game, data)


@command("SET SEQUENCE <seats>", Who.GM, FORMING)
def set_sequence(request: Request, reply: Reply, names: str) -> None:
    """Has the seats of a game judged by hand move one after another, in this order. OFF has them move at once."""
    game = _require_game_by_hand(request)
    if not game.seats:
        raise RefusalError("The game has no seats yet. Name them first, with SEATS.")
    sequence: Sequence[str] = ()
    if fold(names) not in ("off", "no", "none"):
        sequence = _require_every_seat(game, names)
    with refusing_bad_values():
        setup.change_rules(request.transaction, game, _with_turns(game.variant.data, sequence=list(sequence)))
    reply.say(settings.sequence_line(game.variant))


def _require_every_seat(game: Game, names: str) -> Sequence[str]:
    every_seat = ", ".join(game.power_name(power) for power in game.variant.seats)
    advice = f"Name every seat once, in the order in which they move, as in SET SEQUENCE {every_seat}"
    if fold(names) in ("on", "yes"):
        raise RefusalError(advice)
    sequence: list[str] = []
    for name in names.split(","):
        sequence += require_powers(game, name)
    if sorted(sequence) != sorted(game.variant.seats):
        raise RefusalError(advice)
    return sequence


def _sequence(game: Game) -> tuple[str, ...]:
    turns = game.variant.part(NamedTurns)
    return turns.sequence if turns else ()


def _with_turns(data: Mapping[str, Any], **changes: list[str]) -> dict[str, Any]:
    """Copy a variant's data, with these settings for the part that names its turns."""
    parts = [dict(part) for part in data.get("parts", ())]
    for part in parts:
        if part["use"] == NamedTurns.name:
            part.update(changes)
            break
    else:
        parts.append({"use": NamedTurns.name, **changes})
    return {**data, "parts": parts}


@command("TURNS <names>", Who.GM, NOT_OVER)
def turns(request: Request, reply: Reply, text: str) -> None:
    """Names the turns still to come in a game judged by hand, with commas between them. The rest go by number."""
    game = _require_game_by_hand(request)
    names = text.split(",")
    _name_turns(request.transaction, game, names)
    reply.say(f"The turns to come are {listed(name.strip(' .') for name in names)}.")


def _name_turns(transaction: Transaction, game: Game, names: Sequence[str]) -> None:
    """Give these names to the turns that haven't opened yet."""
    turns = game.variant.part(NamedTurns)
    if turns is None:
        raise RefusalError("This variant names its turns by a calendar of its own.")
    turns_opened = game.position.phase.year if game.in_play else 0
    earlier = [turns.turn_name(number) for number in range(1, turns_opened + 1)]
    every_name = _require_names([*earlier, *names], _MOST_TURNS, "turns")
    setup.change_rules(transaction, game, _with_turns(game.variant.data, names=every_name))


def _require_names(written: Sequence[str], most: int, what: str) -> list[str]:
    names = [plain_name(name).strip(". ") for name in written]
    distinct = {fold(name) for name in names}
    if "" in distinct or len(distinct) < len(names) or len(names) > most:
        raise RefusalError(f"Give up to {most} {what} different names, with commas between them.")
    return names


@command("REPORT ... END", Who.REFEREE, IN_PLAY)
def report(request: Request, reply: Reply, text: str) -> None:
    """Publishes your report of a turn judged by hand, with any picture that you attach, and opens the next turn."""
    transaction = request.transaction
    game = _require_game_by_hand(request)
    require_text(text)
    if transaction.is_deferred(Job.PUBLISH_REPORT, game):
        raise RefusalError("A letter can hold one report.")
    lateness.require_same_phase(request, game)
    picture = _attached_picture(request, game)
    if game.lock is None:
        request.require_yes(f"{game.phase_title} is still open for orders, and your report would close it.")

    def publish() -> None:
        commit.process(transaction, game, GmReport(text, picture, request.progress.winners.get(game.id, ())))

    # It is put off so that any NOTE or WINNER further down the letter goes out with it.
    transaction.defer(Job.PUBLISH_REPORT, game, publish)
    reply.say(f"Your report of {game.phase_title} has gone out, with {'its' if picture else 'no'} picture.")


def _attached_picture(request: Request, game: Game) -> Enclosure | None:
    transaction = request.transaction
    letter = transaction.session.get_one(Letter, request.letter_id)
    try:
        picture = read_picture(letter.raw, transaction.config.limits)
    except Unreadable as error:
        raise RefusalError(f"{error} The report was not sent.") from None
    if not picture:
        return None
    return outbox.enclose(transaction, Attachment(f"{game.name}-map.png", "image/png", picture))


@command("NOTE TO <seats> ... END", Who.REFEREE, IN_PLAY)
def note(request: Request, reply: Reply, names: str, text: str) -> None:
    """A private note, added to those players' copies of the next results."""
    game = request.require_game()
    powers = require_powers(game, names)
    require_text(text)
    if game.settings.anonymous:
        raise RefusalError("In an anonymous game everyone's results must be the same.")
    for power in powers:
        history.add_news(request.transaction, game, text, CopyKind.NOTE, heading=power)
    readers = listed(game.power_name(power) for power in powers)
    reply.say(f"Your note will go to {readers} with the results.")


@command("WINNER <seats>", Who.REFEREE, IN_PLAY)
def winner(request: Request, reply: Reply, names: str) -> None:
    """Ends a game judged by hand. It goes after the last REPORT, in the same letter."""
    game = _require_game_by_hand(request)
    if not request.transaction.is_deferred(Job.PUBLISH_REPORT, game):
        raise RefusalError("Put it after the last turn's REPORT, in the same letter.")
    request.progress.winners[game.id] = require_powers(game, names)
    winners = listed(game.power_name(power) for power in request.progress.winners[game.id])
    reply.say(f"The game is over, and {winners} won it.")
