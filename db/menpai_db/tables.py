"""The tables as they are after the latest migration. Times are in UTC."""

from typing import get_args

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from menpai.door_key import KEY_LENGTH
from menpai.limits import LONGEST_ID
from menpai.result import ADDRESS_KEYS, WHOLE, Verdict

metadata = MetaData()

addresses = Table(
    "addresses",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("fingerprint", String(64), nullable=False),
    Column("formatted", Text, nullable=False),
    Column("code", String(12)),
    Column("door_key", String(KEY_LENGTH), index=True),
    *(Column(key, Text) for key in ADDRESS_KEYS),
    UniqueConstraint("fingerprint", name="uq_addresses_fingerprint"),
    # Otherwise SQLite gives a deleted row's id to another address.
    sqlite_autoincrement=True,
)

calls = Table(
    "calls",
    metadata,
    Column("id", String(LONGEST_ID), primary_key=True),
    Column("status", String(16), nullable=False),
    Column("verdict", String(16), nullable=False),
    Column("address_id", ForeignKey("addresses.id", name="fk_calls_address"), index=True),
    Column("result", JSON, nullable=False),
    Column("state", JSON, nullable=False),
    Column("version", Integer, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("updated_at", DateTime(timezone=True), nullable=False),
    # As its file or its client stated it.
    Column("began_at", DateTime(timezone=True)),
    # Of a replayed call: the fingerprint of the release, the models and the configuration.
    Column("worked_with", String(64)),
    Column("ended", Boolean, nullable=False, server_default=false()),
    Column("dismissed", Boolean, nullable=False, server_default=false()),
    # The last write, while the call is going on. Null once it has ended, and for a replayed one.
    Column("live_at", DateTime(timezone=True), index=True),
    Column("door_key", String(KEY_LENGTH), index=True),
    Index("ix_calls_created", "created_at", "id"),
)

turns = Table(
    "turns",
    metadata,
    Column("call_id", ForeignKey("calls.id", name="fk_turns_call"), primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    # The id that a client gave. The bot's lines and replayed turns have only their position.
    Column("turn_id", String(LONGEST_ID)),
    Column("speaker", String(16)),
    Column("bot", Boolean, nullable=False, server_default=false()),
    Column("text", Text, nullable=False),
    Column("alternatives", JSON(none_as_null=True)),
    Column("entities", JSON, nullable=False),
    Column("outcome", JSON, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    # The call's, once it had this turn.
    Column("version", Integer),
    UniqueConstraint("call_id", "turn_id", name="uq_turns_turn_id"),
)

# What was done to a call outside its turns: an edit, a change of status, its start or its end.
actions = Table(
    "actions",
    metadata,
    Column("call_id", ForeignKey("calls.id", name="fk_actions_call"), primary_key=True),
    Column("action_id", String(LONGEST_ID), primary_key=True),
    Column("kind", String(16), nullable=False),
    Column("field", String(32)),
    Column("value", Text),
    Column("region", JSON(none_as_null=True)),
    Column("purpose", String(16)),
    # How many turns the call had by then.
    Column("position", Integer, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("code", String(LONGEST_ID)),
    Column("holder", String(LONGEST_ID)),
    # The call's, after it.
    Column("version", Integer),
    # The call's, and the edited field's, before it.
    Column("status", String(16)),
    Column("verdict", String(16)),
    Column("held_source", String(16)),
    Column("held", Text),
    Column("became", Text),
)

# The webhook's events, until they are delivered.
outbox = Table(
    "outbox",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("call_id", String(LONGEST_ID), nullable=False),
    Column("message_id", String(64), nullable=False),
    Column("body", Text, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    # Null while it waits behind another event of its call.
    Column("due_at", DateTime(timezone=True)),
    Column("tries", Integer, nullable=False),
    Column("failure", String(64)),
    Index("ix_outbox_call", "call_id", "id"),
    Index("ix_outbox_due", "due_at", "id"),
    sqlite_autoincrement=True,
)

# What the review page filters and counts a call by. `review.entries.Entry` explains the columns.
reviews = Table(
    "review_calls",
    metadata,
    Column("call_id", String(LONGEST_ID), primary_key=True),
    Column("began_at", DateTime(timezone=True), nullable=False),
    Column("queue", String(16), nullable=False),
    Column("verdict", String(16), nullable=False),
    Column("agent", String(LONGEST_ID), nullable=False),
    Column("heard_at", DateTime(timezone=True)),
    Column("judged", String(16), nullable=False),
    Column("checked", Boolean, nullable=False),
    Column("handed_over", Boolean, nullable=False),
    Column("corrected", JSON, nullable=False),
    Column("sample", String(16)),
    Column("lot", Integer),
    Column("facts", Text, nullable=False),
    Column("said", Text, nullable=False),
    # Each holds all that it is filtered by, but the text.
    Index("ix_review_calls_queue", "queue", "began_at", "call_id", "verdict", "agent"),
    Index("ix_review_calls_lot", "lot", "began_at", "agent"),
)

# The call that each open review page has.
claims = Table(
    "review_claims",
    metadata,
    Column("call_id", String(LONGEST_ID), primary_key=True),
    Column("desk", String(LONGEST_ID), nullable=False),
    Column("holder", String(LONGEST_ID), nullable=False),
    Column("until", DateTime(timezone=True), nullable=False),
)

COUNTS = (
    "calls",
    *(f"verdict_{verdict}" for verdict in get_args(Verdict)),
    *("handed_over", "checked", "changed", "sample_checked", "sample_changed"),
    *(f"changed_{field}" for field in (*ADDRESS_KEYS, WHOLE)),
)

# The sums of `review_calls`, so that a plot never reads the calls. A day is Beijing's.
quality = Table(
    "review_counts",
    metadata,
    Column("day", Date, primary_key=True),
    Column("agent", String(LONGEST_ID), primary_key=True),
    *(Column(name, Integer, nullable=False) for name in COUNTS),
)

# The roads and estates that agents typed in a call.
lessons = Table(
    "lessons",
    metadata,
    Column("call_id", String(LONGEST_ID), primary_key=True),
    # The clock's, when the row was last written.
    Column("revision", Integer, nullable=False, index=True),
    Column("places", JSON, nullable=False),
)

# One row, which counts the changes to `lessons`, and the erasures among them.
lesson_clock = Table(
    "lesson_clock",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("revision", Integer, nullable=False),
    Column("erased", Integer, nullable=False),
)
