"""Calls, their turns and actions, and addresses."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_PARTS = (
    "province city district devzone town community village_group road roadno subroad subroadno "
    "intersection poi subpoi houseno cellno floorno roomno"
)


def upgrade() -> None:
    op.create_table(
        "addresses",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("formatted", sa.Text, nullable=False),
        sa.Column("code", sa.String(12)),
        *(sa.Column(part, sa.Text) for part in _PARTS.split()),
        sa.UniqueConstraint("fingerprint", name="uq_addresses_fingerprint"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "calls",
        sa.Column("id", sa.String(128), primary_key=True),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("verdict", sa.String(16), nullable=False),
        sa.Column("address_id", sa.Integer, index=True),
        sa.Column("result", sa.JSON, nullable=False),
        sa.Column("state", sa.JSON, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["address_id"], ["addresses.id"], name="fk_calls_address"),
    )
    op.create_index("ix_calls_created", "calls", ["created_at", "id"])
    op.create_table(
        "turns",
        sa.Column("call_id", sa.String(128), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("turn_id", sa.String(128)),
        sa.Column("speaker", sa.String(16)),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("entities", sa.JSON, nullable=False),
        sa.Column("outcome", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["call_id"], ["calls.id"], name="fk_turns_call"),
        sa.UniqueConstraint("call_id", "turn_id", name="uq_turns_turn_id"),
    )
    op.create_table(
        "actions",
        sa.Column("call_id", sa.String(128), primary_key=True),
        sa.Column("action_id", sa.String(128), primary_key=True),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("field", sa.String(32)),
        sa.Column("value", sa.Text),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["call_id"], ["calls.id"], name="fk_actions_call"),
    )
