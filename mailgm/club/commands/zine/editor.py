"""What the zine's GMs say to fill an issue, to publish it, and to give copies away."""

import re

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.commands import file_orders
from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import Who, admit, command, understood
from mailgm.club.context import Job
from mailgm.club.letters import receipt
from mailgm.club.outbox import Draft, bounces, keys
from mailgm.club.zine import editing, register, subscriptions, timetable
from mailgm.language.commands import read_address
from mailgm.language.dates import read_schedule
from mailgm.reports.issue import body_text, footer_html, footer_text
from mailgm.reports.receipts import listing
from mailgm.reports.times import write_schedule
from mailgm.rules.spelling import fold
from mailgm.store.mail import Kind
from mailgm.store.people import Person
from mailgm.store.zine import Basis, Contribution, Department, Designation

_LONGEST_TITLE = 120
_LONGEST_NUMBER = 40


@command("EDITORIAL ... END", Who.EDITOR)
def editorial(sitting: Sitting, text: str) -> None:
    """Your column at the head of the next issue. Send it again to replace it, or send it empty to withdraw it."""
    _file(sitting, Department.EDITORIAL, "Your editorial", text)


@command("ARTICLE <title> ... END", Who.EDITOR, admits_itself=True)
def article(sitting: Sitting, title: str, text: str) -> None:
    """An article for the next issue. One with the same title replaces it, or withdraws it if it is empty."""
    if not sitting.transaction.is_editor(sitting.person):
        raise RefusalError(
            "Only the zine's gamesmasters can do that. Offer yours between a line LETTER and a line END."
        )
    admit(sitting, "article")
    if len(title) > _LONGEST_TITLE:
        raise RefusalError(f"A title can have {_LONGEST_TITLE} characters. The text begins on the line below it.")
    _file(sitting, Department.ARTICLE, f'Your article "{title}"', text, title)


@command("LISTING ... END", Who.EDITOR)
def listing_(sitting: Sitting, text: str) -> None:
    """Other zines' openings, or rules for sale, for the next issue. An empty one withdraws all of yours."""
    _file(sitting, Department.LISTING, "Your listing", text, adds=bool(text.strip()))


def _file(sitting: Sitting, department: Department, what: str, text: str, title: str = "", adds: bool = False) -> None:
    transaction, person = sitting.transaction, sitting.person
    own = (
        piece for piece in editing.unprinted(transaction) if piece.department is department and piece.author is person
    )
    earlier = [] if adds else [piece for piece in own if piece.title.casefold() == title.casefold()]
    if not (text.strip() or earlier):
        raise RefusalError("It is empty.")
    for piece in earlier:
        piece.accepted = False
    if not text.strip():
        sitting.say(f"{what} is withdrawn.")
        return
    transaction.session.add(
        Contribution(
            department=department, author=person, written=transaction.now, accepted=True, title=title, text=text
        )
    )
    instead = ", in place of the one you sent before" if earlier else ""
    sitting.say(f"{what} will print in the next issue{instead}.")


@command("ACCEPT <number>", Who.EDITOR)
def accept(sitting: Sitting, number: str) -> None:
    """Prints a reader's letter in the next issue."""
    piece = _letter(sitting, number)
    piece.accepted = True
    sitting.say(f"Letter {piece.number} will print in the next issue.")


@command("REJECT <number>", Who.EDITOR)
def reject(sitting: Sitting, number: str) -> None:
    """Turns down a reader's letter, or takes back an ACCEPT. The reader isn't told."""
    piece = _letter(sitting, number)
    piece.accepted = False
    sitting.say(f"Letter {piece.number} won't be printed.")


def _letter(sitting: Sitting, number: str) -> Contribution:
    piece = sitting.transaction.session.scalar(
        select(Contribution).where(Contribution.number == editing.read_serial(number))
    )
    if piece is None:
        raise RefusalError("There is no letter with that number. PROOF lists those that are waiting.")
    if piece.issue_number:
        raise RefusalError(f"That letter was printed in issue {piece.issue_number}.")
    return piece


@command("PROOF", Who.EDITOR)
def proof(sitting: Sitting) -> None:
    """Shows you the next issue as it would be now, and the letters that wait for your word. No reader sees it."""
    transaction = sitting.transaction
    if transaction.is_deferred(Job.SEND_PROOF, None):
        return
    next_issue = editing.lay_out(transaction)
    footer = ["This is a proof, and no reader has had it. PUBLISH sends the issue."]
    draft = Draft(
        Kind.NOTICE,
        f"Proof of {next_issue.layout.name}",
        footer_text(footer),
        enclosures=next_issue.pictures,
        shared=editing.store_body(transaction, next_issue.layout),
        html=footer_html(footer),
    )

    def send() -> None:
        outbox.send(transaction, sitting.person, draft)

    transaction.defer(Job.SEND_PROOF, None, send)
    waiting = (
        f"{piece.number}, from {piece.author.name or piece.author.address}: {' '.join(piece.text[:50].split())}"
        for piece in editing.unprinted(transaction, accepted=None)
    )
    sitting.say(
        "Here is the proof as plain text. Another mail shows it as HTML, with its maps. PUBLISH sends the issue.",
        listing("These letters wait for ACCEPT or REJECT, and aren't in it:", waiting),
        body_text(next_issue.layout),
    )


@command("PUBLISH", Who.EDITOR)
def publish(sitting: Sitting) -> None:
    """Sends the next issue to every reader now. All that the same letter sends for it is in it."""
    transaction = sitting.transaction
    if not transaction.is_deferred(Job.PUBLISH_ISSUE, None):
        transaction.defer(Job.PUBLISH_ISSUE, None, lambda: editing.publish(transaction))
        sitting.say(f"Issue {editing.latest_number(transaction) + 1} is published, and the copies are going out.")


@command("SET ISSUES <schedule>", Who.EDITOR)
def set_issues(sitting: Sitting, text: str) -> None:
    """Publishes regularly, as in SET ISSUES every 2 weeks on Saturday at 09:00. SET ISSUES OFF stops that."""
    transaction = sitting.transaction
    if fold(text) in ("off", "never", "none"):
        if regular := timetable.current(transaction):
            transaction.session.delete(regular)
            transaction.session.flush()
        sitting.say("Issues now come out only when you say PUBLISH.")
        return
    with understood():
        schedule = read_schedule(text, transaction.zone(sitting.person))
    due = timetable.set_schedule(transaction, schedule)
    sitting.say(f"Issues now come out {write_schedule(schedule)}. The next is due on {sitting.when(due)}.")


@command("TRADE <address> [OFF]", Who.EDITOR)
def trade(sitting: Sitting, address: str, off: str | None) -> None:
    """Sends every issue free to another publisher, in exchange for theirs. OFF ends the trade."""
    transaction = sitting.transaction
    if not off:
        person = _recipient(sitting, address)
        new = subscriptions.begin(transaction, person, Basis.TRADE)
        sitting.say(f"{person.address} {'now' if new else 'already'} gets every issue free, as a trade.")
        return
    with understood():
        known = transaction.known(read_address(address))
    trades = subscriptions.held_by(transaction, known, Basis.TRADE) if known else []
    if not trades:
        raise RefusalError("There is no trade with that address.")
    for each in trades:
        each.active = False
    sitting.say(f"The trade with {trades[0].person.address} has ended.")


@command("SAMPLE <address>", Who.EDITOR)
def sample(sitting: Sitting, address: str) -> None:
    """Sends someone one free copy, of the next issue."""
    person = _recipient(sitting, address)
    subscriptions.begin(sitting.transaction, person, Basis.SAMPLE)
    sitting.say(f"{person.address} will get the next issue free, as a sample.")


def _recipient(sitting: Sitting, text: str) -> Person:
    transaction = sitting.transaction
    with understood():
        address = read_address(text)
    if keys.is_ours(transaction.services, address):
        raise RefusalError("That is the judge's own address.")
    person = transaction.person(address)
    if subscriptions.has_left(transaction, person):
        raise RefusalError(f"{address} has unsubscribed, and gets no issue until they themselves say SUBSCRIBE.")
    if person.bounces >= bounces.SUSPENDED_AFTER:
        raise RefusalError(f"Mail to {address} keeps bouncing, so it gets no issue until it writes to the judge.")
    return person


@command("NUMBER <game> <text>", Who.EDITOR, admits_itself=True)
def number(sitting: Sitting, name: str, text: str) -> None:
    """Enters a game's official Boardman or Miller number in the register. OFF brings back the zine's own."""
    transaction, off = sitting.transaction, fold(text) == "off"
    meant = transaction.game_named(name) is not None and (off or re.search(r"\d\d", text) is not None)
    if not (meant or (transaction.is_editor(sitting.person) and sitting.line.startswith("NUMBER"))):
        file_orders.take(sitting, [sitting.line])
        return
    admit(sitting, "number")
    game, official = sitting.choose(name), "" if off else receipt.plain_name(text.rstrip("."))
    if not off and not 0 < len(official) <= _LONGEST_NUMBER:
        raise RefusalError(f"Give a number of at most {_LONGEST_NUMBER} characters, such as 1972A or 1972Abu.")
    others = select(Designation).where(Designation.official == official, Designation.game_id != game.id)
    if official and transaction.session.scalar(others.limit(1)):
        raise RefusalError("Another game has that number.")
    line = register.designation(transaction, game)
    line.official = official
    sitting.say(f"The number of {game.name} is {register.in_words(line)}.")
