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
from mailgm.store.accounts import Fate, LedgerItem, LedgerLine, PlayerResult
from mailgm.store.zine import Subscription


@dataclass(frozen=True)
class PaidCopy:
    """Whether a subscriber's account covers their copy of an issue."""

    sent: bool
    ends: str
    """A sentence for the footer, which says when the subscription ends."""


@dataclass(frozen=True)
class SubscriptionOffer:
    """One of the ways in which the zine is sold."""

    price: Decimal
    issues: int | None
    """None for a year's."""


_FREE = PaidCopy(True, "Your subscription is free, and runs until you end it.")


def offers(prices: Accounts) -> list[SubscriptionOffer]:
    """Return the subscriptions that are for sale, with the longest first."""
    for_sale = []
    if prices.per_year is not None:
        for_sale.append(SubscriptionOffer(prices.per_year, None))
    if prices.bundle:
        for_sale.append(SubscriptionOffer(prices.bundle.price, prices.bundle.issues))
    if prices.per_issue is not None:
        for_sale.append(SubscriptionOffer(prices.per_issue, 1))
    return for_sale


def price_in_words(prices: Accounts) -> str:
    """Say in a sentence what the zine costs."""
    choices = [_offer_in_words(offer, prices) for offer in reversed(offers(prices))]
    if not choices:
        return "The zine is free."
    return f"The zine costs {listed(choices, 'or')}."


def take_copy(
    transaction: Transaction, subscription: Subscription, issue_number: int, is_free: bool = False
) -> PaidCopy:
    """Charge a subscriber for their copy of an issue, and say whether it is to be sent. No issue is charged twice.

    If nothing is paid in advance, the longest subscription that their credit covers is bought. A free issue goes
    to everyone who would have had it for money.
    """
    prices = transaction.config.accounts
    if prices is None or not offers(prices):
        return _FREE
    if _comes_with_the_game(transaction, prices, subscription):
        return PaidCopy(True, "Your game fee covers the issues that report your game.")
    person_id = subscription.person_id
    totals = ledger.totals(transaction, person_id)
    must_subscribe = prices.players_must_subscribe and _is_playing(transaction, person_id)
    if is_free and (must_subscribe or is_paid_up(transaction, prices, totals)):
        return PaidCopy(True, "This issue has nothing new in it, so it isn't charged for.")
    if totals.last_issue == issue_number or _in_paid_year(transaction, totals):
        return PaidCopy(True, how_long(transaction, prices, totals))
    if totals.copies:
        note = f"Issue {issue_number}"
        ledger.post(transaction, person_id, LedgerItem.ISSUES, Decimal(0), note, issue=issue_number, copies=-1)
        totals = replace(totals, copies=totals.copies - 1)
        return PaidCopy(True, how_long(transaction, prices, totals))
    offer = _longest_affordable(prices, totals.balance)
    if offer:
        totals = _buy(transaction, person_id, totals, offer, issue_number)
        return PaidCopy(True, how_long(transaction, prices, totals))
    if must_subscribe:
        shortest = offers(prices)[-1]
        totals = _buy(transaction, person_id, totals, shortest, issue_number)
        owing = ledger.balance_in_words(prices, totals.balance)
        return PaidCopy(True, f"Players must subscribe, so yours runs for as long as you play. {owing}")
    return PaidCopy(False, f"Your subscription has run out. {price_in_words(prices)} Pay the GM to renew it.")


def is_paid_up(transaction: Transaction, prices: Accounts, totals: Totals) -> bool:
    """Say whether the next issue would be sent, if it came out now."""
    if not offers(prices) or totals.copies or _in_paid_year(transaction, totals):
        return True
    return _longest_affordable(prices, totals.balance) is not None


def how_long(transaction: Transaction, prices: Accounts, totals: Totals) -> str:
    """Say in a sentence how long a subscription is paid for."""
    renews = _longest_affordable(prices, totals.balance) is not None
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
    if renews:
        return f"{paid}, and then renews from {credit}."
    return f"{paid}."


def _offer_in_words(offer: SubscriptionOffer, prices: Accounts) -> str:
    price = write_money(offer.price, prices.currency)
    if offer.issues is None:
        return f"{price} a year"
    if offer.issues == 1:
        return f"{price} an issue"
    return f"{price} for {offer.issues} issues"


def _in_paid_year(transaction: Transaction, totals: Totals) -> bool:
    return totals.until is not None and transaction.now < totals.until


def _longest_affordable(prices: Accounts, balance: Decimal) -> SubscriptionOffer | None:
    credit = max(balance, Decimal(0))
    for offer in offers(prices):
        if offer.price <= credit:
            return offer
    return None


def _buy(transaction: Transaction, person_id: int, totals: Totals, offer: SubscriptionOffer, number: int) -> Totals:
    """Charge for a subscription that begins with this issue, and return the account's new totals."""
    copies = 0
    until = None
    if not offer.issues:
        until = transaction.now + relativedelta(years=1)
        note = f"A year's issues, from issue {number}"
    elif offer.issues == 1:
        note = f"Issue {number}"
    else:
        copies = offer.issues - 1
        note = f"{offer.issues} issues, from issue {number}"
    ledger.post(transaction, person_id, LedgerItem.ISSUES, -offer.price, note, issue=number, copies=copies, until=until)
    return Totals(totals.balance - offer.price, copies, until, number)


def _comes_with_the_game(transaction: Transaction, prices: Accounts, subscription: Subscription) -> bool:
    if not prices.games or subscription.game is None:
        return False
    special = prices.special(subscription.game.name)
    if not (special and special.includes_issues):
        return False
    fee = select(LedgerLine.id).where(
        LedgerLine.person_id == subscription.person_id, LedgerLine.game_id == subscription.game_id
    )
    return transaction.session.scalar(fee.limit(1)) is not None


def _is_playing(transaction: Transaction, person_id: int) -> bool:
    """Say whether the person plays in any game, as far as may be told.

    The answer shows in their copy's footer. So all who began an anonymous game count until it ends, and only they.
    """
    began = (
        select(LedgerLine.id)
        .where(LedgerLine.person_id == person_id, LedgerLine.game_id == PlayerResult.game_id)
        .exists()
    )
    in_an_open_game = ~PlayerResult.secret & (PlayerResult.fate == Fate.PLAYING)
    in_an_anonymous_game = PlayerResult.secret & began
    games = select(PlayerResult.game_id).where(
        PlayerResult.person_id == person_id, in_an_open_game | in_an_anonymous_game
    )
    return transaction.session.scalar(games.limit(1)) is not None
