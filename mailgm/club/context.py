"""What all work in the club is done with: the process's `Services`, and one `Transaction` at a time."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from enum import Enum, auto
from pathlib import Path

from sqlalchemy import CompoundSelect, bindparam, select, union
from sqlalchemy.orm import Session

from mailgm.config import Config
from mailgm.post.compose import Composer
from mailgm.store import schema
from mailgm.store.database import Database
from mailgm.store.games import Game, GameState, Member, MemberKind, Seat
from mailgm.store.people import Key, Person
from mailgm.variant_library import VariantLibrary

log = logging.getLogger(__name__)

Follower = Callable[["Transaction", Game], None]
"""A function that keeps something, such as the ratings, in step with a game's log."""

# Building a statement takes longer than running it, so those that every letter needs are built once.
_PERSON_AT = select(Person).where(Person.address == bindparam("address"))
_KEY = select(Key).where(Key.token == bindparam("token"))
_GAME_NAMED = select(Game).where(Game.name == bindparam("name"))


class Job(Enum):
    """Work that is put off to the end of a transaction, so that it sees how the whole letter left things."""

    START_IF_FULL = auto()
    ANNOUNCE_ENTRANTS = auto()
    ANNOUNCE_START = auto()
    ANNOUNCE_DEADLINE = auto()
    ANNOUNCE_EDITS = auto()
    CALL_STANDBYS = auto()
    COUNT_VOTES = auto()
    PUBLISH_REPORT = auto()
    SEND_PROOF = auto()
    PUBLISH_ISSUE = auto()
    RUN_PRACTICE = auto()
    DELETE_GAME = auto()


class Services:
    """The configuration, the database and the other things that last as long as the process.

    Make one with `mailgm.service.open_services`, which supplies the followers.
    """

    def __init__(self, config: Config, followers: Sequence[Follower]) -> None:
        self.config = config
        self.followers = followers
        self.composer = Composer(config)
        self.library = VariantLibrary(config.judge.variants)
        self.database = Database(config.database.url)
        self.dkim_lookup: Callable[..., bytes | None] | None = None
        """Finds DKIM keys in place of the DNS."""
        self.failure_note: Path | None = None
        """The file by which `mailgm deliver` says that it has turned a letter away."""
        schema.upgrade(self.database.engine)

    @contextmanager
    def transaction(self, now: datetime, alone: bool = False, reads_first: bool = False) -> Iterator["Transaction"]:
        """Open a transaction. All that is done in it, with the mail that it writes, commits together or not at all.

        Work that may touch any game is done `alone`: no other such transaction is open meanwhile, in any process. So it
        sees no stale row and can't deadlock. Other work goes side by side on PostgreSQL, and locks its own games. Work
        that `reads_first` holds up no storing of letters on SQLite until it changes something.
        """
        with self.database.turn(alone, reads_first) as session:
            transaction = Transaction(self, session, now, alone or self.database.has_one_writer)
            yield transaction
            transaction.run_deferred()
            transaction.run_followers()
        transaction.write_log()

    def close(self) -> None:
        """Close the database's connections."""
        self.database.close()


class Transaction:
    """One database transaction, with the time at which its work counts as done and the look-ups that all work needs."""

    def __init__(self, services: Services, session: Session, now: datetime, alone: bool = True) -> None:
        self.services = services
        self.config = services.config
        self.session = session
        self.now = now
        self.sender: str | None = None
        """The address whose letter is being answered. It is the only one for which its practice game exists."""
        self.is_alone = alone
        self._deferred: dict[tuple[Job, Game | None], Callable[[], None]] = {}
        self._changed: list[Game] = []
        self._locked: set[int] = set()
        self._people: dict[str, Person] = {}
        self._games: dict[str, Game] = {}
        self.log_heading = ""
        """What the host's log calls this piece of work."""
        self._done: dict[str, list[str]] = {}

    def log_done(self, game: Game | None, what: str) -> None:
        """Have the host's log say, after the commit, that this was done. It must give away no secret or order."""
        place = f"Game {game.name}" if game else "No game"
        done_there = self._done.setdefault(place, [])
        if what not in done_there:
            done_there.append(what)

    def write_log(self) -> None:
        """Write one line of the host's log about all that was done, if anything was."""
        sentences = [self.log_heading] if self.log_heading else []
        for place, done_there in self._done.items():
            sentences.append(f"{place}: {', '.join(done_there)}")
        if sentences:
            log.info("%s", ". ".join(sentences))

    def defer(self, job: Job, game: Game | None, work: Callable[[], None]) -> None:
        """Put off `work` until just before the commit. `game` is None for a job that concerns the whole zine.

        A job is done once for each game. If it is deferred already, the earlier `work` stands.
        """
        self._deferred.setdefault((job, game), work)

    def is_deferred(self, job: Job, game: Game | None) -> bool:
        """Say whether the job is waiting to be done for this game."""
        return (job, game) in self._deferred

    def cancel_deferred(self, job: Job, game: Game | None) -> None:
        """Call off the job for this game, if it is waiting."""
        self._deferred.pop((job, game), None)

    def run_deferred(self) -> None:
        """Do the deferred jobs now, oldest first, with any that they defer in their turn."""
        while self._deferred:
            oldest = next(iter(self._deferred))
            work = self._deferred.pop(oldest)
            work()

    def mark_changed(self, game: Game) -> None:
        """Note that the game's log has grown, so that the followers see it before the commit.

        They never see a practice game, which therefore has no fee, number or rating.
        """
        if game not in self._changed and not game.practice:
            self._changed.append(game)

    def run_followers(self) -> None:
        """Call each follower on each game whose log has grown."""
        for game in list(self._changed):
            for follower in self.services.followers:
                follower(self, game)

    def known(self, address: str) -> Person | None:
        """Return the person with this address, or None if the judge has no record of them."""
        person = self._people.get(address)
        # Since we last looked, the person may have moved to another address, or their record may have been deleted.
        if person and person.address == address and self._still_exists(person):
            return person
        person = self.session.scalar(_PERSON_AT, {"address": address})
        if person:
            self._people[address] = person
        return person

    def key(self, token: str) -> Key | None:
        """Return the reply key that this token stands for, with its person, or None if there is none."""
        key = self.session.scalar(_KEY, {"token": token})
        if key:
            self._people[key.person.address] = key.person
        return key

    def _still_exists(self, row: Person | Game) -> bool:
        return row in self.session and row not in self.session.deleted

    def person(self, address: str) -> Person:
        """Return the person with this address, making a record of them if there is none."""
        person = self.known(address)
        if person is None:
            person = Person(address=address)
            self.session.add(person)
            self.session.flush()
        return person

    def game_named(self, name: str) -> Game | None:
        """Return the game with this name, locked until the transaction ends, or None if there is none.

        Someone else's practice game isn't found. The sender's own also answers to "practice".
        """
        name = name.lower()
        game = self._games.get(name)
        if game is None or not self._still_exists(game):
            game = self.session.scalar(_GAME_NAMED, {"name": name})
        if game is None and name == "practice" and self.sender:
            return self.practice_game_of(self.known(self.sender))
        if game is None or self.is_hidden(game):
            return None
        self._games[name] = game
        return self._lock(game)

    def name_is_taken(self, name: str) -> bool:
        """Say whether any game has this name, even one that is hidden."""
        return self.session.scalar(select(Game.id).where(Game.name == name.lower())) is not None

    def is_hidden(self, game: Game) -> bool:
        """Say whether the game is a practice game of anyone but the sender."""
        return game.practice and game.gm.address != self.sender

    def practice_game_of(self, person: Person | None) -> Game | None:
        """Return the person's practice game, locked, if they have one. A closed one is about to be deleted."""
        if person is None:
            return None
        theirs = select(Game).where(Game.gm_id == person.id, Game.practice, Game.state != GameState.CLOSED)
        game = self.session.scalar(theirs)
        return self._lock(game) if game else None

    def game(self, game_id: int) -> Game:
        """Return the game with this number, locked until the transaction ends."""
        return self._lock(self.session.get_one(Game, game_id))

    def games_of(self, person: Person) -> list[Game]:
        """Return the games that the person runs, plays in or has entered, locked and in order of name.

        Closed games are returned only if the person has no other. A practice game never is.
        """
        has_entered = Member.standing.in_((MemberKind.ENTRANT, MemberKind.APPLICANT, MemberKind.INVITED))
        theirs: CompoundSelect[int | None] = union(
            select(Seat.game_id).where(Seat.player_id == person.id),
            select(Seat.game_id).where(Seat.standby_id == person.id),
            select(Member.game_id).where(Member.person_id == person.id, has_entered),
            select(Game.id).where(Game.gm_id == person.id),
            select(Game.id).where(Game.guest_id == person.id),
        )
        query = (
            select(Game).where(Game.id.in_(theirs), ~Game.practice).order_by(Game.name).with_for_update(key_share=True)
        )
        games = list(self.session.scalars(query))
        not_closed = [game for game in games if game.state is not GameState.CLOSED]
        return not_closed or games

    def lock_games(self, game_ids: Collection[int]) -> None:
        """Lock these games before any is read. They are taken in order, so two who do this can't deadlock."""
        games = select(Game.id).where(Game.id.in_(game_ids)).order_by(Game.id)
        self._locked.update(self.session.scalars(games.with_for_update(key_share=True)))

    def _lock(self, game: Game) -> Game:
        if self.is_alone or game.id in self._locked:
            return game
        self.session.flush()
        self.session.execute(select(Game.id).where(Game.id == game.id).with_for_update(key_share=True))
        # Another process may have changed the game before we had the lock, so it is read again, seats and all.
        self.session.expire(game)
        self._locked.add(game.id)
        return game

    def zone(self, person: Person) -> str:
        """Return the time zone in which the person writes and reads times."""
        return person.timezone or self.config.judge.timezone

    def is_editor(self, person: Person) -> bool:
        """Say whether the configuration names the person as one of the zine's GMs."""
        return person.address in self.config.judge.gamemasters

    def editors(self) -> list[Person]:
        """Return the zine's GMs."""
        return [self.person(address) for address in self.config.judge.gamemasters]

    def gamemasters(self, game: Game) -> list[Person]:
        """Return the game's GMs, who are its creator and any guest.

        When the creator is no longer one of the zine's GMs, those who are take over. A practice game has none.
        """
        if game.practice:
            return []
        gamemasters = [game.gm] if self.is_editor(game.gm) else self.editors()
        if game.guest and game.guest not in gamemasters:
            gamemasters.append(game.guest)
        return gamemasters

    def referees(self, game: Game) -> list[Person]:
        """Return the GMs who may see the game's secrets, because they don't play in it.

        A GM doesn't become one by giving up his seat. That takes the guest GM's handing over to him.
        """
        unseated = [gm for gm in self.gamemasters(game) if not (game.seat_of(gm) or game.shadowed_by(gm))]
        if game.guest is None or not game.turn:
            return unseated
        return [gm for gm in unseated if gm is game.guest or not game.member(gm, MemberKind.PLAYED)]
