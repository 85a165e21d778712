"""Which game a letter is about, who wrote it, and that person's own settings."""

from datetime import datetime

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.commands.player import joining
from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import command, understood
from mailgm.club.context import Transaction
from mailgm.club.games import deadlines
from mailgm.club.letters import receipt
from mailgm.club.outbox import Draft, keys
from mailgm.language.commands import closes_press, read_address
from mailgm.language.dates import read_period, read_zone
from mailgm.store.base import Base
from mailgm.store.mail import Kind
from mailgm.store.people import Key, Person

_GAME_AS_CHAT = {"on", "over", "time", "plan", "up", "changer", "face", "theory"}
_MOST_ABSENCES = 10
_NO_SUCH_SIGNON = (
    "That SIGNON names no game here. Join your power's initial to the game's name, and then give your password, as in "
    "SIGNON Fname password. LIST shows the games."
)


@command("GAME <name>")
def game(sitting: Sitting, name: str) -> None:
    """Says which game the lines after it are for. You need it only if you aren't replying to mail about that game."""
    if found := sitting.transaction.game_named(name):
        sitting.select(found)
    elif name.lower() not in _GAME_AS_CHAT:
        _lose(sitting, f"There is no game called {name}. LIST shows the games.")


@command("SIGNON <initial><game> <password>")
def signon(sitting: Sitting, where: str, _password: str | None) -> None:
    """As in njudge: your power's initial (or M for the GM) joined to the game's name, then your password."""
    initial, found = where[0].upper(), sitting.transaction.game_named(where[1:])
    if found is None:
        if not sitting.transaction.game_named(where):
            sitting.line = "SIGNON ..."  # The word may be the password.
            _lose(sitting, _NO_SUCH_SIGNON)
        game(sitting, where)
        return
    sitting.select(found)
    seat = found.seat_of(sitting.person) or found.shadowed_by(sitting.person)
    if initial == "?" and not seat:
        joining.join(sitting, found.name)
    elif initial == "O" and not seat:
        joining.observe(sitting, found.name)
    elif found.settings.anonymous or (initial == "M" and sitting.is_gm(found)) or not initial.isalpha():
        return
    elif not (
        seat and initial in (found.variant.powers[seat.power].initial.upper(), found.power_name(seat.power)[0].upper())
    ):
        _lose(sitting, f"You are not {initial} in {found.name}, so the lines after that SIGNON were not used.")


def _lose(sitting: Sitting, why: str) -> None:
    sitting.lost = why
    raise RefusalError(why)


@command("PASSWORD <password>")
def password(sitting: Sitting, _password: str) -> None:
    """Proves that a letter is yours, when it isn't a reply to the judge. SET PASSWORD chooses one."""


@command("SIGNOFF")
def signoff(sitting: Sitting) -> None:
    """Nothing after this line is read."""


@command("")
def end(sitting: Sitting) -> None:
    """Closes a block of text. Alone, it does nothing."""
    if closes_press(sitting.line):
        raise RefusalError(
            "No line before it opens press, so none was sent. Put PRESS, BROADCAST, or PRESS TO and a power, on a line "
            "of its own above the text."
        )


@command("YES")
def yes(sitting: Sitting) -> None:
    """Releases a held letter. It must be all that you write, in a reply to the mail that asked for it."""
    sitting.say("A YES releases a letter only when it is all that you write, in a reply to the mail that asked for it.")


@command("NEW KEY")
def new_key(sitting: Sitting) -> None:
    """Makes every reply address that you have been sent useless. Say it if you have forwarded the judge's mail."""
    _check_own(sitting)
    keys.revoke(sitting.transaction, sitting.person)
    sitting.say("Your old reply addresses no longer prove a letter. From now on, reply to this mail or a later one.")


@command("SET PASSWORD <password>", confirm=True)
def set_password(sitting: Sitting, hashed: str) -> None:
    """Chooses your password, for all your games. Its case doesn't matter."""
    _check_own(sitting)
    if not hashed:
        raise RefusalError("Set one password at a time.")
    sitting.person.password_hash = hashed
    sitting.say("Your password is set.")


@command("SET NAME <name>")
def set_name(sitting: Sitting, name: str) -> None:
    """The name that is printed beside your power."""
    if not (plain := receipt.plain_name(name)):
        raise RefusalError("A name is printed for all to see, so it can't hold a mail address.")
    _concerned(sitting).name = plain
    sitting.say(f"Your name is now {plain}.")


@command("SET TIMEZONE <zone>")
def set_timezone(sitting: Sitting, zone: str) -> None:
    """The zone in which you see and write times, such as Europe/London."""
    person = _concerned(sitting)
    with understood():
        person.timezone = read_zone(zone)
    sitting.say(f"Your time zone is now {person.timezone}.")


@command("SET ABSENCE <date> TO <date>")
def set_absence(sitting: Sitting, dates: str) -> None:
    """Later deadlines that fall while you are away are put off, by 21 days at most. The present one doesn't move."""
    person, zone = _concerned(sitting), sitting.transaction.zone(sitting.person)
    with understood():
        start, finish = read_period(dates, sitting.arrived, zone)
    now = sitting.transaction.now
    coming = [spell for spell in person.absences if datetime.fromisoformat(spell[1]) > now]
    if finish < now or len(coming) >= _MOST_ABSENCES:
        raise RefusalError("That is already past." if finish < now else "You have too many. SET NOABSENCE clears them.")
    person.absences = (*coming, (start.isoformat(), finish.isoformat()))
    sitting.say(
        f"You are away from {sitting.when(start)} to {sitting.when(finish)}. Deadlines set from now on will be put off "
        f"for it, by {deadlines.LONGEST_ABSENCE.days} days at most. A deadline that is already set doesn't move."
    )


@command("SET NOABSENCE")
def set_noabsence(sitting: Sitting) -> None:
    """Takes back your absences."""
    _concerned(sitting).absences = ()
    sitting.say("You have no absences on file.")


@command("SET ADDRESS <address>", confirm=True)
def set_address(sitting: Sitting, text: str) -> None:
    """Moves you, in all your games, to another address."""
    transaction, person = sitting.transaction, sitting.person
    _check_own(sitting)
    with understood():
        address = read_address(text)
    if transaction.is_editor(person):
        raise RefusalError("A gamemaster's address is in the judge's configuration. Ask the host to change it there.")
    other = transaction.known(address)
    if (
        address in transaction.config.judge.gamemasters
        or keys.is_ours(transaction.services, address)
        or (other and _in_use(transaction, other))
    ):
        raise RefusalError("That address is already in use here.")
    news = f"Your mail from {transaction.config.judge.title} now goes to {address}, in place of {person.address}."
    outbox.send_to_address(transaction, person.address, Draft(Kind.NOTICE, "Your address has changed", news))
    if other:
        keys.revoke(transaction, other)
        transaction.session.delete(other)
        transaction.session.flush()
    # No one has shown that the new address is theirs, so nothing known to the old one may prove a letter from it.
    keys.revoke(transaction, person)
    had_password = person.password_hash is not None
    person.address, person.password_hash, person.always_signs = address, None, None
    sitting.say(f"{news} Please set your password again." if had_password else news)


def _concerned(sitting: Sitting) -> Person:
    """Whose settings the letter speaks of: after BECOME, that power's player's."""
    person = sitting.seat.player if sitting.became else sitting.person
    if person is None:
        raise RefusalError("No one plays that power now.")
    return person


def _check_own(sitting: Sitting) -> None:
    if sitting.became:
        raise RefusalError("Only the player can do that, since it is for all their games. SEAT moves this one's seat.")


def _in_use(transaction: Transaction, person: Person) -> bool:
    """Whether anything but a key belongs to the person."""
    links = (
        key.parent
        for table in Base.metadata.tables.values()
        for key in table.foreign_keys
        if key.column.table.name == "people"
    )
    owned = (
        select(column).where(column == person.id).limit(1) for column in links if column.table is not Key.__table__
    )
    return any(transaction.session.scalar(query) for query in owned)
