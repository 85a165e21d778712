"""Exporting the subscribers, and importing them. An import is all or nothing, and is safe to repeat."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from enum import StrEnum
from typing import TypeVar
from zoneinfo import ZoneInfo

from mailgm.club.accounts import ledger
from mailgm.club.commands.arguments import plain_name
from mailgm.club.context import Services, Transaction
from mailgm.club.outbox import keys
from mailgm.club.zine import bans, readership, subscriptions
from mailgm.config.money import read_money, write_money
from mailgm.host import subscriber_sheet
from mailgm.host.subscriber_sheet import Sheet, SheetError
from mailgm.language.commands import read_address
from mailgm.store.accounts import LedgerItem
from mailgm.store.games import Game
from mailgm.store.people import MailFormat, Person
from mailgm.store.zine import SubscriptionKind

Choice = TypeVar("Choice", bound=StrEnum)

_FAULTS_LISTED = 50
_PERSONAL_FIELDS = ("name", "mail_format", "balance", "issues_left", "paid_until")


@dataclass(frozen=True)
class _Entry:
    """One row of the file, understood. What the row leaves empty is None."""

    line: int
    address: str
    name: str | None
    kind: SubscriptionKind
    game: Game | None
    mail_format: MailFormat | None
    balance: Decimal | None
    issues_left: int | None
    paid_until: date | None


@dataclass
class ImportReport:
    """What an import did."""

    added: int = 0
    already: int = 0
    notes: list[str] = field(default_factory=list)
    """Each balance that changed, and each row or column that was passed over."""


def export(services: Services, now: datetime) -> str:
    """Write every active subscription, trade and sample as CSV."""
    zone = ZoneInfo(services.config.judge.timezone)
    rows = []
    with services.database.reading() as session:
        for subscriber in readership.subscribers(Transaction(services, session, now)):
            subscription = subscriber.subscription
            account = subscriber.account
            row = dict.fromkeys(subscriber_sheet.COLUMNS, "")
            row["address"] = subscription.person.address
            row["name"] = subscription.person.name
            row["kind"] = subscription.basis.value
            row["format"] = subscription.person.mail_format or ""
            if subscription.game:
                row["game"] = subscription.game.name
            if services.config.accounts:
                row["balance"] = f"{account.balance:.2f}"
                row["issues_left"] = str(account.copies)
            if services.config.accounts and account.until:
                row["paid_until"] = account.until.astimezone(zone).date().isoformat()
            rows.append(row)
    return subscriber_sheet.write(rows)


def import_(services: Services, text: str, now: datetime, dry_run: bool) -> ImportReport:
    """Subscribe everyone in this CSV. Raises `SheetError`, naming each line at fault, and then changes nothing."""
    sheet = Sheet(text)
    report = ImportReport()
    if sheet.unread:
        report.notes.append(f"These columns weren't read: {', '.join(sheet.unread)}.")
    with services.transaction(now, alone=True) as transaction:
        savepoint = transaction.session.begin_nested()
        for entry in _read_entries(transaction, sheet):
            _enter(transaction, entry, report)
        if dry_run:
            savepoint.rollback()
        else:
            savepoint.commit()
    return report


def _read_entries(transaction: Transaction, sheet: Sheet) -> list[_Entry]:
    entries = []
    by_address: dict[str, list[_Entry]] = {}
    faults = []
    for line, row in sheet.rows():
        try:
            entry = _read_entry(transaction, line, row)
            same_person = by_address.setdefault(entry.address, [])
            for earlier in same_person:
                _check_agreement(earlier, entry)
        except ValueError as error:
            faults.append(f"Line {line}: {str(error).rstrip('.')}.")
            continue
        same_person.append(entry)
        entries.append(entry)
    if len(faults) > _FAULTS_LISTED:
        faults[_FAULTS_LISTED:] = [f"And {len(faults) - _FAULTS_LISTED} more."]
    if faults:
        raise SheetError("\n".join(["Nothing was imported.", *faults]))
    return entries


def _check_agreement(earlier: _Entry, entry: _Entry) -> None:
    """Refuse a second row for one person that gives them, say, another balance."""
    for name in _PERSONAL_FIELDS:
        values = {getattr(earlier, name), getattr(entry, name)} - {None}
        if len(values) > 1:
            raise ValueError(f"{entry.address} is on line {earlier.line} too, with another {name.replace('_', ' ')}")


def _read_entry(transaction: Transaction, line: int, row: dict[str, str]) -> _Entry:
    """Read one row. Raises ValueError with a message for the host."""
    if "\n" in row["name"] and "@" in row["name"]:
        raise ValueError("a quotation mark isn't closed, so the name runs on into the lines below")
    game = transaction.game_named(row["game"]) if row["game"] else None
    if row["game"] and game is None:
        raise ValueError(f'there is no game called "{row["game"]}"')
    if not re.fullmatch(r"[0-9]{0,4}(\.0)?", row["issues_left"]):
        raise ValueError(f'issues_left is "{row["issues_left"]}", and must be a whole number')
    entry = _Entry(
        line=line,
        address=_read_address(transaction, row["address"]),
        name=row["name"] or None,
        kind=_read_choice(SubscriptionKind, "kind", row["kind"]) or SubscriptionKind.SUBSCRIBER,
        game=game,
        mail_format=_read_choice(MailFormat, "format", row["format"]),
        balance=_read_balance(transaction, row["balance"]),
        issues_left=int(Decimal(row["issues_left"])) if row["issues_left"] else None,
        paid_until=_read_date(row["paid_until"]),
    )
    if transaction.config.accounts is None and (entry.balance or entry.issues_left or entry.paid_until):
        raise ValueError("it has an account, and this zine keeps none. Add [accounts] to the configuration first")
    return entry


def _read_address(transaction: Transaction, text: str) -> str:
    try:
        address = read_address(text)
    except ValueError:
        raise ValueError(f'"{text[:80]}" isn\'t one mail address') from None
    if keys.read_label(transaction.config.judge.address, address):
        raise ValueError(f"{address} is the judge's own address")
    return address


def _read_choice(choices: type[Choice], column: str, text: str) -> Choice | None:
    if not text:
        return None
    try:
        return choices(text.lower())
    except ValueError:
        raise ValueError(f'the {column} is "{text}", and must be one of {", ".join(choices)}') from None


def _read_balance(transaction: Transaction, text: str) -> Decimal | None:
    if not text:
        return None
    prices = transaction.config.accounts
    try:
        return read_money(text, prices.currency if prices else "$")
    except ValueError as error:
        raise ValueError(f'the balance is "{text}". {error}') from None


def _read_date(text: str) -> date | None:
    """Read a date with its year first. In any other order, the day can't be told from the month."""
    if not text:
        return None
    try:
        return datetime.fromisoformat(text.replace("/", "-")).date()
    except ValueError:
        raise ValueError(f'paid_until is "{text}". Write a date with its year first, as in 2027-03-31') from None


def _enter(transaction: Transaction, entry: _Entry, report: ImportReport) -> None:
    person = transaction.person(entry.address)
    if bans.is_banned(transaction, person):
        report.notes.append(f"Line {entry.line}: {person.address} is banned, and was left out.")
        return
    if subscriptions.has_left(transaction, person):
        report.notes.append(f"Line {entry.line}: {person.address} has unsubscribed, and was left out.")
        return
    # A name or a format that the judge has already is the person's own choice.
    if entry.name and not person.name:
        person.name = plain_name(entry.name)
        if person.name != " ".join(entry.name.split()):
            report.notes.append(f'Line {entry.line}: the name can\'t be printed as it is, and is now "{person.name}".')
    person.mail_format = person.mail_format or entry.mail_format
    if subscriptions.begin(transaction, person, entry.kind, entry.game):
        report.added += 1
    else:
        report.already += 1
    _set_account(transaction, person, entry, report)


def _set_account(transaction: Transaction, person: Person, entry: _Entry, report: ImportReport) -> None:
    """Add the one line to the ledger that makes the account stand as the row says. A paid year is never cut short."""
    prices = transaction.config.accounts
    if prices is None:
        return
    zone = ZoneInfo(transaction.config.judge.timezone)
    totals = ledger.totals(transaction, person.id)
    amount = Decimal(0) if entry.balance is None else entry.balance - totals.balance
    copies = 0 if entry.issues_left is None else entry.issues_left - totals.copies
    until = None
    if entry.paid_until and (totals.until is None or entry.paid_until > totals.until.astimezone(zone).date()):
        until = datetime.combine(entry.paid_until, time(23, 59), zone)
    if not (amount or copies or until):
        return
    note = "From the editor's list of subscribers"
    ledger.post(transaction, person.id, LedgerItem.CREDIT, amount, note, copies=copies, until=until)
    if amount:
        old = write_money(totals.balance, prices.currency)
        new = write_money(totals.balance + amount, prices.currency)
        report.notes.append(f"The balance of {person.address} goes from {old} to {new}.")
