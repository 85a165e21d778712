"""A game's title, past and cycle, the zine's schedule, and what a seat needs for postal house rules."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("games", sa.Column("typed_name", sa.Text(), nullable=True))
    op.add_column("games", sa.Column("earlier_history", sa.Text(), nullable=True))
    op.add_column("games", sa.Column("title", sa.Text(), nullable=True))
    op.add_column("games", sa.Column("cycle", sa.DateTime(), nullable=True))
    op.add_column("games", sa.Column("follows_zine", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("timetable", sa.Column("for_games", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("seats", sa.Column("wants_separation", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("seats", sa.Column("days_absent", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("seats", sa.Column("standing_orders", sa.Text(), nullable=True))
    op.add_column("seats", sa.Column("proxies", sa.Text(), nullable=True))
