"""Understanding the rows of a list of subscribers, and naming every line that is at fault."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from typing import TypeVar

from mailgm.club.context import Transaction
from mailgm.club.outbox import keys
from mailgm.config.money import read_money
from mailgm.host.subscriber_sheet import Sheet, SheetError
from mailgm.language.commands import read_address
from mailgm.store.games import Game
from mailgm.store.people import MailFormat
from mailgm.store.zine import SubscriptionKind

Choice = TypeVar("Choice", bound=StrEnum)

_FAULTS_LISTED = 50
_PERSONAL_FIELDS = ("name", "mail_format", "balance", "issues_left", "paid_until")


@dataclass(frozen=True)
class SubscriberEntry:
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


def read_entries(transaction: Transaction, sheet: Sheet) -> list[SubscriberEntry]:
    """Read every row. Raises `SheetError` if any is at fault."""
    entries = []
    by_address: dict[str, list[SubscriberEntry]] = {}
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


def _check_agreement(earlier: SubscriberEntry, entry: SubscriberEntry) -> None:
    """Refuse a second row for one person that gives them, say, another balance."""
    for name in _PERSONAL_FIELDS:
        values = {getattr(earlier, name), getattr(entry, name)} - {None}
        if len(values) > 1:
            raise ValueError(f"{entry.address} is on line {earlier.line} too, with another {name.replace('_', ' ')}")


def _read_entry(transaction: Transaction, line: int, row: dict[str, str]) -> SubscriberEntry:
    """Read one row. Raises ValueError with a message for the host."""
    if "\n" in row["name"] and "@" in row["name"]:
        raise ValueError("a quotation mark isn't closed, so the name runs on into the lines below")
    game = transaction.game_named(row["game"]) if row["game"] else None
    if row["game"] and game is None:
        raise ValueError(f'there is no game called "{row["game"]}"')
    if not re.fullmatch(r"[0-9]{0,4}(\.0)?", row["issues_left"]):
        raise ValueError(f'issues_left is "{row["issues_left"]}", and must be a whole number')
    entry = SubscriberEntry(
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
