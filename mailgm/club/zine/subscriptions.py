"""Beginning and ending subscriptions."""

from sqlalchemy import delete, select

from mailgm.club.context import Transaction
from mailgm.store.games import Game
from mailgm.store.people import Person
from mailgm.store.zine import Basis, Refusal, Subscription


def held_by(transaction: Transaction, person: Person, *bases: Basis) -> list[Subscription]:
    theirs = Subscription.person_id == person.id, Subscription.active, Subscription.basis.in_(bases or list(Basis))
    return list(transaction.session.scalars(select(Subscription).where(*theirs).order_by(Subscription.id)))


def begin(transaction: Transaction, person: Person, basis: Basis, game: Game | None = None) -> bool:
    """False if the person has it already."""
    if any(each.game is game for each in held_by(transaction, person, basis)):
        return False
    transaction.session.add(Subscription(person=person, game=game, basis=basis, started=transaction.now))
    return True


def has_left(transaction: Transaction, person: Person) -> bool:
    return transaction.session.get(Refusal, person.id) is not None


def come_back(transaction: Transaction, person: Person) -> None:
    transaction.session.execute(delete(Refusal).where(Refusal.person_id == person.id))


def leave(transaction: Transaction, person: Person) -> str:
    """Stop every issue, whatever the reason for it. Returns the words for the receipt."""
    held, left = held_by(transaction, person), has_left(transaction, person)
    for subscription in held:
        subscription.active = False
    if not left:
        transaction.session.add(Refusal(person_id=person.id, at=transaction.now))
    if not (held or left or transaction.is_editor(person) or transaction.games_of(person)):
        return (
            f"{person.address} has no subscription, and will get no issues. If they reach you through another "
            "address, reply to one of them with UNSUBSCRIBE."
        )
    return (
        f"You are unsubscribed, and will get no more issues of {transaction.config.judge.title}. "
        "The results of any game that you play in or observe still come. SUBSCRIBE brings the issues back."
    )
