"""Which game a letter is about, who wrote it, and that person's own settings."""

from datetime import datetime
from typing import NoReturn

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import (
    plain_name,
    require_address,
)
from mailgm.club.commands.player import joining, membership
from mailgm.club.commands.refusal import RefusalError, refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import Argument, Example, InFreeText, InOwnWords, Situation, command
from mailgm.club.context import Transaction
from mailgm.club.games import cycle
from mailgm.club.outbox import Draft, keys
from mailgm.language.commands import Command, closes_press
from mailgm.language.dates import read_period, read_zone
from mailgm.reports.times import write_moment
from mailgm.store.base import Base
from mailgm.store.games import Game, Seat
from mailgm.store.mail import MailKind
from mailgm.store.people import Key, MailFormat, Person

_GAME_AS_CHAT = {"on", "over", "time", "plan", "up", "changer", "face", "theory"}
_MOST_ABSENCES = 10
_FORMATS = {
    "html": MailFormat.HTML,
    "pdf": MailFormat.PDF,
    "text": MailFormat.TEXT,
    "plain": MailFormat.TEXT,
    "plain text": MailFormat.TEXT,
}
_NO_SUCH_SIGNON = (
    "That SIGNON names no game here. Join your power's initial to the game's name, and then give your password, as in "
    "SIGNON Fname password. LIST shows the games."
)


def _name_in_game_line(line: Command) -> list[str]:
    return [line.arguments[0] or ""]


def _names_in_signon_line(line: Command) -> list[str]:
    """List the games that SIGNON could mean. A power's initial should come before the name, but may be left out."""
    word = line.arguments[0] or ""
    return [word[1:], word]


@command(
    "GAME <name>",
    divides_orders=True,
    game_names=_name_in_game_line,
    in_free_text=InFreeText.ALWAYS,
    in_own_words=InOwnWords.NEVER,
    stays_in_its_game=True,
    only_prepares=True,
)
def game_(request: Request, reply: Reply, name: str) -> None:
    """Says which game the lines after it are for. You need it only if you aren't replying to mail about that game."""
    game = request.transaction.game_named(name)
    if game:
        request.selection.select(game)
    elif name.lower() not in _GAME_AS_CHAT:
        _refuse_what_follows(request, f"There is no game called {name}. LIST shows the games.")


@command(
    "SIGNON <initial><game> <password>",
    divides_orders=True,
    game_names=_names_in_signon_line,
    in_own_words=InOwnWords.NEVER,
    stays_in_its_game=True,
    only_prepares=True,
    kept_from_press=True,
)
def signon(request: Request, reply: Reply, initial_and_game: str, _password: str | None) -> None:
    """As in njudge: your power's initial (or M for the GM) joined to the game's name, then your password."""
    game = request.transaction.game_named(initial_and_game[1:])
    if game is None:
        game_without_initial = request.transaction.game_named(initial_and_game)
        if game_without_initial is None:
            # The word may be the password, so it isn't quoted.
            _refuse_what_follows(request, _NO_SUCH_SIGNON, quote="SIGNON ...")
        request.selection.select(game_without_initial)
        return
    request.selection.select(game)
    initial = initial_and_game[0].upper()
    seat = game.seat_of(request.person) or game.shadowed_by(request.person)
    if initial == "?" and not seat:
        joining.join.act(request, reply, game.name)
    elif initial == "O" and not seat:
        membership.observe.act(request, reply, game.name)
    elif not _initial_fits(request, game, seat, initial):
        why = f"You are not {initial} in {game.label}, so the lines after that SIGNON were not used."
        _refuse_what_follows(request, why)


def _initial_fits(request: Request, game: Game, seat: Seat | None, initial: str) -> bool:
    """Say whether SIGNON's initial is the sender's. In an anonymous game any will do, or the answer would tell."""
    if game.settings.anonymous or not initial.isalpha():
        return True
    if initial == "M" and permissions.is_gm(request, game):
        return True
    if seat is None:
        return False
    powers = [game.variant.powers[power] for power in game.side_of(seat.power)]
    return any(initial in (power.initial.upper(), power.name[0].upper()) for power in powers)


def _refuse_what_follows(request: Request, why: str, quote: str | None = None) -> NoReturn:
    request.selection.failure = why
    raise RefusalError(why, quote)


# The next two do their work while the letter is read, in `script.py`, and have nothing left to do here.


@command(
    "PASSWORD <password>",
    allowed_with_yes=True,
    in_own_words=InOwnWords.NEVER,
    stays_in_its_game=True,
    only_prepares=True,
    kept_from_press=True,
)
def password(request: Request, reply: Reply, _password: str) -> None:
    """Proves that a letter is yours, when it isn't a reply to the judge. SET PASSWORD chooses one."""


@command("SIGNOFF", in_own_words=InOwnWords.NEVER, stays_in_its_game=True)
def signoff(request: Request, reply: Reply) -> None:
    """Nothing after this line is read."""


@command(
    "",
    in_own_words=InOwnWords.NEVER,
    stays_in_its_game=True,
    only_prepares=True,
    kept_from_press=True,
)
def end(request: Request, reply: Reply) -> None:
    """Closes a block of text. Alone, it does nothing."""
    if closes_press(request.line):
        raise RefusalError(
            "No line before it opens press, so none was sent. Put PRESS, BROADCAST, or PRESS TO and a power, on a line "
            "of its own above the text."
        )


# A YES that releases a letter is dealt with in `letters/handle.py`. Only one that doesn't gets this far.
@command("YES", allowed_with_yes=True, in_own_words=InOwnWords.NEVER, only_prepares=True)
def yes(request: Request, reply: Reply) -> None:
    """Takes what the judge has offered, or releases a held letter. Send it as a reply to the mail that asked. To
    release a letter, it must be all that you write."""
    reply.say(
        "A YES releases a letter only when it is all that you write, in a reply to the mail that asked for it. "
        "It takes an offer only in a reply to the mail that made it, and an offer has lapsed once its phase has run."
    )


@command("NEW KEY")
def new_key(request: Request, reply: Reply) -> None:
    """Makes every reply address that you have been sent useless. Say it if you have forwarded the judge's mail."""
    permissions.require_own_behalf(request)
    keys.revoke(request.transaction, request.person)
    reply.say("Your old reply addresses no longer prove a letter. From now on, reply to this mail or a later one.")


@command("SET PASSWORD <password>", needs_yes=True, in_own_words=InOwnWords.OBEYED, private=True)
def set_password(request: Request, reply: Reply, hashed: str) -> None:
    """Chooses your password, for all your games. Its case doesn't matter."""
    permissions.require_own_behalf(request)
    if not hashed:
        raise RefusalError("Set one password at a time.")
    request.person.password_hash = hashed
    reply.say("Your password is set.")


@command(
    "SET NAME <name>",
    copied_to_player=True,
    in_free_text=InFreeText.ALWAYS,
    example=Example("SET NAME Ann Smith", Situation.OUTSIDE, Situation.WAITING, rank=6),
    argument=Argument.FREE_TEXT,
)
def set_name(request: Request, reply: Reply, text: str) -> None:
    """The name that is printed beside your power."""
    name = plain_name(text)
    if not name:
        raise RefusalError("A name is printed for all to see, so it can't hold a mail address.")
    _require_person_meant(request).name = name
    reply.say(f"Your name is now {name}.")


@command(
    "SET TIMEZONE <zone>",
    copied_to_player=True,
    in_free_text=InFreeText.ALWAYS,
    typed_without_set=True,
    example=Example(
        "SET TIMEZONE Europe/London",
        Situation.OUTSIDE,
        Situation.WAITING,
        Situation.PLAYING,
        Situation.RUNNING_A_GAME,
        rank=7,
    ),
    in_own_words=InOwnWords.OBEYED,
)
def set_timezone(request: Request, reply: Reply, zone: str) -> None:
    """The zone in which you see and write times, such as Europe/London."""
    person = _require_person_meant(request)
    with refusing_bad_values():
        person.timezone = read_zone(zone)
    reply.say(f"Your time zone is now {person.timezone}.")


@command(
    "SET FORMAT <TEXT, HTML or PDF>", copied_to_player=True, in_free_text=InFreeText.ALWAYS, typed_without_set=True
)
def set_format(request: Request, reply: Reply, name: str) -> None:
    """TEXT makes your results, notices, reminders and receipts plain text only. HTML is the default. PDF is HTML
    with each issue of the zine attached, typeset for printing."""
    mail_format = _FORMATS.get(name.lower().rstrip(".!"))
    if mail_format is None:
        raise RefusalError("The formats are TEXT, HTML and PDF.")
    _require_person_meant(request).mail_format = mail_format
    if mail_format is MailFormat.TEXT:
        reply.say("Your mail is now plain text, with any maps attached. SET FORMAT HTML changes it back.")
    elif mail_format is MailFormat.PDF:
        reply.say("Each issue now comes with its PDF attached. SET FORMAT HTML stops that.")
    else:
        reply.say("Your mail now has an HTML part as well as plain text.")


@command("SET MAPS <ON or OFF>", copied_to_player=True, in_free_text=InFreeText.ALWAYS)
def set_maps(request: Request, reply: Reply, switch: str) -> None:
    """Whether each receipt has a map of your orders. The results have their maps either way."""
    wanted = switch.lower() in ("on", "yes")
    _require_person_meant(request).receipt_maps = wanted
    if wanted:
        reply.say("Your receipts now have a map of your orders. SET MAPS OFF stops it.")
    else:
        reply.say("Your receipts now have no map of your orders. SET MAPS ON brings it back.")


@command(
    "SET ABSENCE <date> TO <date>",
    copied_to_player=True,
    in_free_text=InFreeText.ALWAYS,
    typed_without_set=True,
    example=Example("SET ABSENCE 1 March TO 10 March", Situation.PLAYING, Situation.WAITING, rank=8),
)
def set_absence(request: Request, reply: Reply, dates: str) -> None:
    """Later deadlines that fall while you are away are put off, by 21 days in all at most in each game. The present one
    doesn't move."""
    person = _require_person_meant(request)
    with refusing_bad_values():
        start, finish = read_period(dates, request.arrived, request.zone())
    now = request.transaction.now
    if finish < now:
        raise RefusalError("That is already past.")
    still_to_end = [(first, last) for first, last in person.absences if datetime.fromisoformat(last) > now]
    if len(still_to_end) >= _MOST_ABSENCES:
        raise RefusalError("You have too many. SET NOABSENCE clears them.")
    person.absences = (*still_to_end, (start.isoformat(), finish.isoformat()))
    _tell_gms_of_absence(request.transaction, person, start, finish)
    reply.say(
        f"You are away from {request.local_time(start)} to {request.local_time(finish)}. "
        f"Deadlines set from now on will be put off for it, by {cycle.MOST_DAYS_ABSENT} days at most, "
        "in all, in each game. A deadline that is already set doesn't move."
    )


def _tell_gms_of_absence(transaction: Transaction, person: Person, start: datetime, finish: datetime) -> None:
    zone = transaction.config.judge.timezone
    text = f"{person.address} is away from {write_moment(start, zone)} to {write_moment(finish, zone)}."
    for game in transaction.games_of(person):
        if game.seat_of(person) and not game.outcome:
            outbox.tell_gm(transaction, game, "a player will be away", text)


@command("SET NOABSENCE", copied_to_player=True)
def set_noabsence(request: Request, reply: Reply) -> None:
    """Takes back your absences."""
    _require_person_meant(request).absences = ()
    reply.say("You have no absences on file.")


def _require_person_meant(request: Request) -> Person:
    """Return the person whose settings the letter speaks of: the sender, or after BECOME, that power's player."""
    if not request.selection.became:
        return request.person
    player = permissions.require_seat(request).player
    if player is None:
        raise RefusalError("No one plays that power now.")
    return player


@command("SET ADDRESS <address>", needs_yes=True, in_free_text=InFreeText.ALWAYS)
def set_address(request: Request, reply: Reply, text: str) -> None:
    """Moves you, in all your games, to another address."""
    transaction = request.transaction
    person = request.person
    permissions.require_own_behalf(request)
    address = require_address(text)
    if permissions.is_editor(request):
        raise RefusalError("A gamemaster's address is in the judge's configuration. Ask the host to change it there.")
    if address == person.address:
        raise RefusalError("That is your address already.")
    if _address_in_use(transaction, address):
        raise RefusalError("That address is already in use here.")

    news = f"Your mail from {transaction.config.judge.title} now goes to {address}, in place of {person.address}."
    draft = Draft(MailKind.NOTICE, "Your address has changed", news)
    notice = outbox.send_to_address(transaction, person.address, draft)
    notice.text_only = person.wants_text_only
    unused_record = transaction.known(address)
    if unused_record:
        keys.revoke(transaction, unused_record)
        transaction.session.delete(unused_record)
        transaction.session.flush()
    if person.password_hash is not None:
        news += " Please set your password again."
    # No one has shown that the new address is theirs, so nothing known to the old one may prove a letter from it.
    keys.revoke(transaction, person)
    person.address = address
    person.password_hash = None
    person.always_signs = None
    reply.say(news)


def _address_in_use(transaction: Transaction, address: str) -> bool:
    if permissions.is_editors_address(transaction, address) or keys.is_ours(transaction.services, address):
        return True
    person = transaction.known(address)
    return person is not None and _owns_anything(transaction, person)


def _owns_anything(transaction: Transaction, person: Person) -> bool:
    """Say whether any row but a reply key refers to the person."""
    for table in Base.metadata.tables.values():
        if table is Key.__table__:
            continue
        columns = [link.parent for link in table.foreign_keys if link.column.table is Person.__table__]
        for column in columns:
            if transaction.session.scalar(select(column).where(column == person.id).limit(1)):
                return True
    return False
