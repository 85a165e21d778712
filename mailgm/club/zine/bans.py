"""People whom the editor has banned."""

from sqlalchemy import bindparam, delete, select, update

from mailgm.club.context import Transaction
from mailgm.club.zine import subscriptions
from mailgm.store.games import Member, MemberKind
from mailgm.store.people import Person
from mailgm.store.zine import Ban, Contribution

_LISTS_LEFT = (MemberKind.APPLICANT, MemberKind.ENTRANT, MemberKind.INVITED, MemberKind.OBSERVER, MemberKind.STANDBY)
_BAN_ON = select(Ban).where(Ban.person_id == bindparam("person"))


def is_banned(transaction: Transaction, person: Person) -> bool:
    """Say whether the person is banned."""
    return transaction.session.scalar(_BAN_ON, {"person": person.id}) is not None


def everyone(transaction: Transaction) -> list[Person]:
    """Return those who are banned, in the order of their addresses."""
    banned = select(Person).join(Ban, Ban.person_id == Person.id)
    return list(transaction.session.scalars(banned.order_by(Person.address)))


def ban(transaction: Transaction, person: Person) -> None:
    """Ban a person, end their subscriptions, take them off every list, and turn down their unprinted letters."""
    session = transaction.session
    session.merge(Ban(person_id=person.id, at=transaction.now))
    for subscription in subscriptions.held_by(transaction, person):
        subscription.active = False
    session.execute(delete(Member).where(Member.person_id == person.id, Member.standing.in_(_LISTS_LEFT)))
    their_unprinted = (Contribution.author_id == person.id, Contribution.issue_number.is_(None))
    session.execute(update(Contribution).where(*their_unprinted).values(accepted=False))


def lift(transaction: Transaction, person: Person) -> None:
    """End a person's ban."""
    transaction.session.execute(delete(Ban).where(Ban.person_id == person.id))


def games_in_the_way(transaction: Transaction, person: Person) -> list[str]:
    """Name the unfinished games in which the person has a seat, is asked for orders, or is a GM."""
    names = []
    for game in transaction.games_of(person):
        takes_part = game.seat_of(person) or game.shadowed_by(person) or person in transaction.gamemasters(game)
        if takes_part and game.outcome is None and not game.practice:
            names.append(game.name)
    return names


def ignores_letters_from(transaction: Transaction, address: str) -> bool:
    """Say whether a ban stops this address's letters. One who has since been given a seat must still be heard."""
    person = transaction.known(address)
    if person is None or not is_banned(transaction, person):
        return False
    return not (transaction.is_editor(person) or games_in_the_way(transaction, person))
