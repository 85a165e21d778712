"""The format in which a person wants their mail, and what a mail's HTML part needs beside its text."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("people", sa.Column("mail_format", sa.String(length=20), nullable=True))
    op.add_column("outbox", sa.Column("text_only", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("outbox", sa.Column("orders_link", sa.Text(), nullable=True))
