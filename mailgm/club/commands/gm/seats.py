"""The GM's commands that make a game, fill its seats, and end it."""

from mailgm.club import outbox
from mailgm.club.commands.request import NeedsYesError, RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, NOT_OVER, Who, admit, command, understood
from mailgm.club.games import endings, seats, setup
from mailgm.club.games.history import SeatChange
from mailgm.club.outbox import keys
from mailgm.club.turns import by_hand
from mailgm.language.commands import read_address
from mailgm.language.powers import read_power
from mailgm.parts import is_by_hand
from mailgm.reports.results import as_text
from mailgm.store.games import Game, GameState, Member, Outcome, Seat, Standing, Verdict
from mailgm.store.log import Zine
from mailgm.store.people import Person, Role

FORMING = (GameState.FORMING,)
_EJECT_IS_CONFIRMED = "EJECT is always confirmed, since a reply address can be forwarded."


@command("CREATE <game> <variant>", Who.EDITOR, admits_itself=True)
def create(sitting: Sitting, name: str, variant_id: str | None) -> None:
    """Opens a game, with you as its GM. The lines after it are for that game. LIST shows the variants."""
    transaction, name = sitting.transaction, name.lower().removeprefix("?")
    lost, sitting.lost = sitting.lost, "The lines after a CREATE that failed were not used."
    try:
        admit(sitting, "create")
    except NeedsYesError:
        sitting.lost = lost
        raise
    if not keys.GAME_NAME.fullmatch(name) or name == transaction.config.judge.address.partition("@")[0]:
        raise RefusalError("A game's name is up to 24 letters, digits and hyphens, and isn't the judge's own.")
    if transaction.game_named(name):
        raise RefusalError(f"There is already a game called {name}.")
    with understood():
        game = setup.create(
            transaction, name, transaction.services.library.by_id(variant_id or "standard"), sitting.person
        )
    sitting.select(game)
    sitting.entered.add((game.id, Role.GM))
    if is_by_hand(game.variant):
        sitting.say(
            f"The game {name} is created, and you will judge it by hand. SEATS and TURNS name its seats and turns."
        )
        return
    powers = ", ".join(game.power_name(seat.power) for seat in game.seats)
    sitting.say(
        f"The game {name} is created: {game.variant.name}, for {powers}. "
        "Players can JOIN it, or you can SEAT them and say START."
    )


def _named_seat(sitting: Sitting, name: str) -> Seat:
    game = sitting.game
    with understood():
        power = read_power(name, game.variant)
    if power not in game.variant.played_powers:
        raise RefusalError(f"No one plays {game.power_name(power)} in this variant.")
    if game.in_play and sitting.person not in sitting.transaction.referees(game):
        raise RefusalError(f"You play in {game.name}, so only its guest GM can change a seat.")
    return game.seat(power)


def _person(sitting: Sitting, text: str) -> Person:
    with understood():
        address = read_address(text)
    if keys.read_label(sitting.transaction.config.judge.address, address):
        raise RefusalError("That is the judge's own address.")
    return sitting.transaction.person(address)


def _untie(game: Game, person: Person, *standings: Standing) -> None:
    while member := game.member(person, *standings):
        game.members.remove(member)


@command("SEAT <power> <address>", Who.GM, NOT_OVER)
def seat(sitting: Sitting, name: str, address: str) -> None:
    """Gives a power to that person. In a running game they replace its player, whose orders are cleared."""
    transaction, game = sitting.transaction, sitting.game
    person = _person(sitting, address)
    if is_by_hand(game.variant) and not game.in_play and not game.variant.find_power(name) and not game.seat_of(person):
        by_hand.name_seats(transaction, game, [*(game.power_name(seat.power) for seat in game.seats), name])
    chosen = _named_seat(sitting, name)
    held = game.seat_of(person) or game.shadowed_by(person)
    if held and (held is not chosen or held.player is person):
        raise RefusalError(f"{person.address} already has a seat in {game.name}.")
    if person is game.guest or (game.in_play and transaction.referees(game) == [person]):
        raise RefusalError("A game needs a GM who doesn't play in it. PROMOTE another first.")
    if game.in_play:
        seats.replace_player(transaction, game, chosen, SeatChange.REPLACED, person)
    elif chosen.player is None and setup.wanted(game) <= 0 and not game.member(person, Standing.ENTRANT):
        raise RefusalError("The game is already full, with those who have joined it.")
    else:
        if chosen.player:
            _untie(game, chosen.player, Standing.PLAYED)
        if entry := game.member(person, Standing.ENTRANT, Standing.APPLICANT):
            entry.standing = Standing.PLAYED
        chosen.player = person
    line = f"  {game.power_name(chosen.power)}: {person.address}"
    heading = f"Seated in {game.name}:"
    listed = sitting.paragraphs and sitting.paragraphs[-1].startswith(heading)
    sitting.say(f"{sitting.paragraphs.pop() if listed else heading}\n{line}")


@command("START", Who.GM, FORMING)
def start(sitting: Sitting) -> None:
    """Begins a game whose seats are filled. Each player is sent their power and the first deadline."""
    game = sitting.game
    if why := setup.why_not_start(sitting.transaction, game):
        raise RefusalError(why)
    setup.start(sitting.transaction, game)
    sitting.fresh.add(game.id)
    sitting.say(f"The game {game.name} has started, and the players are being told.")


@command("APPROVE <address>", Who.GM, FORMING)
def approve(sitting: Sitting, address: str) -> None:
    """Admits someone who has asked to join a game with SET ENTRY APPROVAL, or lets them join later."""
    transaction, game, person = sitting.transaction, sitting.game, _person(sitting, address)
    if game.seat_of(person) or game.member(person, Standing.ENTRANT) or setup.wanted(game) <= 0:
        raise RefusalError("The game is full." if setup.wanted(game) <= 0 else f"{person.address} is already in it.")
    if applicant := game.member(person, Standing.APPLICANT):
        applicant.standing = Standing.ENTRANT
        text = (
            f"The GM has approved you for {game.name}. You will be told when it "
            f"starts.\n\n{as_text(setup.house_rules(transaction))}"
        )
        outbox.notify(transaction, [person], game, "you are in", text.strip())
        setup.start_if_full(transaction, game)
    elif not game.member(person, Standing.INVITED):
        game.members.append(Member(person=person, standing=Standing.INVITED))
    sitting.say(f"{person.address} is in {game.name}." if applicant else f"{person.address} may now JOIN {game.name}.")


@command("EJECT <power>", Who.GM, NOT_OVER)
def eject(sitting: Sitting, name: str) -> None:
    """Takes a power from its player. A standby gets it, or it falls into civil disorder. An address in place of the
    power also takes out someone who has joined or asked to."""
    game = sitting.game
    if "@" in name:
        person = _person(sitting, name)
        if (held := game.seat_of(person)) is None:
            _turn_away(sitting, person)
            return
        name = held.power
    chosen = _named_seat(sitting, name)
    if chosen.player is None:
        raise RefusalError(f"No one plays {game.power_name(chosen.power)}.")
    sitting.confirm(_EJECT_IS_CONFIRMED)
    sitting.say(f"{chosen.player.address} no longer plays {game.power_name(chosen.power)}.")
    if game.in_play:
        seats.replace_player(sitting.transaction, game, chosen, SeatChange.REMOVED)
    else:
        _untie(game, chosen.player, Standing.PLAYED)
        chosen.player = None


def _turn_away(sitting: Sitting, person: Person) -> None:
    game, standings = sitting.game, (Standing.ENTRANT, Standing.APPLICANT, Standing.INVITED)
    if not game.member(person, *standings):
        raise RefusalError(f"{person.address} is not in {game.name}.")
    sitting.confirm(_EJECT_IS_CONFIRMED)
    _untie(game, person, *standings)
    outbox.notify(
        sitting.transaction, [person], game, "you are not in this game", f"The GM has taken you off {game.name}."
    )
    sitting.say(f"{person.address} is no longer in {game.name}.")


@command("PROMOTE <address>", Who.GM, NOT_OVER, confirm=True)
def promote(sitting: Sitting, address: str) -> None:
    """Makes that person the game's guest GM, in place of any other. You must have one to play in it yourself."""
    transaction, game, person = sitting.transaction, sitting.game, _person(sitting, address)
    if game.seat_of(person) or game.shadowed_by(person) or game.member(person, Standing.ENTRANT, Standing.APPLICANT):
        raise RefusalError("Someone who plays in a game can't be its guest GM.")
    game.guest = person
    text = (
        f"You are now the guest GM of {game.name}. Reply to this mail with STATUS to see it, or HELP for the commands."
    )
    outbox.notify(transaction, [person], game, "you are its guest GM", text)
    if game.people(Standing.ENTRANT):
        setup.start_if_full(transaction, game)
    sitting.say(f"{person.address} is the guest GM of {game.name}.")


@command("TERMINATE", Who.GM, NOT_OVER, confirm=True)
def terminate(sitting: Sitting) -> None:
    """Ends a game with no result."""
    transaction, game = sitting.transaction, sitting.game
    if game.state in IN_PLAY:
        endings.end_by_agreement(transaction, game, Outcome(Verdict.ABANDONED))
    else:
        game.state, game.outcome, game.deadline = GameState.CLOSED, Outcome(Verdict.ABANDONED), None
        entered = [*game.players, *game.people(Standing.ENTRANT, Standing.APPLICANT)]
        outbox.notify(transaction, entered, game, "the game is called off", f"The GM has called off {game.name}.")
    sitting.say(f"The game {game.name} is over.")


@command("HOUSE RULES ... END", Who.EDITOR)
def house_rules(sitting: Sitting, text: str) -> None:
    """The zine's own rules, in place of the old ones. They are sent to all who join a game."""
    sitting.transaction.session.get_one(Zine, 1).house_rules = text
    sitting.say("The house rules are on file." if text.strip() else "There are now no house rules.")
