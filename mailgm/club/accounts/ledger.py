"""Writing in a person's account, and reading it back."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, func, select

from mailgm.club.context import Transaction
from mailgm.config import Accounts
from mailgm.config.money import write_money
from mailgm.store.accounts import Item, Posting

_LINES_SHOWN = 50
_TOTALS = select(
    func.sum(Posting.amount), func.sum(Posting.copies), func.max(Posting.until), func.max(Posting.issue)
).where(Posting.person_id == bindparam("person"))


@dataclass(frozen=True)
class Totals:
    balance: Decimal
    copies: int
    """Issues that are paid for and still to come."""
    until: datetime | None
    last_issue: int | None


def totals(transaction: Transaction, person_id: int) -> Totals:
    balance, copies, until, issue = transaction.session.execute(_TOTALS, {"person": person_id}).one()
    return Totals(balance or Decimal(0), copies or 0, until, issue)


def post(
    transaction: Transaction, person_id: int, item: Item, amount: Decimal, note: str, **about: int | datetime | None
) -> Posting:
    posting = Posting(person_id=person_id, at=transaction.now, item=item, amount=amount, note=note, **about)
    transaction.session.add(posting)
    return posting


def balance_in_words(prices: Accounts, balance: Decimal) -> str:
    money = write_money(abs(balance), prices.currency)
    return f"You owe {money}." if balance < 0 else f"You have {money} in credit." if balance else "You owe nothing."


def day(moment: datetime, zone: str) -> str:
    local = moment.astimezone(ZoneInfo(zone))
    return f"{local.day} {local:%B %Y}"


def statement(transaction: Transaction, prices: Accounts, person_id: int, zone: str) -> list[str]:
    """The latest lines, oldest first. They add up to the balance."""
    latest = select(Posting).where(Posting.person_id == person_id).order_by(Posting.id.desc()).limit(_LINES_SHOWN + 1)
    found = list(transaction.session.scalars(latest))
    shown = found[:_LINES_SHOWN][::-1]
    rows = [(f"{each.at.astimezone(ZoneInfo(zone)):%Y-%m-%d}", each.amount, each.note) for each in shown]
    if len(found) > len(shown):
        earlier = totals(transaction, person_id).balance - sum(each.amount for each in shown)
        rows.insert(0, (rows[0][0], earlier, "Brought forward"))
    return [f"{date} {write_money(amount, prices.currency):>9}  {note}" for date, amount, note in rows]
