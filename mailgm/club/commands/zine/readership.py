"""What the zine's GMs say to see its readers, to write to them all, and to be rid of one."""

from mailgm.club.accounts import ledger
from mailgm.club.commands.arguments import require_outside_address
from mailgm.club.commands.refusal import RefusalError, require_text
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import Who, command
from mailgm.club.context import Transaction
from mailgm.club.outbox import bounces
from mailgm.club.zine import bans, readership
from mailgm.club.zine.readership import Subscriber
from mailgm.config.money import write_money
from mailgm.reports.receipts import listing
from mailgm.reports.words import counted, listed
from mailgm.store.zine import SubscriptionKind

_SUBSCRIBERS_LISTED = 2000
_LONGEST_SUBJECT = 120


@command("SUBSCRIBERS", Who.EDITOR, looks_only=True)
def subscribers(request: Request, reply: Reply) -> None:
    """Lists the subscribers, trades and samples, with their balances, and anyone who is banned."""
    transaction = request.transaction
    everyone = readership.subscribers(transaction)
    lines = [_in_one_line(transaction, subscriber) for subscriber in everyone[:_SUBSCRIBERS_LISTED]]
    if len(everyone) > len(lines):
        lines.append(f"And {len(everyone) - len(lines)} more. The host's `mailgm subscribers export` has them all.")
    heading = f"{transaction.config.judge.title} has {counted(len(everyone), 'subscription')}:"
    reply.say(listing(heading, lines) or "There are no subscribers yet.")
    reply.say(listing("Banned:", [person.address for person in bans.everyone(transaction)]))


def _in_one_line(transaction: Transaction, subscriber: Subscriber) -> str:
    subscription = subscriber.subscription
    person = subscription.person
    account = subscriber.account
    facts = [f"{person.name} <{person.address}>" if person.name else person.address]
    if subscription.basis is not SubscriptionKind.SUBSCRIBER:
        facts.append(subscription.basis.value)
    if subscription.game:
        facts.append(f"{subscription.game.name} only")
    prices = transaction.config.accounts
    if prices:
        facts.append(f"balance {write_money(account.balance, prices.currency)}")
    if account.copies:
        facts.append(f"{counted(account.copies, 'issue')} paid for")
    if account.until and account.until > transaction.now:
        facts.append(f"paid until {ledger.day(account.until, transaction.config.judge.timezone)}")
    if person.bounces >= bounces.SUSPENDED_AFTER:
        facts.append("stopped by bounces")
    return ", ".join(facts)


@command("ANNOUNCE [subject] ... END", Who.EDITOR)
def announce(request: Request, reply: Reply, subject: str | None, text: str) -> None:
    """Mails your words now to every subscriber and player. It isn't an issue, and no one is charged."""
    require_text(text)
    if subject and len(subject) > _LONGEST_SUBJECT:
        raise RefusalError(f"A subject can have {_LONGEST_SUBJECT} characters. The text begins on the line below it.")
    how_many = readership.announce(request.transaction, subject or "an announcement", text)
    reply.say(f"Your announcement is going out to {counted(how_many, 'reader')}.")


@command("BAN <address>", Who.EDITOR)
def ban(request: Request, reply: Reply, text: str, off: str | None) -> None:
    """Ends someone's subscriptions, takes them off every list, and ignores their letters. They aren't told."""
    if off:
        unban.act(request, reply, text)
        return
    transaction = request.transaction
    person = transaction.person(require_outside_address(transaction, text))
    if transaction.is_editor(person):
        raise RefusalError(f"{person.address} is one of the zine's GMs.")
    games = bans.games_in_the_way(transaction, person)
    if games:
        raise RefusalError(f"{person.address} has a part in {listed(games)}. Give it to someone else first.")
    bans.ban(transaction, person)
    reply.say(
        f"{person.address} is banned. They get no issues, and their letters are ignored. "
        f"UNBAN {person.address} lifts it."
    )


@command("UNBAN <address>", Who.EDITOR)
def unban(request: Request, reply: Reply, text: str) -> None:
    """Lifts a ban. The person can then subscribe and join games again."""
    transaction = request.transaction
    address = require_outside_address(transaction, text)
    person = transaction.known(address)
    if person is None or not bans.is_banned(transaction, person):
        raise RefusalError(f"{address} isn't banned. SUBSCRIBERS lists those who are.")
    bans.lift(transaction, person)
    reply.say(f"{address} is no longer banned, and can subscribe and join games again.")
