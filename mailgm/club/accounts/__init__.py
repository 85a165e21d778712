"""The accounts: a ledger, with no payments. Without `[accounts]` in the configuration, everything is free."""

from sqlalchemy import select

from mailgm.club.accounts import fees, issue_charges, ledger
from mailgm.club.accounts.issue_charges import PaidCopy, take_copy
from mailgm.club.context import Transaction
from mailgm.config.money import write_money
from mailgm.store.games import Game
from mailgm.store.people import Person
from mailgm.store.zine import Basis, Subscription

__all__ = ["PaidCopy", "cost_to_play", "subscriptions", "take_copy", "terms", "why_not_play"]


def terms(transaction: Transaction, person: Person) -> str | None:
    """The price of the zine, and how the person's account stands."""
    prices = transaction.config.accounts
    if prices is None:
        return None
    totals = ledger.totals(transaction, person.id)
    unpaid = (
        ""
        if issue_charges.is_paid_up(transaction, prices, totals)
        else " Issues come once the GM has recorded your payment."
    )
    return f"{issue_charges.price_in_words(prices)} {ledger.balance_in_words(prices, totals.balance)}{unpaid}"


def cost_to_play(transaction: Transaction, game: Game, person: Person) -> str:
    """For someone who enters a game. Empty if it is free."""
    prices = transaction.config.accounts
    if prices is None:
        return ""
    (_, fee, rate), deposit = fees.fee(transaction, prices, game, person.id), fees.deposit(prices, game)
    charges = [f"a fee of {write_money(fee, prices.currency)} ({rate})"] if fee else []
    charges += [f"a deposit of {write_money(deposit, prices.currency)}"] if deposit else []
    back = " The deposit comes back unless you resign or are dropped." if deposit else ""
    return f"When the game starts, your account is charged {' and '.join(charges)}.{back}" if charges else ""


def subscriptions(transaction: Transaction, person: Person) -> list[Subscription]:
    own = select(Subscription).where(Subscription.person_id == person.id, Subscription.active)
    return [each for each in transaction.session.scalars(own) if each.basis is not Basis.SAMPLE]


def why_not_play(transaction: Transaction, game: Game, person: Person) -> str | None:
    prices = transaction.config.accounts
    if prices is None or not prices.players_must_subscribe or transaction.is_editor(person):
        return None
    if (special := prices.special(game.name)) and special.includes_issues:
        return None
    if any(each.game_id in (None, game.id) for each in subscriptions(transaction, person)):
        return None
    return f"Players must subscribe. {issue_charges.price_in_words(prices)} Say SUBSCRIBE, and then JOIN {game.name} again."
