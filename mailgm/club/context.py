"""The judge's standing equipment, and one transaction's worth of work with it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import CursorResult, Executable, bindparam, select
from sqlalchemy.orm import Session, joinedload

from mailgm.config import Config
from mailgm.parts import catalogue
from mailgm.post.compose import Composer
from mailgm.store import schema
from mailgm.store.database import Database
from mailgm.store.games import Game, Seat
from mailgm.store.log import Zine
from mailgm.store.people import Key, Person, Role
from mailgm.variant_library import VariantLibrary

Follower = Callable[["Transaction", Game], None]

_FOLLOWERS: list[Follower] = []
_PERSON = select(Person).where(Person.address == bindparam("address"))
_GAME_NAMED = select(Game).where(Game.name == bindparam("name")).options(joinedload(Game.seats).lazyload(Seat.player))


def follows_games(follower: Follower) -> Follower:
    """Have a function called, once in a transaction, for each game whose log has grown."""
    _FOLLOWERS.append(follower)
    return follower


class Services:
    def __init__(self, config: Config) -> None:
        catalogue()  # A stored position may hold a package's records, and is read before its variant.
        self.config = config
        self.composer = Composer(config)
        self.library = VariantLibrary(config.judge.variants)
        self.database = Database(config.database.url)
        self.dkim_lookup: Callable[..., bytes | None] | None = None
        """Finds DKIM keys in place of the DNS."""
        schema.upgrade(self.database.engine)

    @contextmanager
    def transaction(self, now: datetime, alone: bool = False) -> Iterator["Transaction"]:
        """Everything done at the desk, the mail that it writes included, is committed together or not at all.

        Work that may touch any game, as a letter may, is done `alone`: no other desk is open meanwhile, in any
        process. So it sees no stale row and can't deadlock. Other work goes side by side, and locks its own games.
        """
        with self.database.transaction() as session:
            if not self.database.has_one_writer:
                self.database.take_turn(session, alone)
                if alone:
                    session.execute(select(Zine.id).with_for_update())
            transaction = Transaction(self, session, now, alone or self.database.has_one_writer)
            yield transaction
            transaction.clear()
            transaction.settle()

    def close(self) -> None:
        self.database.close()


class Transaction:
    def __init__(self, services: Services, session: Session, now: datetime, alone: bool = True) -> None:
        self.services, self.config, self.session, self.now = services, services.config, session, now
        self._later: dict[Hashable, Callable[[], None]] = {}
        self._changed: dict[Game, None] = {}
        self.keys: dict[tuple[int, int | None, Role], Key] = {}
        """Those that have been read or made, by person, game and role."""
        self._alone = alone
        self._locked: set[Game] = set()
        # The session forgets a row that nothing refers to, and one letter asks for its sender and game many times.
        self._people: dict[str, Person] = {}
        self._games: dict[str, Game] = {}

    def later(self, key: Hashable, work: Callable[[], None]) -> None:
        """Do this last, and once for the key, so that a notice tells how the whole letter left things."""
        self._later.setdefault(key, work)

    def drop(self, key: Hashable) -> None:
        self._later.pop(key, None)

    def will(self, key: Hashable) -> bool:
        return key in self._later

    def clear(self) -> None:
        """Do now all that was left for `later`, and whatever that leaves in its turn."""
        while self._later:
            self._later.pop(next(iter(self._later)))()

    def changed(self, game: Game) -> None:
        """The game's log has grown, so whatever follows from it must be brought up to date before the commit."""
        self._changed[game] = None

    def settle(self) -> None:
        """Tell the followers of each game that has `changed`."""
        for game in list(self._changed):
            for follower in _FOLLOWERS:
                follower(self, game)

    def execute(self, statement: Executable, **values: object) -> CursorResult[*tuple[Any, ...]]:
        """Several times quicker than the session's own, because it neither makes objects nor first writes out those
        that have changed. So it doesn't see those changes."""
        return self.session.connection().execute(statement, values)

    def remember(self, key: Key) -> None:
        """A key that has been read, with its owner, needn't be looked up again."""
        self.keys[key.person_id, key.game_id, key.role] = key
        self._people[key.person.address] = key.person

    def known(self, address: str) -> Person | None:
        person = self._people.get(address)
        if person is None or person not in self.session or person.address != address:
            person = self.session.scalar(_PERSON, {"address": address})
        if person:
            self._people[address] = person
        return person

    def person(self, address: str) -> Person:
        person = self.known(address)
        if person is None:
            person = Person(address=address)
            self.session.add(person)
            self.session.flush()
        return person

    def game_named(self, name: str) -> Game | None:
        """The game as it now is, which no one else can change until the transaction ends."""
        game = self._games.get(name)
        if game is None or game not in self.session:
            game = self.session.scalars(_GAME_NAMED, {"name": name.lower()}).unique().one_or_none()
        if game:
            self._games[name] = self._lock(game)
        return game

    def game(self, game_id: int) -> Game:
        return self._lock(self.session.get_one(Game, game_id))

    def _lock(self, game: Game) -> Game:
        """What was read before the lock may have been changed since, so it is read again, seats and all."""
        if not (self._alone or game in self._locked):
            self.session.flush()
            self.session.execute(select(Game.id).where(Game.id == game.id).with_for_update(key_share=True))
            self.session.expire(game)
            self._locked.add(game)
        return game

    def zone(self, person: Person) -> str:
        return person.timezone or self.config.judge.timezone

    def is_editor(self, person: Person) -> bool:
        return person.address in self.config.judge.gamemasters

    def editors(self) -> list[Person]:
        return [self.person(address) for address in self.config.judge.gamemasters]

    def gamemasters(self, game: Game) -> list[Person]:
        """Its creator and its guest. When the creator is no longer one of the zine's GMs, those who are take over."""
        own = [game.gm] if self.is_editor(game.gm) else self.editors()
        return [*own, game.guest] if game.guest and game.guest not in own else own

    def referees(self, game: Game) -> list[Person]:
        """The GMs who may see the game's secrets, because they don't play in it."""
        return [gm for gm in self.gamemasters(game) if not (game.seat_of(gm) or game.shadowed_by(gm))]
