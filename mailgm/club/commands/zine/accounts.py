"""Accounts and ratings by mail."""

import re

from mailgm.club import accounts, outbox
from mailgm.club.accounts import fees, issue_charges, ledger, ratings
from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import Who, admit, command, understood
from mailgm.club.context import Transaction
from mailgm.club.outbox import keys
from mailgm.config import Accounts
from mailgm.config.money import read_money, write_money
from mailgm.language.commands import read_address
from mailgm.reports.receipts import listing
from mailgm.reports.results import Section, as_text
from mailgm.reports.words import listed
from mailgm.rules.spelling import fold
from mailgm.store.accounts import Affiliation, Item
from mailgm.store.people import Person
from mailgm.store.zine import Basis

_PLAYERS_LISTED = 50
_LONGEST_NOTE = 100
_FOR = re.compile(r"\s(?:for|because)\s", re.IGNORECASE)


def _prices(sitting: Sitting) -> Accounts:
    if sitting.transaction.config.accounts is None:
        raise RefusalError("This zine keeps no accounts. The host turns them on with [accounts] in the configuration.")
    return sitting.transaction.config.accounts


def _address(sitting: Sitting, text: str) -> str:
    with understood():
        address = read_address(text.rstrip(":"))
    if keys.read_label(sitting.transaction.config.judge.address, address):
        raise RefusalError("That is the judge's own address.")
    return address


@command("ACCOUNT [address]", looks_only=True)
def account(sitting: Sitting, address: str | None) -> None:
    """Your balance, and the lines that make it up. The zine's GMs can ask for anyone's."""
    transaction, person = sitting.transaction, sitting.person
    if transaction.config.accounts is None:
        sitting.say("This zine keeps no accounts, so you owe nothing.")
        return
    if address and (wanted := _address(sitting, address)) != person.address:
        admit(sitting, "credit")
        if (other := transaction.known(wanted)) is None:
            raise RefusalError(f"{wanted} has no account here.")
        sitting.say(f"This is the account of {wanted}, as they would see it.")
        person = other
    sitting.say(*_account(transaction, transaction.config.accounts, person))


def _account(transaction: Transaction, prices: Accounts, person: Person) -> list[str]:
    totals, held = ledger.totals(transaction, person.id), fees.deposits_held(transaction, person.id)
    words = [ledger.balance_in_words(prices, totals.balance)]
    words += [f"The zine holds {write_money(held, prices.currency)} of yours in deposits."] if held else []
    affiliation = transaction.session.get(Affiliation, person.id)
    if affiliation and (membership := prices.membership(affiliation.name)):
        words.append(f"You pay the game fees of a member of {membership.name}.")
    bases = {subscription.basis for subscription in accounts.subscriptions(transaction, person)}
    if Basis.TRADE in bases:
        reading = "You get the zine free, as a trade."
    elif not bases:
        reading = f"{issue_charges.price_in_words(prices)} You don't subscribe now. SUBSCRIBE starts it."
    else:
        how_long = issue_charges.how_long(transaction, prices, totals) if issue_charges.offers(prices) else ""
        reading = f"{issue_charges.price_in_words(prices)} {how_long}"
    lines = ledger.statement(transaction, prices, person.id, transaction.zone(person))
    return [" ".join(words), reading.strip(), listing("The account:", lines)]


@command("CREDIT <address> <amount> [FOR <note>]", Who.EDITOR)
def credit(sitting: Sitting, address: str, text: str | None) -> None:
    """Records money that you have received, as in CREDIT ann@example.org $2.25. A minus sign makes it a charge, or
    takes back a mistake. The person is told."""
    transaction, prices = sitting.transaction, _prices(sitting)
    figure, *reason = _FOR.split(text or "", maxsplit=1)
    with understood():
        amount = read_money(figure, prices.currency)
    if not amount or len("".join(reason)) > _LONGEST_NOTE:
        raise RefusalError(f"A note has {_LONGEST_NOTE} characters at most." if amount else "That amount is nothing.")
    address = _address(sitting, address)
    new = "" if transaction.known(address) else " That address is new here, so check its spelling."
    person = transaction.person(address)
    note = ("Received" if amount > 0 else "Charged") + "".join(f" for {each}" for each in reason)
    ledger.post(transaction, person.id, Item.CREDIT, amount, note)
    done = f"{'credited' if amount > 0 else 'charged'} {write_money(abs(amount), prices.currency)}"
    news = "\n\n".join([f"The GM has {done} to your account.", *_account(transaction, prices, person)])
    outbox.notify(transaction, [person] if person is not sitting.person else [], None, "Your account", news)
    balance = write_money(ledger.totals(transaction, person.id).balance, prices.currency)
    sitting.say(f"{address} is {done}, and the balance is now {balance}.{new}")


@command("MEMBER <address> <membership>|NONE", Who.EDITOR)
def member(sitting: Sitting, address: str, name: str | None) -> None:
    """Records which of the price list's memberships a person has. It sets the fees for games that start afterwards."""
    transaction, prices, name = sitting.transaction, _prices(sitting), (name or "").rstrip(".!")
    membership = prices.membership(name)
    if membership is None and name.lower() != "none":
        known = listed((each.name for each in prices.members), "or")
        raise RefusalError(f"Say {known}, or NONE." if known else "The price list has no memberships.")
    person = transaction.person(_address(sitting, address))
    if membership:
        transaction.session.merge(Affiliation(person_id=person.id, name=membership.name))
    elif affiliation := transaction.session.get(Affiliation, person.id):
        transaction.session.delete(affiliation)
    sitting.say(f"{person.address} pays {f'as a member of {membership.name}' if membership else 'the ordinary fees'}.")


@command("RATINGS [variant]", looks_only=True)
def ratings_(sitting: Sitting, name: str | None) -> None:
    """The players' results and reliability, over all games and by variant."""
    tables = ratings.tables(sitting.transaction.session)
    if name and tables:
        played = ", ".join(table.variant_id for table in tables if table.variant_id)
        tables = [table for table in tables if fold(table.variant_id or "all") == fold(name)]
        if not tables:
            raise RefusalError(f"No game of that variant counts yet. There are ratings for: {played}.")
    sections = [Section(table.title, _ladder(table, sitting.person)) for table in tables]
    sitting.say(as_text(sections) or "There are no ratings yet.", ratings.HOW)


def _ladder(table: ratings.RatingTable, reader: Person) -> str:
    """The leaders, and the reader wherever they stand. Two lines each, since a table would wrap on a phone."""
    lines = []
    for place, rating in enumerate(table.ratings, 1):
        if place <= _PLAYERS_LISTED or rating.person == reader.id:
            points, _, *results, reliability = rating.cells
            named = zip(ratings.COLUMNS[2:-1], results, strict=True)
            record = ", ".join(f"{label.lower()} {count}" for label, count in named if count != "0") or "no result yet"
            you = " (you)" if rating.person == reader.id else ""
            lines.append(f"{place}. {rating.name}{you}: {points} points")
            lines.append(f"   {record.capitalize()}. Reliability: {reliability}.")
    if more := len(table.ratings) - len(lines) // 2:
        lines.append(f"And {more} more.")
    return "\n".join(lines)
