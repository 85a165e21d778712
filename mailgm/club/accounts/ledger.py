"""Writing in a person's account, and reading it back."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from mailgm.club.context import Transaction
from mailgm.config import Accounts
from mailgm.config.money import write_money
from mailgm.store.accounts import LedgerItem, LedgerLine

_LINES_SHOWN = 50


@dataclass(frozen=True)
class Totals:
    """How a person's account stands."""

    balance: Decimal
    copies: int
    """Issues that are paid for and still to come."""
    until: datetime | None
    """When the last year's subscription that they bought ends."""
    last_issue: int | None
    """The last issue that they were charged for."""


def totals(transaction: Transaction, person_id: int) -> Totals:
    """Add up the person's account."""
    sums = select(
        func.sum(LedgerLine.amount), func.sum(LedgerLine.copies), func.max(LedgerLine.until), func.max(LedgerLine.issue)
    )
    theirs = sums.where(LedgerLine.person_id == person_id)
    balance, copies, until, last_issue = transaction.session.execute(theirs).one()
    return Totals(balance or Decimal(0), copies or 0, until, last_issue)


def post(
    transaction: Transaction,
    person_id: int,
    item: LedgerItem,
    amount: Decimal,
    note: str,
    **about: int | datetime | None,
) -> LedgerLine:
    """Add a line to the person's account. A charge is negative, and `about` gives any other columns of `LedgerLine`."""
    posting = LedgerLine(person_id=person_id, at=transaction.now, item=item, amount=amount, note=note, **about)
    transaction.session.add(posting)
    return posting


def balance_in_words(prices: Accounts, balance: Decimal) -> str:
    """Tell a person their balance in a sentence."""
    money = write_money(abs(balance), prices.currency)
    if balance < 0:
        return f"You owe {money}."
    if balance > 0:
        return f"You have {money} in credit."
    return "You owe nothing."


def day(moment: datetime, zone: str) -> str:
    """Write the date of a moment in this zone, as in "5 March 2027"."""
    local = moment.astimezone(ZoneInfo(zone))
    return f"{local.day} {local:%B %Y}"


def statement(transaction: Transaction, prices: Accounts, person_id: int, zone: str) -> list[str]:
    """Write the latest lines of an account, oldest first. Any before them are brought forward, so they add up."""

    def line(at: datetime, amount: Decimal, note: str) -> str:
        return f"{at.astimezone(ZoneInfo(zone)):%Y-%m-%d} {write_money(amount, prices.currency):>9}  {note}"

    newest_first = select(LedgerLine).where(LedgerLine.person_id == person_id).order_by(LedgerLine.id.desc())
    latest = list(transaction.session.scalars(newest_first.limit(_LINES_SHOWN + 1)))
    shown = list(reversed(latest[:_LINES_SHOWN]))
    lines = [line(posting.at, posting.amount, posting.note) for posting in shown]
    if len(latest) > len(shown):
        earlier = totals(transaction, person_id).balance - sum(posting.amount for posting in shown)
        lines.insert(0, line(shown[0].at, earlier, "Brought forward"))
    return lines
