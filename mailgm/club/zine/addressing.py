"""Who gets an issue, and why. Readers are taken in the order of their numbers, so the work can be resumed."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, select

from mailgm.club import accounts
from mailgm.club.context import Transaction
from mailgm.club.games import seats
from mailgm.club.outbox import bounces
from mailgm.club.zine import copies
from mailgm.reports.words import listed
from mailgm.store.accounts import PlayerResult
from mailgm.store.games import Game, GameState, Seat
from mailgm.store.people import Person
from mailgm.store.zine import Ban, Issue, OptOut, Subscription, SubscriptionKind

log = logging.getLogger(__name__)

BATCH = 200


def address_batch(transaction: Transaction, issue: Issue) -> None:
    """Queue the issue for the next batch of readers. `Issue.addressed_to` becomes None after the last."""
    anonymous_games = _anonymous_games(transaction)
    people = _next_readers(transaction, issue, set().union(*anonymous_games.values()))
    numbers = [person.id for person in people]
    reported = set(issue.reported)
    subscriptions = _subscriptions(transaction, numbers, reported)
    games = _games_played(transaction, numbers, reported, anonymous_games)
    for person in people:
        why = _claim_copy(transaction, issue, person, subscriptions[person.id], games[person.id])
        if why:
            copies.send(transaction, issue, person, why)
            issue.copies += 1
    if len(people) == BATCH:
        issue.addressed_to = numbers[-1]
        log.info("Issue %d: %d copies addressed so far", issue.number, issue.copies)
    else:
        issue.addressed_to = None
        log.info("Issue %d: %d copies addressed in all", issue.number, issue.copies)


def takes_issues() -> ColumnElement[bool]:
    """Return the SQL condition that a person hasn't left, isn't banned, and has an address that works."""
    has_left = select(OptOut.person_id).where(OptOut.person_id == Person.id).exists()
    is_banned = select(Ban.person_id).where(Ban.person_id == Person.id).exists()
    return ~has_left & ~is_banned & (Person.bounces < bounces.SUSPENDED_AFTER)


def _anonymous_games(transaction: Transaction) -> dict[Game, set[int]]:
    """Return each game whose seats are still secret, with the numbers of those who began it.

    They, and only they, get issues as its players. A change of seat is printed, so a copy that followed the seat would
    prove which country its reader had taken or left.
    """
    secret = select(PlayerResult.game_id).where(PlayerResult.secret)
    began_by = {}
    for game in transaction.session.scalars(select(Game).where(Game.id.in_(secret)).order_by(Game.id)).all():
        began_by[game] = {person.id for person in seats.first_players(transaction, game)}
    return began_by


def _next_readers(transaction: Transaction, issue: Issue, anonymous_players: set[int]) -> list[Person]:
    """Return the next batch of those who may have a claim to a copy."""
    subscribes = select(Subscription.id).where(Subscription.person_id == Person.id, Subscription.active).exists()
    plays = select(Seat.game_id).where(Seat.player_id == Person.id).exists()
    plays_anonymously = Person.id.in_(anonymous_players)
    edits = Person.address.in_(transaction.config.judge.gamemasters)
    has_claim = subscribes | plays | plays_anonymously | edits
    readers = select(Person).where(has_claim, takes_issues(), Person.id > issue.addressed_to)
    return list(transaction.session.scalars(readers.order_by(Person.id).limit(BATCH)))


def _subscriptions(
    transaction: Transaction, people: Sequence[int], reported: set[int]
) -> dict[int, list[Subscription]]:
    """Return each person's subscriptions to the whole zine, and then those to a game that this issue reports."""
    active = (
        select(Subscription)
        .where(Subscription.person_id.in_(people), Subscription.active)
        .order_by(Subscription.game_id.nulls_first(), Subscription.id)
    )
    by_person = defaultdict(list)
    for subscription in transaction.session.scalars(active):
        if subscription.game_id is None or subscription.game_id in reported:
            by_person[subscription.person_id].append(subscription)
    return by_person


def _games_played(
    transaction: Transaction, people: Sequence[int], reported: set[int], anonymous_games: Mapping[Game, set[int]]
) -> dict[int | None, list[str]]:
    """Name each person's games. A player reads the zine from a game's start to the issue with its final report."""
    anonymous_ids = [game.id for game in anonymous_games]
    open_seats = (
        select(Seat.player_id, Game.id, Game.name, Game.state)
        .join(Game, Game.id == Seat.game_id)
        .where(Seat.player_id.in_(people), ~Game.practice, Game.id.not_in(anonymous_ids))
        .order_by(Game.id)
    )
    by_person = defaultdict(list)
    for player_id, game_id, name, state in transaction.session.execute(open_seats):
        if state not in (GameState.FORMING, GameState.CLOSED) or game_id in reported:
            by_person[player_id].append(name)
    for game, first_players in anonymous_games.items():
        for player_id in first_players:
            by_person[player_id].append(game.name)
    return by_person


def _claim_copy(
    transaction: Transaction, issue: Issue, person: Person, subscriptions: Sequence[Subscription], games: Sequence[str]
) -> list[str]:
    """Use up the person's sample or charge their subscription, and say why they get the issue and when that will end.

    The list is empty if they get no copy. A subscriber who also has a trade or a sample isn't charged.
    """
    trades = [held for held in subscriptions if held.basis is SubscriptionKind.TRADE]
    samples = [held for held in subscriptions if held.basis is SubscriptionKind.SAMPLE]
    paid = [held for held in subscriptions if held.basis is SubscriptionKind.SUBSCRIBER]
    reasons = []
    ends = ""
    if transaction.is_editor(person):
        reasons.append("you are a gamesmaster of the zine")
    if games:
        reasons.append(f"you are a player in {listed(games)}")
        ends = "Issues come for as long as you play."
    if samples:
        for sample in samples:
            sample.active = False
        reasons.append("the editor has sent you a free sample")
        if not ends:
            ends = "It isn't charged to you." if paid else "It is the only one. For more, reply with SUBSCRIBE."
    if trades:
        reasons.append("you trade with this zine")
        ends = "The trade lasts until you or the editor end it."
    elif paid and not samples:
        copy = accounts.take_copy(transaction, paid[0], issue.number, issue.is_free)
        if copy.sent:
            reasons.append(_as_subscriber(paid))
            ends = copy.ends
        else:
            ends = f"{copy.ends} {ends}".strip()
    if not reasons:
        return []
    return [f"You get this copy because {listed(reasons)}.", ends]


def _as_subscriber(paid: Sequence[Subscription]) -> str:
    games = [subscription.game.name for subscription in paid if subscription.game]
    if len(games) < len(paid):
        return "you are a subscriber"
    return f"you are a subscriber to the issues that report {listed(games)}"
