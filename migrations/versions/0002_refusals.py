"""Whose fault an unsent mail is, the pause in sending, and the count of a letter's press."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("tried", sa.DateTime(), nullable=True))
    op.add_column("outbox", sa.Column("recipient_at_fault", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("outbox", sa.Column("returns", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("outbox", sa.Column("first_returned", sa.DateTime(), nullable=True))
    op.add_column("letters", sa.Column("press_mails", sa.Integer(), nullable=False, server_default="0"))
    op.create_table(
        "sending_pause",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("cause", sa.String(length=20), nullable=False),
        sa.Column("why", sa.Text(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sending_pause")),
    )
    # There are more priorities now, and copies of an issue that are still to go keep their place behind other mail.
    op.execute("UPDATE outbox SET priority = 5 WHERE priority = 2 AND state = 'queued'")
