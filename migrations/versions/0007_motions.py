"""Several polls and proposals may be open at once. A game's one poll, with its ballots, becomes the first."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_GAMES = sa.table("games", sa.column("id"), sa.column("poll"), sa.column("motions"))
_SEATS = sa.table("seats", sa.column("game_id"), sa.column("power"), sa.column("ballot", sa.Boolean()))


def upgrade() -> None:
    op.add_column("games", sa.Column("motions", sa.Text(), nullable=False, server_default=_stored([])))
    connection = op.get_bind()
    for game_id, question in connection.execute(sa.select(_GAMES.c.id, _GAMES.c.poll).where(_GAMES.c.poll != "")).all():
        cast = sa.select(_SEATS.c.power, _SEATS.c.ballot).where(
            _SEATS.c.game_id == game_id, _SEATS.c.ballot.is_not(None)
        )
        ballots = {row.power: row.ballot for row in connection.execute(cast)}
        poll = {"$": "motion", "number": 1, "question": question, "ballots": ballots}
        connection.execute(sa.update(_GAMES).where(_GAMES.c.id == game_id).values(motions=_stored([poll])))
    with op.batch_alter_table("games") as games:
        games.drop_column("poll")
        games.alter_column("motions", server_default=None)
    with op.batch_alter_table("seats") as seats:
        seats.drop_column("ballot")


def _stored(value: object) -> str:
    return json.dumps({"format": 1, "value": value}, separators=(",", ":"))
