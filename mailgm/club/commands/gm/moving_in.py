"""The GM's commands that bring in a game that began elsewhere, give it a title, or delete one that never began."""

from mailgm.club import outbox
from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import plain_name
from mailgm.club.commands.gm import seats
from mailgm.club.commands.refusal import RefusalError, refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import FORMING, NOT_OVER, Who, command
from mailgm.club.context import Job
from mailgm.club.games import deletion, endings, setup
from mailgm.language.setup import Setup, read_setup
from mailgm.reports import charts
from mailgm.reports.receipts import listing
from mailgm.reports.results import as_text
from mailgm.reports.words import counted, listed
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, GameState, MemberKind, Past
from mailgm.store.people import Person

_MOST_PROBLEMS = 40


@command("POSITION ... END", Who.REFEREE, FORMING, needs_board=True, sets_position=True)
def position_(request: Request, reply: Reply, text: str) -> None:
    """Starts a game from a pasted report: the phase, lines like "France: A Par, F Bre", a centre chart like
    "France: Home, Spa", and any players' names and addresses. JSON works too."""
    game = request.require_game()
    report = read_setup(text, game.variant, game.seed)
    players, problems = _players_to_seat(request, game, report)
    problems = [*report.problems, *problems]
    if problems or report.position is None:
        heading = f"Nothing was changed. It has {counted(len(problems), 'problem')}:"
        raise RefusalError(listing(heading, problems[:_MOST_PROBLEMS]))
    with refusing_bad_values():
        setup.set_position(request.transaction, game, report.position)
    request.progress.positions_refused.discard(game.id)
    if report.earlier_centres or report.earlier_players:
        game.earlier_history = Past(report.earlier_centres, report.earlier_players)

    sections = [charts.units_section(game.variant, game.position), charts.centre_chart(game.variant, game.position)]
    if report.earlier_centres:
        sections.append(endings.centres_by_year(request.transaction, game))
    reply.say(f"The game {game.label} will start in {game.phase_title}.", as_text(sections))
    earlier = [f"{game.power_name(power)}: {listed(names)}" for power, names in report.earlier_players.items()]
    reply.say(listing("Earlier players:", earlier))
    _seat_players(request, reply, game, report, players)
    reply.say(listing("These lines were not used:", report.unused))


def _players_to_seat(request: Request, game: Game, report: Setup) -> tuple[dict[str, Person], list[str]]:
    """Find who is to have each seat, and list the reasons why any of them can't."""
    players: dict[str, Person] = {}
    problems = []
    for power, named in report.players.items():
        if not named.address:
            continue
        try:
            person = seats.require_person(request.transaction, named.address)
            chosen = seats.require_named_seat(request, game, power)
            if players.get(chosen.power, chosen.player) is person:
                continue
            if person in players.values():
                raise RefusalError(f"{person.address} is given two powers.")
            seats.require_may_sit(request.transaction, game, chosen, person)
            players[chosen.power] = person
        except RefusalError as refusal:
            problems.append(f"{game.country_name(power)}: {refusal}")
    newcomers = [person for person in players.values() if not game.member(person, MemberKind.ENTRANT)]
    displaced = [power for power in players if not game.seat(power).is_free]
    if len(newcomers) - len(displaced) > setup.wanted(game):
        problems.append("There aren't seats for these players and for those who have joined the game.")
    return players, problems


def _seat_players(request: Request, reply: Reply, game: Game, report: Setup, players: dict[str, Person]) -> None:
    for power, person in players.items():
        seats.seat_before_the_start(game, game.seat(power), person)
    seated = []
    unseated = []
    for power, named in report.players.items():
        if not named.address:
            unseated.append(f"{game.power_name(power)}: {named.name}")
            continue
        person = seats.require_person(request.transaction, named.address)
        person.name = person.name or plain_name(named.name)
        seated.append(f"{game.power_name(power)}: {person.name} {person.address}")
    reply.say(listing(f"Seated in {game.label}:", seated))
    reply.say(listing("These have no address, so SEAT them unless they have a seat already:", unseated))


@command("SET TITLE <title>", Who.GM, NOT_OVER, never_chat=True)
def set_title(request: Request, reply: Reply, text: str) -> None:
    """Gives the game a title, such as Dire Straits, to be printed beside its name. SET TITLE NONE takes it away."""
    game = request.require_game()
    game.title = None if fold(text) in ("none", "off") else seats.require_title(text)
    reply.say(f"The game is printed as {game.heading}.")


@command("DELETE GAME [game]", Who.GM, admits_itself=True, needs_yes=True, never_chat=True)
def delete_game(request: Request, reply: Reply, name: str | None) -> None:
    """Deletes a game that never started, and frees its name. Those who had entered it are told."""
    transaction = request.transaction
    game = request.require_game(name)
    request.selection.select(game)
    if game.turn:
        raise RefusalError(f"The game {game.label} has started, so it is on the record. TERMINATE ends a game.")
    permissions.admit(request, delete_game)
    if game.state is GameState.FORMING:
        entered = [*setup.entered(game), *game.people(MemberKind.APPLICANT)]
        outbox.notify(transaction, entered, None, "A game is called off", f"The GM has called off {game.label}.")
    game.state = GameState.CLOSED
    transaction.defer(Job.DELETE_GAME, game, lambda: deletion.delete_game(transaction, game))
    reply.say(f"The game {game.label} is deleted. A later letter can use its name again.")
