"""Bylines, pictures and answers in the zine's copy, the paper issue, the next issue's number, and bans."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("pieces", sa.Column("is_markdown", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("pieces", sa.Column("byline", sa.Text(), nullable=False, server_default=""))
    op.add_column("pieces", sa.Column("answer", sa.Text(), nullable=False, server_default=""))
    op.add_column("pieces", sa.Column("pictures", sa.Text(), nullable=True))
    op.add_column("issues", sa.Column("is_free", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("issues", sa.Column("paper", sa.Text(), nullable=True))
    op.add_column("zine", sa.Column("next_issue", sa.Integer(), nullable=True))
    op.create_table(
        "bans",
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_bans_person_id")),
        sa.PrimaryKeyConstraint("person_id", name=op.f("pk_bans")),
    )
