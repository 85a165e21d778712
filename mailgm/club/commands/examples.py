"""The short HELP: the few commands that suit one person now, each with an example that they could send as it is."""

import re

from mailgm.club.commands import permissions
from mailgm.club.commands.reply import SeatOrders
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import CommandSpec, Situation
from mailgm.club.games import conversations, setup
from mailgm.parts import is_by_hand
from mailgm.reports import legal_moves
from mailgm.reports.receipts import listing
from mailgm.store.games import Game, GameState, Seat

_MOST_SHOWN = 12
_FIRST_SENTENCE = re.compile(r".*?\.(?= [A-Z]|$)")
_HOW_TO_ORDER = "Write orders in your own words, such as these. To change one, send the unit a new order."


def what_you_can_do(request: Request) -> list[str]:
    """Write a paragraph for each thing that the sender is likely to want now, the most useful first."""
    game = _game_in_mind(request)
    seat = _seat_in(request, game) if game else None
    situations = _situations(request, game, seat)
    blanks = _blanks(request, game, seat)
    paragraphs = []
    if game and seat and not is_by_hand(game.variant):
        position = SeatOrders(game, seat, game.turn, shadow=seat.standby is request.person).view()
        paragraphs.append(listing(_HOW_TO_ORDER, legal_moves.sample_orders(game.variant, position, seat.power)))

    specs = [spec for spec in request.commands.values() if _suits(spec, situations, game)]
    for spec in sorted(specs, key=lambda spec: spec.example.rank if spec.example else 0):
        text = spec.example.written_with(blanks) if spec.example else None
        if text:
            job = _FIRST_SENTENCE.match(spec.help)
            paragraphs.append(f"{text}\n  {job[0] if job else spec.help}")
    return [paragraph for paragraph in paragraphs if paragraph][:_MOST_SHOWN]


def _suits(spec: CommandSpec, situations: set[Situation], game: Game | None) -> bool:
    if spec.example is None or situations.isdisjoint(spec.example.situations):
        return False
    if spec.when is None:
        return True
    if game is None or game.state not in spec.when:
        return False
    return not (spec.needs_board and is_by_hand(game.variant))


def _game_in_mind(request: Request) -> Game | None:
    """Choose the letter's game, or else one of the sender's, for preference one that is in play."""
    if request.selection.game:
        return request.selection.game
    person = request.transaction.known(request.person.address)
    games = request.transaction.games_of(person) if person else []
    return max(games, key=lambda game: game.in_play, default=None)


def _seat_in(request: Request, game: Game) -> Seat | None:
    return request.seat_in(game) if game.in_play else None


def _situations(request: Request, game: Game | None, seat: Seat | None) -> set[Situation]:
    if seat and game and game.practice:
        return {Situation.PRACTISING}
    if seat:
        return {Situation.PLAYING}
    situations = set()
    if permissions.is_editor(request):
        situations.add(Situation.EDITING)
    if game and permissions.is_gm(request, game):
        situations.add(Situation.RUNNING_A_GAME)
    if game and game.state is GameState.FORMING and request.person in setup.entered(game):
        situations.add(Situation.WAITING)
    if game and game.turn and not game.in_play and game.seat_of(request.person):
        situations.update((Situation.FINISHED, Situation.OUTSIDE))
    return situations or {Situation.OUTSIDE}


def _blanks(request: Request, game: Game | None, seat: Seat | None) -> dict[str, str]:
    """Gather what an example may name. One that names something missing here doesn't apply, and is left out."""
    blanks = {}
    if request.transaction.config.judge.practice:
        blanks["practice_variant"] = "standard"
    open_games = setup.games_wanting_players(request.transaction)
    if open_games:
        blanks["open_game"] = open_games[0].name
    if game is None:
        return blanks
    blanks["game"] = game.name
    others = [game.power_name(each.power) for each in game.seats if seat is None or each.power != seat.power]
    if not others:
        return blanks
    blanks["power"] = others[0]
    if not conversations.is_gunboat(game):
        blanks["greeting"] = "Good luck, everyone!"
        if not game.settings.anonymous:
            blanks["reader"] = others[0]
    if game.settings.anonymous:
        blanks["decoy"] = others[0]
        blanks["secret_number"] = "3"
    elif game.settings.named_countries:
        blanks["country"] = "Ruritania"
    else:
        blanks["preferences"] = ", ".join(others[:3])
    return blanks
