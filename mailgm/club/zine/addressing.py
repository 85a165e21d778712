"""Who gets an issue, and why. Readers are taken in the order of their numbers, so a batch can be resumed."""

import logging
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Select, select

from mailgm.club import accounts
from mailgm.club.context import Transaction
from mailgm.club.outbox import bounces
from mailgm.club.zine import copies
from mailgm.reports.words import listed
from mailgm.store.games import Game, GameState, Seat
from mailgm.store.people import Person
from mailgm.store.zine import Basis, Issue, Refusal, Subscription

log = logging.getLogger(__name__)

BATCH = 200


def address_batch(transaction: Transaction, issue: Issue) -> None:
    people = list(transaction.session.scalars(_readers(transaction).where(Person.id > issue.addressed_to).limit(BATCH)))
    numbers, reported = [person.id for person in people], set(issue.reported)
    subscriptions, games = _subscriptions(transaction, numbers, reported), _games_played(transaction, numbers, reported)
    for person in people:
        if why := _why(transaction, issue, person, subscriptions[person.id], games[person.id]):
            copies.send(transaction, issue, person, why)
            issue.copies += 1
    issue.addressed_to = numbers[-1] if len(numbers) == BATCH else None
    log.info(
        "Issue %d: %d copies addressed%s", issue.number, issue.copies, " so far" if issue.addressed_to else " in all"
    )


def _readers(transaction: Transaction) -> Select[Person]:
    """Everyone who may have a claim to a copy."""
    subscribes = select(Subscription.id).where(Subscription.person_id == Person.id, Subscription.active).exists()
    plays = select(Seat.game_id).where(Seat.player_id == Person.id).exists()
    refuses = select(Refusal.person_id).where(Refusal.person_id == Person.id).exists()
    edits = Person.address.in_(transaction.config.judge.gamemasters)
    wanted = subscribes | plays | edits, ~refuses, Person.bounces < bounces.SUSPENDED_AFTER
    return select(Person).where(*wanted).order_by(Person.id)


def _subscriptions(
    transaction: Transaction, people: Sequence[int], reported: set[int]
) -> dict[int, list[Subscription]]:
    found = defaultdict(list)
    theirs = select(Subscription).where(Subscription.person_id.in_(people), Subscription.active)
    for each in transaction.session.scalars(theirs.order_by(Subscription.game_id.nulls_first(), Subscription.id)):
        if each.game_id is None or each.game_id in reported:
            found[each.person_id].append(each)
    return found


def _games_played(transaction: Transaction, people: Sequence[int], reported: set[int]) -> dict[int | None, list[str]]:
    """A player reads the zine from the game's start to the issue that prints its final report."""
    found = defaultdict(list)
    seats = select(Seat.player_id, Game.id, Game.name, Game.state).join(Game, Game.id == Seat.game_id)
    for player, game_id, name, state in transaction.session.execute(
        seats.where(Seat.player_id.in_(people)).order_by(Game.id)
    ):
        if state not in (GameState.FORMING, GameState.CLOSED) or game_id in reported:
            found[player].append(name)
    return found


def _why(
    transaction: Transaction, issue: Issue, person: Person, held: Sequence[Subscription], games: Sequence[str]
) -> list[str]:
    """Why this person gets the issue and when that will end, or nothing. A free copy is never charged for."""
    reasons = ["you are a gamesmaster of the zine"] if transaction.is_editor(person) else []
    reasons += [f"you are a player in {listed(games)}"] if games else []
    ends = "Issues come for as long as you play." if games else ""
    trades, samples, paid = (
        [each for each in held if each.basis is b] for b in (Basis.TRADE, Basis.SAMPLE, Basis.SUBSCRIBER)
    )
    for sample in samples:
        sample.active = False
    if samples:
        reasons.append("the editor has sent you a free sample")
        ends = ends or ("It isn't charged to you." if paid else "It is the only one. For more, reply with SUBSCRIBE.")
    if trades:
        reasons.append("you trade with this zine")
        ends = "The trade lasts until you or the editor end it."
    elif paid and not samples:
        copy = accounts.take_copy(transaction, paid[0], issue.number)
        reasons += [_as_subscriber(paid)] if copy.sent else []
        ends = copy.ends if copy.sent else f"{copy.ends} {ends}".strip()
    return [f"You get this copy because {listed(reasons)}.", ends] if reasons else []


def _as_subscriber(paid: Sequence[Subscription]) -> str:
    games = [each.game.name for each in paid if each.game]
    return "you are a subscriber" + (f" to the issues that report {listed(games)}" if len(games) == len(paid) else "")
