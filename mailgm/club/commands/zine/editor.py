"""What the zine's GMs say to fill an issue, to publish it, and to give copies away."""

import re

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.commands import file_orders, permissions
from mailgm.club.commands.arguments import (
    plain_name,
    require_address,
)
from mailgm.club.commands.refusal import RefusalError, refusing_bad_values, require_text
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import Argument, Example, Situation, Who, command
from mailgm.club.commands.zine import pictures
from mailgm.club.context import Job, Transaction
from mailgm.club.games import cycle
from mailgm.club.outbox import Draft, bounces, keys, paper
from mailgm.club.zine import bans, editing, register, subscriptions, timetable
from mailgm.language.dates import read_schedule
from mailgm.reports.issue import body_text, footer_html, footer_text
from mailgm.reports.receipts import listing
from mailgm.reports.times import write_schedule
from mailgm.rules.spelling import fold
from mailgm.store.log import JudgeRow
from mailgm.store.mail import MailKind
from mailgm.store.people import Person
from mailgm.store.zine import Contribution, Department, GameNumber, SubscriptionKind

_LONGEST_TITLE = 120
_LONGEST_NUMBER = 40
_EXCERPT_LENGTH = 50


@command(
    "EDITORIAL ... END",
    Who.EDITOR,
    takes_pictures=True,
    example=Example("EDITORIAL\nWelcome to this issue.\nEND", Situation.EDITING, rank=7),
)
def editorial(request: Request, reply: Reply, text: str) -> None:
    """Your column at the head of the next issue, in Markdown and with any pictures that you attach. Send it again to
    replace it, or send it empty to withdraw it."""
    _contribute(request, reply, Department.EDITORIAL, "Your editorial", text)


@command("EDITORIAL BY <name> ... END", Who.EDITOR, takes_pictures=True)
def guest_editorial(request: Request, reply: Reply, name: str, text: str) -> None:
    """An editorial over a guest's name, in place of your own."""
    byline = _require_byline(name)
    _contribute(request, reply, Department.EDITORIAL, f"The editorial by {byline}", text, byline=byline)


@command("ARTICLE <title> [BY <name>] ... END", Who.EDITOR, takes_pictures=True, admits_itself=True)
def article(request: Request, reply: Reply, title: str, text: str) -> None:
    """An article for the next issue, in Markdown and with any pictures that you attach. BY, in capitals, names a guest.
    One with the same title replaces it, or withdraws it if it is empty."""
    permissions.require_editor(request, advice="Offer yours between a line LETTER and a line END.")
    permissions.admit(request, article)
    byline = ""
    if " BY " in title:
        title, _, name = title.rpartition(" BY ")
        byline = _require_byline(name)
    if len(title) > _LONGEST_TITLE:
        raise RefusalError(f"A title can have {_LONGEST_TITLE} characters. The text begins on the line below it.")
    what = f'The article "{title}", by {byline},' if byline else f'Your article "{title}"'
    _contribute(request, reply, Department.ARTICLE, what, text, title, byline)


def _require_byline(name: str) -> str:
    byline = plain_name(name)
    if not byline:
        raise RefusalError("Give the guest's name after BY, with no address.")
    return byline


@command("LISTING ... END", Who.EDITOR)
def listing_(request: Request, reply: Reply, text: str) -> None:
    """Other zines' openings, or rules for sale, for the next issue. An empty one withdraws all of yours."""
    _contribute(request, reply, Department.LISTING, "Your listing", text, replaces=not text.strip())


def _contribute(
    request: Request,
    reply: Reply,
    department: Department,
    what: str,
    text: str,
    title: str = "",
    byline: str = "",
    replaces: bool = True,
) -> None:
    """File a piece for the next issue, in place of the sender's own of the same title. No text only withdraws those."""
    transaction = request.transaction
    earlier = _own_pieces(request, department, title) if replaces else []
    if not earlier:
        require_text(text)
    is_markdown = department is not Department.LISTING and bool(text.strip())
    illustrations = pictures.for_piece(request, text, earlier) if is_markdown else ()
    for piece in earlier:
        piece.accepted = False
    if not text.strip():
        reply.say(f"{what} is withdrawn.")
        return
    piece = Contribution(
        department=department,
        author=request.person,
        written=transaction.now,
        accepted=True,
        title=title,
        text=text,
        is_markdown=is_markdown,
        byline=byline,
        pictures=illustrations,
    )
    transaction.session.add(piece)
    instead = ", in place of the one you sent before" if earlier else ""
    about_pictures = pictures.in_words(text, illustrations) if is_markdown else ""
    reply.say(f"{what} will print in the next issue{instead}. {about_pictures}".rstrip())


def _own_pieces(request: Request, department: Department, title: str) -> list[Contribution]:
    own = [piece for piece in editing.unprinted(request.transaction) if piece.author is request.person]
    return [piece for piece in own if piece.department is department and piece.title.casefold() == title.casefold()]


@command("ACCEPT <number>", Who.EDITOR)
def accept(request: Request, reply: Reply, number: str) -> None:
    """Prints a reader's letter in the next issue."""
    letter = _require_readers_letter(request.transaction, number)
    letter.accepted = True
    reply.say(f"Letter {letter.number} will print in the next issue.")


@command("REJECT <number>", Who.EDITOR)
def reject(request: Request, reply: Reply, number: str) -> None:
    """Turns down a reader's letter, or takes back an ACCEPT. The reader isn't told."""
    letter = _require_readers_letter(request.transaction, number)
    letter.accepted = False
    reply.say(f"Letter {letter.number} won't be printed.")


@command("ANSWER <number> ... END", Who.EDITOR)
def answer_letter(request: Request, reply: Reply, number: str, text: str) -> None:
    """Prints a reader's letter in the next issue, with your answer under it. An empty one withdraws the answer."""
    letter = _require_readers_letter(request.transaction, number)
    if letter.answer and not text.strip():
        letter.answer = ""
        reply.say(f"Your answer to letter {letter.number} is withdrawn.")
        return
    require_text(text)
    letter.answer = text
    letter.accepted = True
    reply.say(f"Letter {letter.number} will print in the next issue, with your answer under it.")


def _require_readers_letter(transaction: Transaction, number: str) -> Contribution:
    query = select(Contribution).where(Contribution.number == editing.read_serial(number))
    letter = transaction.session.scalar(query)
    if letter is None:
        raise RefusalError("There is no letter with that number. PROOF lists those that are waiting.")
    if letter.issue_number:
        raise RefusalError(f"That letter was printed in issue {letter.issue_number}.")
    return letter


@command("PROOF", Who.EDITOR, example=Example("PROOF", Situation.EDITING, rank=8))
def proof(request: Request, reply: Reply) -> None:
    """Shows you the next issue as it would be now, and the letters that wait for your word. No reader sees it."""
    transaction = request.transaction
    if transaction.is_deferred(Job.SEND_PROOF, None):
        return
    next_issue = editing.lay_out(transaction)
    footer = ["This is a proof, and no reader has had it. PUBLISH sends the issue."]
    body, enclosures = editing.store_body(transaction, next_issue)
    pdf = paper.enclose_issue(transaction, next_issue.layout, next_issue.pictures, transaction.now)
    draft = Draft(
        MailKind.NOTICE,
        f"Proof of {next_issue.layout.name}",
        footer_text(footer),
        enclosures=(*enclosures, pdf),
        shared=body,
        html=footer_html(footer),
    )

    def send() -> None:
        outbox.send(transaction, request.person, draft)

    transaction.defer(Job.SEND_PROOF, None, send)
    waiting = [_in_one_line(letter) for letter in editing.unprinted(transaction, accepted=None)]
    reply.say(
        "Here is the proof as plain text. Another mail has it as HTML and as a PDF. PUBLISH sends the issue.",
        "" if next_issue.has_news else "It has nothing new in it, so no one would be charged for it.",
        listing("These letters wait for ACCEPT or REJECT, and aren't in it:", waiting),
        body_text(next_issue.layout),
    )


def _in_one_line(letter: Contribution) -> str:
    opening = " ".join(letter.text[:_EXCERPT_LENGTH].split())
    return f"{letter.number}, from {letter.author.name or letter.author.address}: {opening}"


@command("PUBLISH", Who.EDITOR, example=Example("PUBLISH", Situation.EDITING, rank=8))
def publish(request: Request, reply: Reply) -> None:
    """Sends the next issue to every reader now. All that the same letter sends for it is in it."""
    transaction = request.transaction
    if transaction.is_deferred(Job.PUBLISH_ISSUE, None):
        return
    transaction.defer(Job.PUBLISH_ISSUE, None, lambda: editing.publish(transaction))
    reply.say(f"Issue {editing.next_number(transaction)} is published, and the copies are going out.")


@command("SET ISSUES <schedule>", Who.EDITOR)
def set_issues(request: Request, reply: Reply, text: str) -> None:
    """Publishes regularly, as in SET ISSUES every 2 weeks on Saturday at 09:00. SET ISSUES OFF stops that."""
    transaction = request.transaction
    if cycle.zine_timetable(transaction):
        raise RefusalError("Issues now follow the zine's schedule. Change that, or say SET ZINE SCHEDULE OFF first.")
    if fold(text) in ("off", "never", "none"):
        current = timetable.current(transaction)
        if current:
            transaction.session.delete(current)
            transaction.session.flush()
        reply.say("Issues now come out only when you say PUBLISH.")
        return
    with refusing_bad_values():
        schedule = read_schedule(text, request.zone())
    due = timetable.set_schedule(transaction, schedule).due
    reply.say(f"Issues now come out {write_schedule(schedule)}. The next is due on {request.local_time(due)}.")


@command("SET NEXT ISSUE <number>", Who.EDITOR)
def set_next_issue(request: Request, reply: Reply, text: str) -> None:
    """Gives the next issue this number, to carry on an old zine's numbering."""
    transaction = request.transaction
    number = editing.read_serial(text)
    latest = editing.latest_number(transaction)
    if number <= latest:
        why = f"Issue {latest} is out already" if latest else "Issues are numbered from 1"
        raise RefusalError(f"{why}, so the next must be {latest + 1} or more.")
    transaction.session.get_one(JudgeRow, 1).next_issue = number
    reply.say(f"The next issue will be number {number}.")


@command("TRADE <address> [OFF]", Who.EDITOR)
def trade(request: Request, reply: Reply, address: str, off: str | None) -> None:
    """Sends every issue free to another publisher, in exchange for theirs. OFF ends the trade."""
    transaction = request.transaction
    if off:
        _end_trade(transaction, reply, require_address(address))
        return
    person = _require_recipient(transaction, address)
    is_new = subscriptions.begin(transaction, person, SubscriptionKind.TRADE)
    reply.say(f"{person.address} {'now' if is_new else 'already'} gets every issue free, as a trade.")


def _end_trade(transaction: Transaction, reply: Reply, address: str) -> None:
    person = transaction.known(address)
    trades = subscriptions.held_by(transaction, person, SubscriptionKind.TRADE) if person else []
    if not trades:
        raise RefusalError("There is no trade with that address.")
    for subscription in trades:
        subscription.active = False
    reply.say(f"The trade with {address} has ended.")


@command("SAMPLE <address>", Who.EDITOR)
def sample(request: Request, reply: Reply, address: str) -> None:
    """Sends someone one free copy, of the next issue."""
    person = _require_recipient(request.transaction, address)
    subscriptions.begin(request.transaction, person, SubscriptionKind.SAMPLE)
    reply.say(f"{person.address} will get the next issue free, as a sample.")


def _require_recipient(transaction: Transaction, text: str) -> Person:
    """Return the person at this address, unless issues can't be sent there."""
    address = require_address(text)
    if keys.is_ours(transaction.services, address):
        raise RefusalError("That is the judge's own address.")
    person = transaction.person(address)
    if bans.is_banned(transaction, person):
        raise RefusalError(f"{address} is banned. UNBAN lifts that.")
    if subscriptions.has_left(transaction, person):
        raise RefusalError(f"{address} has unsubscribed, and gets no issue until they themselves say SUBSCRIBE.")
    if person.bounces >= bounces.SUSPENDED_AFTER:
        raise RefusalError(f"Mail to {address} keeps bouncing, so it gets no issue until it writes to the judge.")
    return person


@command("NUMBER <game> <text>", Who.EDITOR, admits_itself=True, argument=Argument.FREE_TEXT)
def number_(request: Request, reply: Reply, name: str, text: str) -> None:
    """Enters a game's official Boardman or Miller number in the register. OFF brings back the zine's own."""
    transaction = request.transaction
    off = fold(text) == "off"
    gives_number = off or re.search(r"\d\d", text) is not None
    reads_as_command = gives_number and transaction.game_named(name) is not None
    editor_means_it = permissions.is_editor(request) and request.line.startswith("NUMBER")
    if not (reads_as_command or editor_means_it):
        # It is a player's own line, as in "Number two goes to Paris".
        file_orders.file_orders(request, reply, [request.line])
        return
    permissions.admit(request, number_)
    game = request.require_game(name)
    official = ""
    if not off:
        official = plain_name(text.rstrip("."))
        if not 0 < len(official) <= _LONGEST_NUMBER:
            raise RefusalError(f"Give a number of at most {_LONGEST_NUMBER} characters, such as 1972A or 1972Abu.")
        others = select(GameNumber).where(GameNumber.official == official, GameNumber.game_id != game.id)
        if transaction.session.scalar(others.limit(1)):
            raise RefusalError("Another game has that number.")
    designation = register.designation(transaction, game)
    designation.official = official
    reply.say(f"The number of {game.label} is {register.in_words(designation)}.")
