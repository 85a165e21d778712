"""The list of subscribers, with their accounts, and a notice to all of the zine's readers."""

from dataclasses import dataclass

from sqlalchemy import select

from mailgm.club import outbox
from mailgm.club.accounts import ledger
from mailgm.club.accounts.ledger import Totals
from mailgm.club.context import Transaction
from mailgm.club.outbox import Draft
from mailgm.club.outbox.quota import Priority
from mailgm.club.zine import addressing, copies
from mailgm.store.games import Game, GameState, Seat
from mailgm.store.mail import MailKind, SharedBody
from mailgm.store.people import Person
from mailgm.store.zine import Subscription, SubscriptionKind


@dataclass(frozen=True)
class Subscriber:
    """One active subscription, with how its holder's account stands."""

    subscription: Subscription
    account: Totals


def subscribers(transaction: Transaction) -> list[Subscriber]:
    """List every active subscription, trade and sample, in the order of the addresses."""
    active = select(Subscription, Person).join(Subscription.person).where(Subscription.active)
    rows = transaction.session.execute(active.order_by(Person.address, Subscription.id)).all()
    return [Subscriber(subscription, ledger.totals(transaction, person.id)) for subscription, person in rows]


def announce(transaction: Transaction, subject: str, text: str) -> int:
    """Queue a notice to the subscribers, trades, players and editors who take issues. Return how many they are."""
    subscribes = select(Subscription.id).where(
        Subscription.person_id == Person.id, Subscription.active, Subscription.basis != SubscriptionKind.SAMPLE
    )
    plays = (
        select(Seat.game_id)
        .join(Game, Game.id == Seat.game_id)
        .where(Seat.player_id == Person.id, Game.state != GameState.CLOSED, ~Game.practice)
    )
    edits = Person.address.in_(transaction.config.judge.gamemasters)
    query = select(Person).where(subscribes.exists() | plays.exists() | edits, addressing.takes_issues())
    readers = transaction.session.scalars(query.order_by(Person.id)).all()

    title = transaction.config.judge.title
    body = SharedBody(outbox.keep(transaction, text.encode("utf-8", "replace")))
    footer = (
        f"\n\nThis is from the editor of {title} to all of its readers. To leave, reply with the one word UNSUBSCRIBE."
    )
    draft = Draft(MailKind.NOTICE, f"{title}: {subject}", footer, shared=body)
    for person in readers:
        mail = copies.send_as_list_mail(transaction, person, draft)
        mail.priority = Priority.BULK
        mail.text_only = person.wants_text_only
    return len(readers)
