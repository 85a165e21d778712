"""Finding the game that the host names."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.host import HostError
from mailgm.rules.spelling import suggestion
from mailgm.store.games import Game


def find_game_id(session: Session, name: str) -> int:
    """Look a game up without loading it, since its data may be damaged. Raises HostError, which suggests a name."""
    game_id = session.scalar(select(Game.id).where(Game.name == name.lower()))
    if game_id is None:
        hint = suggestion(name, session.scalars(select(Game.name)))
        raise HostError(f"There is no game called {name}.{hint}")
    return game_id


def find_game(session: Session, name: str) -> Game:
    """Load the game of this name. Raises HostError."""
    return session.get_one(Game, find_game_id(session, name))
