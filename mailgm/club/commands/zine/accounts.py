"""Accounts and ratings by mail."""

import re
from decimal import Decimal

from mailgm.club import accounts, outbox
from mailgm.club.accounts import fees, issue_charges, ledger, ratings
from mailgm.club.commands import permissions
from mailgm.club.commands.arguments import (
    require_outside_address,
)
from mailgm.club.commands.refusal import RefusalError, refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import Argument, InOwnWords, Who, command
from mailgm.club.context import Transaction
from mailgm.config import Accounts
from mailgm.config.money import read_money, write_money
from mailgm.reports.receipts import listing
from mailgm.reports.results import Section, as_text
from mailgm.reports.words import listed
from mailgm.rules.spelling import fold
from mailgm.store.accounts import Affiliation, LedgerItem
from mailgm.store.people import Person
from mailgm.store.zine import SubscriptionKind

_PLAYERS_LISTED = 50
_LONGEST_NOTE = 100
_FOR = re.compile(r"\s(?:for|because)\s", re.IGNORECASE)


def _require_prices(transaction: Transaction) -> Accounts:
    if transaction.config.accounts is None:
        raise RefusalError("This zine keeps no accounts. The host turns them on with [accounts] in the configuration.")
    return transaction.config.accounts


def _require_address(transaction: Transaction, text: str) -> str:
    return require_outside_address(transaction, text.rstrip(":"))


@command("ACCOUNT [address]", looks_only=True, in_own_words=InOwnWords.OBEYED)
def account(request: Request, reply: Reply, text: str | None) -> None:
    """Your balance, and the lines that make it up. The zine's GMs can ask for anyone's."""
    transaction = request.transaction
    prices = transaction.config.accounts
    if prices is None:
        reply.say("This zine keeps no accounts, so you owe nothing.")
        return
    address = _require_address(transaction, text) if text else request.person.address
    if address == request.person.address:
        reply.say(*_account_in_words(transaction, prices, request.person))
        return
    permissions.require_editor(request)
    holder = transaction.known(address)
    if holder is None:
        raise RefusalError(f"{address} has no account here.")
    reply.say(f"This is the account of {address}, as they would see it.")
    reply.say(*_account_in_words(transaction, prices, holder))


def _account_in_words(transaction: Transaction, prices: Accounts, person: Person) -> list[str]:
    totals = ledger.totals(transaction, person.id)
    sentences = [ledger.balance_in_words(prices, totals.balance)]
    deposits = fees.deposits_held(transaction, person.id)
    if deposits:
        sentences.append(f"The zine holds {write_money(deposits, prices.currency)} of yours in deposits.")
    affiliation = transaction.session.get(Affiliation, person.id)
    membership = prices.membership(affiliation.name) if affiliation else None
    if membership:
        sentences.append(f"You pay the game fees of a member of {membership.name}.")

    bases = {subscription.basis for subscription in accounts.subscriptions(transaction, person)}
    if SubscriptionKind.TRADE in bases:
        about_issues = "You get the zine free, as a trade."
    else:
        about_issues = issue_charges.price_in_words(prices)
        if not bases:
            about_issues += " You don't subscribe now. SUBSCRIBE starts it."
        elif issue_charges.offers(prices):
            about_issues += f" {issue_charges.how_long(transaction, prices, totals)}"
    lines = ledger.statement(transaction, prices, person.id, transaction.zone(person))
    return [" ".join(sentences), about_issues.strip(), listing("The account:", lines)]


@command("CREDIT <address> <amount> [FOR <note>]", Who.EDITOR, argument=Argument.FREE_TEXT)
def credit(request: Request, reply: Reply, address: str, text: str | None) -> None:
    """Records money that you have received, as in CREDIT ann@example.org $2.25. A minus sign makes it a charge, or
    takes back a mistake. The person is told."""
    transaction = request.transaction
    prices = _require_prices(transaction)
    amount, note = _require_amount_and_note(prices, text or "")
    address = _require_address(transaction, address)
    warning = "" if transaction.known(address) else " That address is new here, so check its spelling."
    person = transaction.person(address)
    ledger.post(transaction, person.id, LedgerItem.CREDIT, amount, note)

    verb = "credited" if amount > 0 else "charged"
    done = f"{verb} {write_money(abs(amount), prices.currency)}"
    if person is not request.person:
        paragraphs = [f"The GM has {done} to your account.", *_account_in_words(transaction, prices, person)]
        outbox.notify(transaction, [person], None, "Your account", "\n\n".join(paragraphs))
    balance = write_money(ledger.totals(transaction, person.id).balance, prices.currency)
    reply.say(f"{address} is {done}, and the balance is now {balance}.{warning}")


def _require_amount_and_note(prices: Accounts, text: str) -> tuple[Decimal, str]:
    """Read an amount of money and what it is for, and word the note for the ledger."""
    figure, *purpose = _FOR.split(text, maxsplit=1)
    with refusing_bad_values():
        amount = read_money(figure, prices.currency)
    if not amount:
        raise RefusalError("That amount is nothing.")
    note = "Received" if amount > 0 else "Charged"
    if not purpose:
        return amount, note
    if len(purpose[0]) > _LONGEST_NOTE:
        raise RefusalError(f"A note has {_LONGEST_NOTE} characters at most.")
    return amount, f"{note} for {purpose[0]}"


@command("MEMBER <address> <membership>|NONE", Who.EDITOR)
def member(request: Request, reply: Reply, address: str, text: str | None) -> None:
    """Records which of the price list's memberships a person has. It sets the fees for games that start afterwards."""
    transaction = request.transaction
    prices = _require_prices(transaction)
    name = (text or "").rstrip(".!")
    membership = prices.membership(name)
    if membership is None and name.lower() != "none":
        known = listed((each.name for each in prices.members), "or")
        raise RefusalError(f"Say {known}, or NONE." if known else "The price list has no memberships.")
    person = transaction.person(_require_address(transaction, address))
    if membership:
        transaction.session.merge(Affiliation(person_id=person.id, name=membership.name))
        reply.say(f"{person.address} pays as a member of {membership.name}.")
        return
    affiliation = transaction.session.get(Affiliation, person.id)
    if affiliation:
        transaction.session.delete(affiliation)
    reply.say(f"{person.address} pays the ordinary fees.")


@command(
    "RATINGS [variant]", looks_only=True, in_own_words=InOwnWords.OBEYED, argument=Argument.VARIANT, only_shows=True
)
def ratings_(request: Request, reply: Reply, name: str | None) -> None:
    """The players' results and reliability, over all games and by variant."""
    tables = ratings.tables(request.transaction.session)
    if name and tables:
        played = ", ".join(table.variant_id for table in tables if table.variant_id)
        tables = [table for table in tables if fold(table.variant_id or "all") == fold(name)]
        if not tables:
            raise RefusalError(f"No game of that variant counts yet. There are ratings for: {played}.")
    sections = [Section(table.title, _ranking(table, request.person)) for table in tables]
    reply.say(as_text(sections) or "There are no ratings yet.", ratings.HOW)


def _ranking(table: ratings.RatingTable, reader: Person) -> str:
    """List the leaders, and the reader wherever they stand. Each gets two lines, as a table would wrap on a phone."""
    shown = []
    for place, rating in enumerate(table.ratings, 1):
        is_reader = rating.person == reader.id
        if place > _PLAYERS_LISTED and not is_reader:
            continue
        points, _, *counts, reliability = rating.cells
        results = zip(ratings.COLUMNS[2:-1], counts, strict=True)
        record = ", ".join(f"{label.lower()} {count}" for label, count in results if count != "0") or "no result yet"
        you = " (you)" if is_reader else ""
        shown.append(
            f"{place}. {rating.name}{you}: {points} points\n   {record.capitalize()}. Reliability: {reliability}."
        )
    left_out = len(table.ratings) - len(shown)
    if left_out:
        shown.append(f"And {left_out} more.")
    return "\n".join(shown)
