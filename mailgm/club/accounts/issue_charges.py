"""Paying for the zine, by the issue or by the year."""

from dataclasses import dataclass, replace
from decimal import Decimal

from dateutil.relativedelta import relativedelta
from sqlalchemy import select

from mailgm.club.accounts import ledger
from mailgm.club.accounts.ledger import Totals
from mailgm.club.context import Transaction
from mailgm.config import Accounts
from mailgm.config.money import write_money
from mailgm.reports.words import counted, listed
from mailgm.store.accounts import Fate, Item, Posting, Showing
from mailgm.store.zine import Subscription


@dataclass(frozen=True)
class PaidCopy:
    sent: bool
    ends: str
    """A sentence for the footer."""


@dataclass(frozen=True)
class Offer:
    price: Decimal
    issues: int | None
    """None for a year's."""


_FREE = PaidCopy(True, "Your subscription is free, and runs until you end it.")


def offers(prices: Accounts) -> list[Offer]:
    """The longest first."""
    bundle = [(prices.bundle.price, prices.bundle.issues)] if prices.bundle else []
    priced = [(prices.per_year, None), *bundle, (prices.per_issue, 1)]
    return [Offer(price, issues) for price, issues in priced if price is not None]


def price_in_words(prices: Accounts) -> str:
    spans = {None: "a year", 1: "an issue"}
    each = [
        f"{write_money(offer.price, prices.currency)} {spans.get(offer.issues, f'for {offer.issues} issues')}"
        for offer in reversed(offers(prices))
    ]
    return f"The zine costs {listed(each, 'or')}." if each else "The zine is free."


def take_copy(transaction: Transaction, subscription: Subscription, issue_number: int) -> PaidCopy:
    """Charges for the copy, or for the longest subscription that the credit covers. An issue is charged only once."""
    prices, person = transaction.config.accounts, subscription.person_id
    if prices is None or not (on_offer := offers(prices)):
        return _FREE
    if _comes_with_the_game(transaction, prices, subscription):
        return PaidCopy(True, "Your game fee covers the issues that report your game.")
    totals = ledger.totals(transaction, person)
    if totals.last_issue == issue_number or _in_paid_year(transaction, totals):
        return PaidCopy(True, how_long(transaction, prices, totals))
    if totals.copies:
        ledger.post(
            transaction, person, Item.ISSUES, Decimal(0), f"Issue {issue_number}", issue=issue_number, copies=-1
        )
        return PaidCopy(True, how_long(transaction, prices, replace(totals, copies=totals.copies - 1)))
    if offer := _affordable(prices, totals.balance):
        return PaidCopy(True, how_long(transaction, prices, _buy(transaction, person, totals, offer, issue_number)))
    if prices.players_must_subscribe and _plays(transaction, person):
        owing = ledger.balance_in_words(prices, _buy(transaction, person, totals, on_offer[-1], issue_number).balance)
        return PaidCopy(True, f"Players must subscribe, so yours runs for as long as you play. {owing}")
    return PaidCopy(False, f"Your subscription has run out. {price_in_words(prices)} Pay the GM to renew it.")


def is_paid_up(transaction: Transaction, prices: Accounts, totals: Totals) -> bool:
    """Whether the next issue would be sent, if it came out now."""
    return bool(
        not offers(prices) or totals.copies or _in_paid_year(transaction, totals) or _affordable(prices, totals.balance)
    )


def how_long(transaction: Transaction, prices: Accounts, totals: Totals) -> str:
    renews = _affordable(prices, totals.balance) is not None
    credit = f"your credit of {write_money(totals.balance, prices.currency)}"
    if totals.until and _in_paid_year(transaction, totals):
        paid = f"Your subscription is paid until {ledger.day(totals.until, transaction.config.judge.timezone)}"
    elif totals.copies:
        paid = f"Your subscription is paid for {counted(totals.copies, 'more issue')}"
    elif renews:
        return f"Your subscription runs for as long as {credit} lasts."
    elif totals.last_issue is None:
        return "Issues come once the GM has recorded your payment."
    else:
        return "No further issue is paid for, so your subscription ends here unless you pay the GM."
    return f"{paid}, and then renews from {credit}." if renews else f"{paid}."


def _in_paid_year(transaction: Transaction, totals: Totals) -> bool:
    return totals.until is not None and transaction.now < totals.until


def _affordable(prices: Accounts, balance: Decimal) -> Offer | None:
    return next((offer for offer in offers(prices) if offer.price <= max(balance, Decimal(0))), None)


def _buy(transaction: Transaction, person: int, totals: Totals, offer: Offer, number: int) -> Totals:
    copies, until = (offer.issues - 1, None) if offer.issues else (0, transaction.now + relativedelta(years=1))
    span = f"{offer.issues} issues" if offer.issues else "A year's issues"
    note = f"Issue {number}" if offer.issues == 1 else f"{span}, from issue {number}"
    ledger.post(transaction, person, Item.ISSUES, -offer.price, note, issue=number, copies=copies, until=until)
    return Totals(totals.balance - offer.price, copies, until, number)


def _comes_with_the_game(transaction: Transaction, prices: Accounts, subscription: Subscription) -> bool:
    special = prices.special(subscription.game.name) if prices.games and subscription.game else None
    if not (special and special.includes_issues):
        return False
    seated = Posting.person_id == subscription.person_id, Posting.game_id == subscription.game_id
    return transaction.session.scalar(select(Posting.id).where(*seated).limit(1)) is not None


def _plays(transaction: Transaction, person: int) -> bool:
    """In an anonymous game, all who began it count until it ends, and only they."""
    began = select(Posting.id).where(Posting.person_id == person, Posting.game_id == Showing.game_id).exists()
    playing = (~Showing.secret & (Showing.fate == Fate.PLAYING)) | (Showing.secret & began)
    return (
        transaction.session.scalar(select(Showing.game_id).where(Showing.person_id == person, playing).limit(1))
        is not None
    )
