"""What the review page keeps of a call, how a write changes that, and what it counts for."""

import hashlib
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta, timezone
from typing import Literal, NamedTuple

from menpai.holding import reason_to_hold
from menpai.io.vocabulary import columns_of, is_nothing
from menpai.limits import LONGEST_ID
from menpai.result import ADDRESS_KEYS, WHOLE, Result, Turn, Verdict
from menpai_db.changes import Change

# A call that nobody has settled waits under its verdict; `confirm` and `incomplete` wait together.
Queue = Literal["doubted", "accept", "none", "sample", "settled"]

# China has one time zone, and a stored day must not depend on which server wrote it.
BEIJING = timezone(timedelta(hours=8))
BOT = "机器人"
# A search reads this many characters of what was said, and as many of the call's facts.
SEARCHED = 2000


class Entry(NamedTuple):
    """A row of `review_calls`."""

    call_id: str
    began_at: datetime
    queue: Queue = "none"
    verdict: Verdict = "none"
    agent: str = ""
    # When the last turn came, while the call is live.
    heard_at: datetime | None = None
    # The verdict when a person first edited, confirmed or dismissed the address, or else now.
    judged: Verdict = "none"
    checked: bool = False
    handed_over: bool = False
    # What the engine had in each field that a person has changed. A dismissal changes the whole.
    corrected: Mapping[str, str | None] = {}
    sample: Literal["drawn", "checked"] | None = None
    # Its place in the draw, while it can be drawn.
    lot: int | None = None
    facts: str = ""
    said: str = ""

    @property
    def day(self) -> date:
        return self.began_at.astimezone(BEIJING).date()

    @property
    def counts(self) -> set[str]:
        """The columns of `review_counts` in which the call is one."""
        counts = {"calls", f"verdict_{self.judged}", *["handed_over"] * self.handed_over}
        if self.judged == "accept" and self.checked:
            outcomes = ["checked", "changed"] if self.corrected else ["checked"]
            counts.update(outcomes, (f"changed_{field}" for field in self.corrected))
            counts.update(f"sample_{outcome}" for outcome in outcomes if self.sample == "checked")
        return counts


def changed_by(entry: Entry, change: Change, is_claimed: bool) -> Entry:
    """`is_claimed`: a reviewer has the call, so whoever acted on it is not its agent."""
    result = change.after
    entry = _after_actions(entry, change)
    judged = entry.judged if entry.checked else result["verdict"]
    can_be_drawn = judged == "accept" and not entry.sample and result["status"] != "cancelled"
    heard_at = change.at if change.is_live and change.turns else entry.heard_at
    # Replay may have worked the whole call out again.
    was_handed_over = entry.handed_over and (change.is_live or entry.checked)
    return entry._replace(
        began_at=change.created_at,
        queue=_queue(change, is_drawn=entry.sample == "drawn" and judged == "accept"),
        verdict=result["verdict"],
        agent=_agent(entry.agent, change, is_claimed)[:LONGEST_ID],
        heard_at=None if result["ended"] else heard_at,
        judged=judged,
        handed_over=was_handed_over or result["status"] == "handed_over",
        lot=_lot(entry.call_id) if can_be_drawn else None,
        facts=_facts(entry.call_id, result),
        said=(entry.said + said_in(change.turns))[:SEARCHED],
    )


def searchable(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def said_in(turns: Sequence[Turn]) -> str:
    return searchable("".join(f"{turn['text']}\n" for turn in turns if not turn["bot"]))[:SEARCHED]


def _after_actions(entry: Entry, change: Change) -> Entry:
    kinds = {action.kind for action in change.actions}
    is_edited = any(a.kind in ("edit", "undo") and a.field in ADDRESS_KEYS for a in change.actions)
    is_settled = not kinds.isdisjoint(("confirm", "dismiss"))
    corrected = {field: held for field, held in entry.corrected.items() if field != WHOLE}
    if is_edited:
        before, after = change.before["address"] if change.before else {}, change.after["address"]
        engines = {field: corrected.get(field, before.get(field)) for field in ADDRESS_KEYS}
        corrected = {field: held for field, held in engines.items() if held != after.get(field)}
    if change.after["dismissed"]:
        corrected[WHOLE] = None
    return entry._replace(
        checked=entry.checked or is_edited or is_settled,
        corrected=corrected,
        sample="checked" if entry.sample and is_settled else entry.sample,
    )


def _queue(change: Change, is_drawn: bool) -> Queue:
    status, verdict = change.after["status"], change.after["verdict"]
    if is_drawn and status != "cancelled":
        return "sample"
    # A caller's yes does not make an incomplete address whole.
    is_agreed = status == "confirmed" and not reason_to_hold(change.after)
    if status == "cancelled" or is_agreed or (change.is_vouched and verdict != "accept"):
        return "settled"
    return verdict if verdict == "accept" or verdict == "none" else "doubted"


def _agent(known: str, change: Change, is_claimed: bool) -> str:
    """The one that `meta` names, or the first named person who worked on it, or else the bot."""
    names, values = list(change.after["meta"]), list(change.after["meta"].values())
    columns = columns_of("agent_id", names) + columns_of("agent_name", names)
    stated = [values[column].strip() for column in columns if not is_nothing(values[column])]
    # The caller and the telephone system have tokens too.
    by_people = (action for action in change.actions if action.kind not in ("end", "gap"))
    holders = [] if is_claimed else [action.holder for action in by_people]
    bots = [BOT for turn in change.turns if turn["bot"]]
    person = None if known == BOT else known
    return next(filter(None, [*stated, person, *holders, known, *bots]), "")


def _lot(call_id: str) -> int:
    """As good as random, and the same on every server."""
    return int.from_bytes(hashlib.sha256(call_id.encode()).digest()[:4], "big") >> 1


def _facts(call_id: str, result: Result) -> str:
    facts = call_id, result["formatted"], result["name"], result["phone"], result["note"]
    return searchable("\n".join(filter(None, [*facts, *result["meta"].values()])))[:SEARCHED]
