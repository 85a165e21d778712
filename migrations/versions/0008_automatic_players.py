"""Which seats the automatic player has, and which games are for practice."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("seats", sa.Column("automatic", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("games", sa.Column("practice", sa.Boolean(), nullable=False, server_default=sa.false()))
