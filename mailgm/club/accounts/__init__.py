"""The accounts: a ledger, with no payments. Without `[accounts]` in the configuration, everything is free."""

from sqlalchemy import select

from mailgm.club.accounts import fees, issue_charges, ledger
from mailgm.club.accounts.issue_charges import PaidCopy, take_copy
from mailgm.club.context import Transaction
from mailgm.config.money import write_money
from mailgm.store.games import Game
from mailgm.store.people import Person
from mailgm.store.zine import Subscription, SubscriptionKind

__all__ = ["PaidCopy", "cost_to_play", "subscriptions", "take_copy", "terms", "why_not_play"]


def terms(transaction: Transaction, person: Person) -> str | None:
    """Give the price of the zine and how the person's account stands. Return None if the zine keeps no accounts."""
    prices = transaction.config.accounts
    if prices is None:
        return None
    totals = ledger.totals(transaction, person.id)
    text = f"{issue_charges.price_in_words(prices)} {ledger.balance_in_words(prices, totals.balance)}"
    if not issue_charges.is_paid_up(transaction, prices, totals):
        text += " Issues come once the GM has recorded your payment."
    return text


def cost_to_play(transaction: Transaction, game: Game, person: Person) -> str:
    """Tell someone who enters a game what they will be charged. The text is empty if the game is free."""
    prices = transaction.config.accounts
    if prices is None:
        return ""
    fee = fees.fee(transaction, prices, game, person.id)
    deposit = fees.deposit(prices, game)
    charges = []
    if fee.amount:
        charges.append(f"a fee of {write_money(fee.amount, prices.currency)} ({fee.rate})")
    if deposit:
        charges.append(f"a deposit of {write_money(deposit, prices.currency)}")
    if not charges:
        return ""
    text = f"When the game starts, your account is charged {' and '.join(charges)}."
    if deposit:
        text += " The deposit comes back unless you resign or are dropped."
    return text


def subscriptions(transaction: Transaction, person: Person) -> list[Subscription]:
    """Return the person's active subscriptions and trades. A free sample is neither."""
    theirs = select(Subscription).where(
        Subscription.person_id == person.id,
        Subscription.active,
        Subscription.basis != SubscriptionKind.SAMPLE,
    )
    return list(transaction.session.scalars(theirs))


def why_not_play(transaction: Transaction, game: Game, person: Person) -> str | None:
    """Say that the person must subscribe before entering this game, or return None if they needn't."""
    prices = transaction.config.accounts
    if prices is None or not prices.players_must_subscribe or transaction.is_editor(person):
        return None
    special = prices.special(game.name)
    if special and special.includes_issues:
        return None
    if any(subscription.game_id in (None, game.id) for subscription in subscriptions(transaction, person)):
        return None
    price = issue_charges.price_in_words(prices)
    return f"Players must subscribe. {price} Say SUBSCRIBE, and then JOIN {game.name} again."
