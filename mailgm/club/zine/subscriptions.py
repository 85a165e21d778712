"""Beginning and ending subscriptions."""

from sqlalchemy import delete, select

from mailgm.club.context import Transaction
from mailgm.store.games import Game
from mailgm.store.people import Person
from mailgm.store.zine import OptOut, Subscription, SubscriptionKind


def held_by(transaction: Transaction, person: Person, *bases: SubscriptionKind) -> list[Subscription]:
    """Return the person's active subscriptions, oldest first. If any bases are given, only those count."""
    theirs = select(Subscription).where(Subscription.person_id == person.id, Subscription.active)
    if bases:
        theirs = theirs.where(Subscription.basis.in_(bases))
    return list(transaction.session.scalars(theirs.order_by(Subscription.id)))


def begin(transaction: Transaction, person: Person, basis: SubscriptionKind, game: Game | None = None) -> bool:
    """Start a subscription to the zine, or to the issues that report one game. Return False if they have it already."""
    if any(subscription.game is game for subscription in held_by(transaction, person, basis)):
        return False
    transaction.session.add(Subscription(person=person, game=game, basis=basis, started=transaction.now))
    return True


def has_left(transaction: Transaction, person: Person) -> bool:
    """Say whether the person has asked to be sent no issues."""
    return transaction.session.get(OptOut, person.id) is not None


def come_back(transaction: Transaction, person: Person) -> None:
    """Let issues go again to someone who had asked for none."""
    transaction.session.execute(delete(OptOut).where(OptOut.person_id == person.id))


def leave(transaction: Transaction, person: Person) -> str:
    """Stop every issue to this person, whatever the reason for it, and return the words for the receipt."""
    held = held_by(transaction, person)
    had_left = has_left(transaction, person)
    for subscription in held:
        subscription.active = False
    if not had_left:
        transaction.session.add(OptOut(person_id=person.id, at=transaction.now))
    was_a_reader = held or had_left or transaction.is_editor(person) or transaction.games_of(person)
    if not was_a_reader:
        return (
            f"{person.address} has no subscription, and will get no issues. If they reach you through another "
            "address, reply to one of them with UNSUBSCRIBE."
        )
    return (
        f"You are unsubscribed, and will get no more issues of {transaction.config.judge.title}. "
        "The results of any game that you play in or observe still come. SUBSCRIBE brings the issues back."
    )
