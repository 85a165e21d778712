"""The conversation that a press mail belongs to, and which letters were passed on as replies to press."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("sender_name", sa.Text(), nullable=True))
    op.add_column("outbox", sa.Column("press_route", sa.Text(), nullable=True))
    op.add_column("letters", sa.Column("is_press_reply", sa.Boolean(), nullable=False, server_default=sa.false()))
