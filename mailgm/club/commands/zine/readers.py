"""What anyone can ask of the zine: its issues, and room in its letter column."""

from datetime import timedelta

from sqlalchemy import func, select

from mailgm.club import accounts, outbox
from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import command
from mailgm.club.zine import copies, editing, subscriptions, timetable
from mailgm.store.games import Game, GameState
from mailgm.store.mail import Kind, Outgoing
from mailgm.store.zine import Basis, Contribution, Department, Issue

_THE_WHOLE_ZINE = ("please", "all", "zine", "list", "now")
_ISSUES_A_DAY = 30
_LETTERS_WAITING = 10


def _game_named(sitting: Sitting, name: str | None) -> Game | None:
    """None for the whole zine."""
    title = sitting.transaction.config.judge.title.lower().removeprefix("the ")
    if name is None:
        return None
    may_mean_the_zine = name.lower() in (*_THE_WHOLE_ZINE, title)
    return sitting.transaction.game_named(name) if may_mean_the_zine else sitting.choose(name)


@command("SUBSCRIBE [game]")
def subscribe(sitting: Sitting, name: str | None) -> None:
    """Sends you every issue of the zine. With a game's name, only the issues that report that game."""
    transaction, person, game = sitting.transaction, sitting.person, _game_named(sitting, name)
    if game and game.state is GameState.CLOSED:
        raise RefusalError(f"The game {game.name} is over. HISTORY {game.name} sends its results.")
    sitting.approach(game)
    subscriptions.come_back(transaction, person)
    what = (
        f"the issues of {transaction.config.judge.title} that report {game.name}"
        if game
        else transaction.config.judge.title
    )
    new = subscriptions.begin(transaction, person, Basis.SUBSCRIBER, game)
    everything = game and any(
        each.game is None for each in subscriptions.held_by(transaction, person, Basis.SUBSCRIBER)
    )
    regular, latest = timetable.current(transaction), editing.latest_number(transaction)
    sitting.say(
        f"You are {'now' if new else 'already'} subscribed to {what}. UNSUBSCRIBE ends it.",
        "You subscribe to every issue too. For this game's alone, UNSUBSCRIBE first." if everything else "",
        accounts.terms(transaction, person) or "",
        f"The next issue is due on {sitting.when(regular.due)}." if regular else "",
        f"To read the latest now, reply with ISSUE {latest}." if latest else "",
    )


@command("UNSUBSCRIBE [game]")
def unsubscribe(sitting: Sitting, name: str | None) -> None:
    """Stops all issues, even those that you get as a player. With a game's name, it ends only that subscription."""
    transaction, person, game = sitting.transaction, sitting.person, _game_named(sitting, name)
    if game is None:
        sitting.say(subscriptions.leave(transaction, person))
        return
    held = [each for each in subscriptions.held_by(transaction, person) if each.game is game]
    if not held:
        raise RefusalError(f"You have no subscription to {game.name} alone. UNSUBSCRIBE by itself stops all issues.")
    for subscription in held:
        subscription.active = False
    sitting.say(f"Your subscription to the issues that report {game.name} has ended.")


@command("ISSUE [number]")
def issue(sitting: Sitting, number: str | None) -> None:
    """Sends you a back issue, or with no number the latest."""
    transaction, person, latest = sitting.transaction, sitting.person, editing.latest_number(sitting.transaction)
    found = transaction.session.get(Issue, editing.read_serial(number) if number else latest)
    if found is None:
        raise RefusalError(f"There is no such issue. The latest is {latest}." if latest else "No issue is out yet.")
    lately = Outgoing.recipient == person.address, Outgoing.written > transaction.now - timedelta(days=1)
    if (
        transaction.session.scalars(select(func.count()).where(*lately, Outgoing.kind == Kind.ISSUE)).one()
        >= _ISSUES_A_DAY
    ):
        raise RefusalError(f"The limit is {_ISSUES_A_DAY} issues a day. Please ask again tomorrow.")
    copies.send(transaction, found, person, ["You get this copy because you asked for it. It starts no subscription."])
    sitting.say(f"Issue {found.number} is on its way to you, in a mail of its own.")


@command("LETTER ... END")
def letter(sitting: Sitting, text: str) -> None:
    """Something for the zine, or a question on the rules. It prints over your name if the GM accepts it."""
    transaction, person = sitting.transaction, sitting.person
    if not text.strip():
        raise RefusalError("It is empty.")
    if sum(piece.author is person for piece in editing.unprinted(transaction, accepted=None)) >= _LETTERS_WAITING:
        raise RefusalError(f"The GM has yet to read {_LETTERS_WAITING} of your letters, which is the limit.")
    sitting.approach(sitting.selected)
    number = (transaction.session.scalar(select(func.max(Contribution.number))) or 0) + 1
    transaction.session.add(
        Contribution(department=Department.LETTER, author=person, written=transaction.now, number=number, text=text)
    )
    quoted = "\n".join(f"> {line}".rstrip() for line in text.split("\n"))
    notice = (
        f"Reply ACCEPT {number} to print this letter in the next issue, or REJECT {number} to turn it down.\n\n"
        f"It is from {f'{person.name} ({person.address})' if person.name else person.address}:\n\n{quoted}"
    )
    outbox.tell_gm(transaction, None, f"Letter {number} for the zine", notice)
    signed = f"over the name {person.name}" if person.name else "as from a reader, unless you SET NAME"
    sitting.say(f"Your letter has gone to the GM, as number {number}. If it is accepted, it prints {signed}.")
