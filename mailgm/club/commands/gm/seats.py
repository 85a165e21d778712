"""The GM's commands that make a game, fill its seats, and end it."""

from mailgm.club import outbox
from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import (
    require_outside_address,
    require_power,
)
from mailgm.club.commands.gm import by_hand
from mailgm.club.commands.refusal import NeedsConsentError, RefusalError, refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import FORMING, IN_PLAY, NOT_OVER, Argument, Example, InOwnWords, Situation, Who, command
from mailgm.club.context import Transaction
from mailgm.club.games import automatic, deadlines, endings, history, particulars, seats, setup, waiting
from mailgm.club.games.history import SeatChange
from mailgm.club.outbox import keys
from mailgm.parts import is_by_hand
from mailgm.reports.results import as_text
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, GameState, Member, MemberKind, Outcome, Seat, Verdict
from mailgm.store.log import JudgeRow
from mailgm.store.people import Person, Role

_LONGEST_TITLE = 60


@command(
    "CREATE <game> <variant>",
    Who.EDITOR,
    admits_itself=True,
    divides_orders=True,
    never_chat=True,
    example=Example("CREATE vienna standard", Situation.EDITING, rank=4),
    in_own_words=InOwnWords.OBEYED,
    argument=Argument.VARIANT,
    steps=4000,
)
def create(request: Request, reply: Reply, name: str, variant_id: str | None) -> None:
    """Opens a game, with you as its GM. The lines after it are for that game. LIST shows the variants. A title in
    quotation marks can stand for the name."""
    try:
        permissions.admit(request, create)
        game = _create_game(request, name.removeprefix("?"), variant_id or "standard")
    except RefusalError:
        request.selection.failure = "The lines after a CREATE that failed were not used."
        raise
    request.selection.select(game)
    request.progress.roles_taken.add((game.id, Role.GM))
    created = f"The game {game.heading} is created"
    if is_by_hand(game.variant):
        reply.say(f"{created}, and you will judge it by hand. SEATS and TURNS name its seats and turns.")
        return
    powers = ", ".join(game.power_name(each.power) for each in game.seats)
    reply.say(f"{created}: {game.variant.name}, for {powers}. Players can JOIN it, or you can SEAT them and say START.")


def _create_game(request: Request, typed: str, variant_id: str) -> Game:
    transaction = request.transaction
    title = None
    if typed.startswith(('"', "“")):
        title = require_title(typed)
        typed = "-".join(filter(None, map(fold, title.split()))).lower()
    name = typed.lower()
    judges_own_name = transaction.config.judge.address.partition("@")[0]
    if not keys.GAME_NAME.fullmatch(name) or name == judges_own_name:
        raise RefusalError("A game's name is up to 24 letters, digits and hyphens, and isn't the judge's own.")
    if transaction.name_is_taken(name):
        raise RefusalError(f"There is already a game called {name}.")
    with refusing_bad_values():
        variant = transaction.services.library.by_id(variant_id)
        game = setup.create(transaction, name, variant, request.person)
    game.title = title
    game.typed_name = typed
    return game


def require_title(text: str) -> str:
    """Read a game's title, without any quotation marks round it."""
    title = " ".join(text.strip('"“” ').split())
    if not fold(title) or len(title) > _LONGEST_TITLE or "@" in title:
        raise RefusalError(f"A title is up to {_LONGEST_TITLE} characters, with no mail address in it.")
    return title


def require_named_seat(request: Request, game: Game, name: str) -> Seat:
    """Find the seat that a GM names, and refuse unless they may change who has it."""
    power = require_power(game, name)
    if power not in game.variant.seats:
        raise RefusalError(f"No one plays {game.power_name(power)} in this variant.")
    permissions.require_may_change_seats(request, game)
    return game.seat(power)


def require_person(transaction: Transaction, text: str) -> Person:
    """Find or make the person who has this address."""
    return transaction.person(require_outside_address(transaction, text))


def _remove_standings(game: Game, person: Person, *standings: MemberKind) -> None:
    for member in list(game.members):
        if member.person is person and member.standing in standings:
            game.members.remove(member)


@command(
    "SEAT <power> <address>",
    Who.GM,
    NOT_OVER,
    never_chat=True,
    example=Example("SEAT {power} ann@example.net", Situation.RUNNING_A_GAME, rank=3),
)
def seat(request: Request, reply: Reply, name: str, address: str) -> None:
    """Gives a power to that person. In a running game they replace its player, whose orders are cleared."""
    transaction = request.transaction
    game = request.require_game()
    person = require_person(transaction, address)
    may_add_seats = is_by_hand(game.variant) and not game.in_play
    if may_add_seats and not game.variant.find_power(name) and not game.seat_of(person):
        _require_not_needed_as_gm(transaction, game, person)
        present_names = [game.power_name(each.power) for each in game.seats]
        by_hand.name_seats(transaction, game, [*present_names, name])
    chosen = require_named_seat(request, game, name)
    require_may_sit(transaction, game, chosen, person)
    if game.in_play:
        seats.replace_player(transaction, game, chosen, SeatChange.REPLACED, person)
    else:
        seat_before_the_start(game, chosen, person)
        if game.people(MemberKind.ENTRANT):
            waiting.tell_of_change(transaction, game, request.person)

    # Several SEAT lines in a row are answered by one list.
    heading = f"Seated in {game.label}:"
    if not (reply.paragraphs and reply.paragraphs[-1].startswith(heading)):
        reply.say(heading)
    reply.paragraphs[-1] += f"\n  {game.power_name(chosen.power)}: {person.address}"


def require_may_sit(transaction: Transaction, game: Game, chosen: Seat, person: Person) -> None:
    """Refuse unless this person can be given this seat."""
    held = game.seat_of(person) or game.shadowed_by(person)
    if held and (held is not chosen or held.player is person):
        raise RefusalError(f"{person.address} already has a seat in {game.label}.")
    _require_not_needed_as_gm(transaction, game, person)
    permissions.require_may_play(game, person)
    is_full = setup.wanted(game) <= 0 and not game.member(person, MemberKind.ENTRANT)
    if not game.in_play and chosen.is_free and is_full:
        raise RefusalError("The game is already full, with those who have joined it.")


def _require_not_needed_as_gm(transaction: Transaction, game: Game, person: Person) -> None:
    if person is game.guest or (game.in_play and transaction.referees(game) == [person]):
        raise RefusalError("A game needs a GM who doesn't play in it. PROMOTE another first.")


def seat_before_the_start(game: Game, chosen: Seat, person: Person) -> None:
    """Give a seat in a forming game to this person, in place of anyone who has it."""
    if chosen.player:
        _remove_standings(game, chosen.player, MemberKind.PLAYED)
    entry = game.member(person, MemberKind.ENTRANT, MemberKind.APPLICANT)
    if entry:
        entry.standing = MemberKind.PLAYED
    chosen.player = person
    chosen.automatic = False


@command("SEAT <power> AUTO", Who.GM, NOT_OVER, needs_board=True, never_chat=True)
def seat_auto(request: Request, reply: Reply, name: str) -> None:
    """Gives a power to the automatic player, in place of any other. A standby or another SEAT takes it back."""
    game = request.require_game()
    chosen = require_named_seat(request, game, name)
    power = game.power_name(chosen.power)
    if chosen.automatic:
        raise RefusalError(f"The automatic player already plays {power}.")
    if chosen.is_free and not game.in_play and setup.wanted(game) <= 0:
        raise RefusalError("The game is already full, with those who have joined it.")
    chosen.automatic = True
    if game.in_play:
        seats.replace_player(request.transaction, game, chosen, SeatChange.REPLACED)
    elif chosen.player:
        _remove_standings(game, chosen.player, MemberKind.PLAYED)
        chosen.player = None
    reply.say(f"The automatic player plays {power} in {game.label}.")


@command("START", Who.GM, FORMING, divides_orders=True, example=Example("START", Situation.RUNNING_A_GAME, rank=3))
def start(request: Request, reply: Reply) -> None:
    """Begins a game whose seats are filled. Each player is sent their power and the first deadline."""
    _start(request, reply, with_auto=False)


@command("START WITH AUTO", Who.GM, FORMING, needs_board=True, divides_orders=True)
def start_with_auto(request: Request, reply: Reply) -> None:
    """Begins a game now, with the automatic player in every seat that is left over."""
    _start(request, reply, with_auto=True)


def _start(request: Request, reply: Reply, with_auto: bool) -> None:
    game = request.require_game()
    if game.id in request.progress.positions_refused:
        raise RefusalError("The POSITION above was refused, so the game would start from the wrong one.")
    why_not = setup.why_not_start(request.transaction, game, with_auto)
    if why_not:
        raise RefusalError(why_not)
    setup.start(request.transaction, game)
    request.progress.phases_opened.add(game.id)
    reply.say(f"The game {game.label} has started, and the players are being told.")
    reply.say(automatic.in_words(game, automatic.powers(game)))


@command("APPROVE <address>", Who.GM, FORMING, never_chat=True)
def approve(request: Request, reply: Reply, address: str) -> None:
    """Admits someone who has asked to join a game with SET ENTRY APPROVAL, or lets them join later."""
    transaction = request.transaction
    game = request.require_game()
    person = require_person(transaction, address)
    if setup.wanted(game) <= 0:
        raise RefusalError("The game is full.")
    if game.seat_of(person) or game.member(person, MemberKind.ENTRANT):
        raise RefusalError(f"{person.address} is already in it.")
    application = game.member(person, MemberKind.APPLICANT)
    if application is None:
        if not game.member(person, MemberKind.INVITED):
            game.members.append(Member(person=person, standing=MemberKind.INVITED))
        reply.say(f"{person.address} may now JOIN {game.name}.")
        return
    application.standing = MemberKind.ENTRANT
    rules = as_text(particulars.house_rules(transaction))
    text = f"The GM has approved you for {game.label}. You will be told when it starts.\n\n{rules}"
    outbox.notify(transaction, [person], game, "you are in", text.strip())
    setup.start_if_full(transaction, game)
    waiting.tell_of_change(transaction, game, request.person, person)
    reply.say(f"{person.address} is in {game.label}.")


@command("EJECT <power>", Who.GM, NOT_OVER)
def eject(request: Request, reply: Reply, name: str) -> None:
    """Takes a power from its player. A standby gets it, or it falls into civil disorder. An address in place of the
    power also takes out someone who has joined or asked to."""
    game = request.require_game()
    if "@" in name:
        person = require_person(request.transaction, name)
        held = game.seat_of(person)
        if held is None:
            _turn_away(request, reply, game, person)
            return
        name = held.power
    chosen = require_named_seat(request, game, name)
    if chosen.automatic:
        _eject_automatic_player(request, reply, game, chosen)
        return
    if chosen.player is None:
        raise RefusalError(f"No one plays {game.power_name(chosen.power)}.")
    permissions.require_yes_for(request, eject)
    reply.say(f"{chosen.player.address} no longer plays {game.power_name(chosen.power)}.")
    if game.in_play:
        seats.replace_player(request.transaction, game, chosen, SeatChange.REMOVED)
    else:
        _remove_standings(game, chosen.player, MemberKind.PLAYED)
        chosen.player = None


def _eject_automatic_player(request: Request, reply: Reply, game: Game, chosen: Seat) -> None:
    chosen.automatic = False
    if game.in_play:
        seats.replace_player(request.transaction, game, chosen, SeatChange.REMOVED)
    power = game.power_name(chosen.power)
    if game.is_automatic(chosen):
        reply.say(f"{power} has no player, so the automatic player goes on with it. SET DISORDER HOLD stops that.")
    else:
        reply.say(f"The automatic player no longer plays {power}.")


def _turn_away(request: Request, reply: Reply, game: Game, person: Person) -> None:
    standings = (MemberKind.ENTRANT, MemberKind.APPLICANT, MemberKind.INVITED)
    if not game.member(person, *standings):
        raise RefusalError(f"{person.address} is not in {game.label}.")
    permissions.require_yes_for(request, eject)
    _remove_standings(game, person, *standings)
    text = f"The GM has taken you off {game.label}."
    outbox.notify(request.transaction, [person], game, "you are not in this game", text)
    reply.say(f"{person.address} is no longer in {game.label}.")


@command("PROMOTE <address>", Who.GM, NOT_OVER, needs_yes=True, never_chat=True)
def promote(request: Request, reply: Reply, address: str) -> None:
    """Makes that person the game's guest GM, in place of any other. You must have one to play in it yourself."""
    transaction = request.transaction
    game = request.require_game()
    person = require_person(transaction, address)
    has_entered = game.member(person, MemberKind.ENTRANT, MemberKind.APPLICANT)
    if game.seat_of(person) or game.shadowed_by(person) or has_entered:
        raise RefusalError("Someone who plays in a game can't be its guest GM.")
    if permissions.needs_guests_consent(request, game):
        what = f"make {person.address} the guest GM in your place, who will then see all its secrets"
        raise NeedsConsentError(f"PROMOTE {person.address}", what)
    if game.in_play and person is not game.guest:
        _announce_guest(transaction, game, person)
    game.guest = person
    text = (
        f"You are now the guest GM of {game.label}. Reply to this mail with STATUS to see it, or HELP for the commands."
    )
    outbox.notify(transaction, [person], game, "you are its guest GM", text)
    if game.people(MemberKind.ENTRANT):
        setup.start_if_full(transaction, game)
    reply.say(f"{person.address} is the guest GM of {game.label}.")


def _announce_guest(transaction: Transaction, game: Game, guest: Person) -> None:
    """Tell everyone who will see the game's secrets from now on. The news is public, so it has no address."""
    history.add_news(transaction, game, f"The game has a new guest GM, {seats.name_of(guest)}.")
    text = f"{guest.address} is now the guest GM of {game.label}, and can see its secrets."
    readers = [person for person in deadlines.audience(transaction, game) if person is not guest]
    deadlines.announce(transaction, game, "a new guest GM", text, readers)


@command("TERMINATE", Who.GM, NOT_OVER, needs_yes=True, never_chat=True)
def terminate(request: Request, reply: Reply) -> None:
    """Ends a game with no result."""
    transaction = request.transaction
    game = request.require_game()
    if game.state in IN_PLAY:
        endings.end_by_agreement(transaction, game, Outcome(Verdict.ABANDONED))
    else:
        game.state = GameState.CLOSED
        game.outcome = Outcome(Verdict.ABANDONED)
        game.deadline = None
        entered = [*game.players, *game.people(MemberKind.ENTRANT, MemberKind.APPLICANT)]
        outbox.notify(transaction, entered, game, "the game is called off", f"The GM has called off {game.label}.")
    reply.say(f"The game {game.label} is over.")


@command("HOUSE RULES ... END", Who.EDITOR)
def house_rules(request: Request, reply: Reply, text: str) -> None:
    """The zine's own rules, in place of the old ones. They are sent to all who join a game."""
    zine = request.transaction.session.get_one(JudgeRow, 1)
    zine.house_rules = text
    reply.say("The house rules are on file." if text.strip() else "There are now no house rules.")
