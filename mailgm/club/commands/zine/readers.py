"""What anyone can ask of the zine: its issues, and room in its letter column."""

from datetime import timedelta

from sqlalchemy import func, select

from mailgm.club import accounts, outbox
from mailgm.club.commands import permissions
from mailgm.club.commands.refusal import RefusalError, require_text
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import Argument, Example, InOwnWords, Situation, command
from mailgm.club.zine import copies, editing, subscriptions, timetable
from mailgm.store.games import Game, GameState
from mailgm.store.mail import MailKind, Outgoing
from mailgm.store.zine import Contribution, Department, Issue, SubscriptionKind

_THE_WHOLE_ZINE = ("please", "all", "zine", "list", "now")
_ISSUES_A_DAY = 30
_LETTERS_WAITING = 10


def _require_game_or_zine(request: Request, name: str | None) -> Game | None:
    """Return the game that the word after SUBSCRIBE or UNSUBSCRIBE names. None stands for the whole zine."""
    if name is None:
        return None
    title = request.transaction.config.judge.title.lower().removeprefix("the ")
    if name.lower() in (*_THE_WHOLE_ZINE, title):
        return request.transaction.game_named(name)
    return request.require_game(name)


@command(
    "SUBSCRIBE [game]",
    from_subject=True,
    example=Example("SUBSCRIBE", Situation.OUTSIDE, rank=6),
    in_own_words=InOwnWords.OBEYED,
    argument=Argument.GAME,
)
def subscribe(request: Request, reply: Reply, name: str | None) -> None:
    """Sends you every issue of the zine. With a game's name, only the issues that report that game."""
    transaction = request.transaction
    person = request.person
    game = _require_game_or_zine(request, name)
    if game and game.practice:
        raise RefusalError("A practice game is never in the zine. SUBSCRIBE alone sends you every issue.")
    if game and game.state is GameState.CLOSED:
        raise RefusalError(f"The game {game.label} is over. HISTORY {game.name} sends its results.")
    permissions.act_as_outsider(request, game)
    subscriptions.come_back(transaction, person)
    is_new = subscriptions.begin(transaction, person, SubscriptionKind.SUBSCRIBER, game)

    title = transaction.config.judge.title
    what = f"the issues of {title} that report {game.label}" if game else title
    reply.say(f"You are {'now' if is_new else 'already'} subscribed to {what}. UNSUBSCRIBE ends it.")
    held = subscriptions.held_by(transaction, person, SubscriptionKind.SUBSCRIBER)
    if game and any(subscription.game is None for subscription in held):
        reply.say("You subscribe to every issue too. For this game's alone, UNSUBSCRIBE first.")
    reply.say(accounts.terms(transaction, person) or "")
    regular = timetable.current(transaction)
    if regular:
        reply.say(f"The next issue is due on {request.local_time(regular.due)}.")
    latest = editing.latest_number(transaction)
    if latest:
        reply.say(f"To read the latest now, reply with ISSUE {latest}.")


@command("UNSUBSCRIBE [game]", from_subject=True)
def unsubscribe(request: Request, reply: Reply, name: str | None) -> None:
    """Stops all issues, even those that you get as a player. With a game's name, it ends only that subscription."""
    game = _require_game_or_zine(request, name)
    if game is None:
        reply.say(subscriptions.leave(request.transaction, request.person))
        return
    held = subscriptions.held_by(request.transaction, request.person)
    for_this_game = [subscription for subscription in held if subscription.game is game]
    if not for_this_game:
        raise RefusalError(f"You have no subscription to {game.label} alone. UNSUBSCRIBE by itself stops all issues.")
    for subscription in for_this_game:
        subscription.active = False
    reply.say(f"Your subscription to the issues that report {game.label} has ended.")


@command("ISSUE [number]", in_own_words=InOwnWords.OBEYED, only_shows=True)
def issue(request: Request, reply: Reply, number: str | None) -> None:
    """Sends you a back issue, or with no number the latest."""
    transaction = request.transaction
    latest = editing.latest_number(transaction)
    wanted = editing.read_serial(number) if number else latest
    found = transaction.session.get(Issue, wanted)
    if found is None:
        raise RefusalError(f"There is no such issue. The latest is {latest}." if latest else "No issue is out yet.")
    sent_today = select(func.count()).where(
        Outgoing.recipient == request.person.address,
        Outgoing.written > transaction.now - timedelta(days=1),
        Outgoing.kind == MailKind.ISSUE,
    )
    if transaction.session.scalars(sent_today).one() >= _ISSUES_A_DAY:
        raise RefusalError(f"The limit is {_ISSUES_A_DAY} issues a day. Please ask again tomorrow.")
    footer = ["You get this copy because you asked for it. It starts no subscription."]
    copies.send(transaction, found, request.person, footer)
    reply.say(f"Issue {found.number} is on its way to you, in a mail of its own.")


@command("LETTER ... END", sends_text=True)
def letter(request: Request, reply: Reply, text: str) -> None:
    """Something for the zine, or a question on the rules. It prints over your name if the GM accepts it."""
    transaction = request.transaction
    person = request.person
    require_text(text)
    waiting = [piece for piece in editing.unprinted(transaction, accepted=None) if piece.author is person]
    if len(waiting) >= _LETTERS_WAITING:
        raise RefusalError(f"The GM has yet to read {_LETTERS_WAITING} of your letters, which is the limit.")
    permissions.act_as_outsider(request, request.selection.game)
    last_number = transaction.session.scalar(select(func.max(Contribution.number))) or 0
    number = last_number + 1
    transaction.session.add(
        Contribution(department=Department.LETTER, author=person, written=transaction.now, number=number, text=text)
    )

    author = f"{person.name} ({person.address})" if person.name else person.address
    quoted = "\n".join(f"> {line}".rstrip() for line in text.split("\n"))
    notice = (
        f"Reply ACCEPT {number} to print this letter in the next issue, or REJECT {number} to turn it down. "
        f"To answer it in print, put your words between a line ANSWER {number} and a line END.\n\n"
        f"It is from {author}:\n\n{quoted}"
    )
    outbox.tell_gm(transaction, None, f"Letter {number} for the zine", notice)
    signed = f"over the name {person.name}" if person.name else "as from a reader, unless you SET NAME"
    reply.say(f"Your letter has gone to the GM, as number {number}. If it is accepted, it prints {signed}.")
