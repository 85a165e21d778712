"""Exporting the subscribers, and importing them. An import is all or nothing, and is safe to repeat."""

from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from zoneinfo import ZoneInfo

from mailgm.club.accounts import ledger
from mailgm.club.commands.arguments import plain_name
from mailgm.club.context import Services, Transaction
from mailgm.club.zine import bans, readership, subscriptions
from mailgm.config.money import write_money
from mailgm.host import subscriber_sheet
from mailgm.host.subscriber_entries import SubscriberEntry, read_entries
from mailgm.host.subscriber_sheet import Sheet
from mailgm.store.accounts import LedgerItem
from mailgm.store.people import Person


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
        for entry in read_entries(transaction, sheet):
            _enter(transaction, entry, report)
        if dry_run:
            savepoint.rollback()
        else:
            savepoint.commit()
    return report


def _enter(transaction: Transaction, entry: SubscriberEntry, report: ImportReport) -> None:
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


def _set_account(transaction: Transaction, person: Person, entry: SubscriberEntry, report: ImportReport) -> None:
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
