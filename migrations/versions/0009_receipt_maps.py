"""Whether a person wants a map with each receipt."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("people", sa.Column("receipt_maps", sa.Boolean(), nullable=True))
