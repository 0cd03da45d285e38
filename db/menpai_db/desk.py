"""What people do to a stored call outside its turns. `holder` is who did it, and is kept."""

import uuid
from collections.abc import Callable
from datetime import datetime

from menpai.call import editing
from menpai.call.edits import Edit
from menpai.call.state import CallState
from menpai.call.step import bot_line
from menpai.limits import LONGEST_ID, LONGEST_TURN, ConflictError, InputError, check_id, check_text
from menpai_db import history, listing
from menpai_db.database import transaction
from menpai_db.records import Action, CallRecord
from menpai_db.store import CallStore, Update, load, until_fresh

MOST_ACTIONS = 2000

# It gives None where there is nothing to do.
_Apply = Callable[[CallRecord], CallState | None]


class Desk(CallStore):
    def edit(
        self,
        call_id: str,
        action_id: str,
        field: str,
        value: str | None,
        *,
        code: str | None = None,
        version: int | None = None,
        editor: str | None = None,
        holder: str | None = None,
    ) -> Update:
        """`version` is that of the call as the agent saw it. What came since may conflict.

        An `editor` has seen their own edits, whatever the version.
        """
        check_text(field, "the field", LONGEST_TURN)
        check_text(value or "", "the value", LONGEST_TURN)
        check_text(code or "", "the code", LONGEST_ID)
        check_text(editor or "", "the editor", LONGEST_ID)

        def edited(record: CallRecord) -> CallState:
            turn = self._turns_seen(record, version)
            made = Edit(field, value, turn, code or "", action_id, editor or "", record.version + 1)
            return editing.edit(record.state, made, version)

        action = Action("edit", field, value, code=code or None)
        return self._act(call_id, action_id, action, edited, holder, editor or "")

    def undo(
        self, call_id: str, action_id: str, edit_id: str, *, holder: str | None = None
    ) -> Update:
        """Take an edit back, and put back what it displaced."""
        check_id(edit_id, "the edit's id")
        with transaction(self.engine) as connection:
            editors = {u.edit.id: u.edit.editor for u in load(connection, call_id).state.undos}
            edit = history.done_action(connection, call_id, edit_id)

        def undone(record: CallRecord) -> CallState:
            return editing.undo(record.state, edit_id, record.version + 1)

        action = Action("undo", edit.field if edit else None, edit_id)
        return self._act(call_id, action_id, action, undone, holder, editors.get(edit_id, ""))

    def confirm(
        self,
        call_id: str,
        action_id: str,
        formatted: str | None = None,
        *,
        version: int | None = None,
        editor: str | None = None,
        holder: str | None = None,
    ) -> Update:
        """`formatted` and `version` tell what the agent saw, which must still be the call's."""

        def confirmed(record: CallRecord) -> CallState:
            is_stale = version is not None and (
                version > record.version or record.state.changed_since(version, editor)
            )
            if is_stale or formatted not in (None, record.result["formatted"]):
                raise ConflictError("the address has changed since it was shown; look at it again")
            return editing.confirm(record.state)

        return self._act(call_id, action_id, Action("confirm"), confirmed, holder)

    def cancel(self, call_id: str, action_id: str, *, holder: str | None = None) -> Update:
        return self._act(call_id, action_id, Action("cancel"), _of_state(editing.cancel), holder)

    def dismiss(self, call_id: str, action_id: str, *, holder: str | None = None) -> Update:
        """The call has no address, whatever was heard in it."""
        return self._act(call_id, action_id, Action("dismiss"), _of_state(editing.dismiss), holder)

    def reopen(self, call_id: str, action_id: str, *, holder: str | None = None) -> Update:
        return self._act(call_id, action_id, Action("reopen"), _of_state(editing.reopen), holder)

    def end(self, call_id: str, action_id: str, *, holder: str | None = None) -> Update:
        """One that has ended, or was never stored, is left as it is."""
        return self._act(call_id, action_id, Action("end"), _ended, holder)

    def gap(self, call_id: str, action_id: str, *, holder: str | None = None) -> Update:
        """Some of the caller's speech was lost. A call that was never stored is left so."""
        return self._act(call_id, action_id, Action("gap"), _with_a_gap, holder)

    def silent_calls(self, before: datetime, limit: int) -> list[str]:
        """Live calls that have not ended, and were last written to before that moment."""
        return listing.silent_calls(self.engine, before, limit)

    def end_if_silent(self, call_id: str, before: datetime) -> Update:
        def ended(record: CallRecord) -> CallState | None:
            is_silent = record.live_at and record.live_at < listing.in_utc(before)
            return _ended(record) if is_silent else None

        return self._act(call_id, f"silence-{uuid.uuid4()}", Action("end", None, "silence"), ended)

    def _act(
        self,
        call_id: str,
        action_id: str,
        action: Action,
        apply: _Apply,
        holder: str | None = None,
        editor: str = "",
        by_bot: bool = False,
    ) -> Update:
        check_id(action_id, "the id")

        def attempt() -> Update:
            with transaction(self.engine) as connection:
                done = history.done_action(connection, call_id, action_id)
                record = load(connection, call_id)
                if done == action:
                    return Update.of(record)
                if done:
                    raise ConflictError(f"{action_id!r} was already used otherwise; use a new id")
                # A call can always end, and only a turn makes it go on again.
                is_full = history.action_count(connection, call_id) >= MOST_ACTIONS
                if is_full and action.kind != "end":
                    raise InputError(f"the call has reached the limit of {MOST_ACTIONS} edits")
            self.catch_up()
            if (state := apply(record)) is None:
                return Update.of(record)
            record.act(action_id, action, state, holder, editor)
            if by_bot:
                record.add(bot_line(record.state), "bot")
            return self._save(record)

        check_id(call_id, "the call's id")
        return until_fresh(attempt)

    def _turns_seen(self, record: CallRecord, version: int | None) -> int:
        if version is None or version == record.version:
            return record.state.turns
        if version > record.version:
            raise ConflictError(f"the call has no version {version}; it may have been erased")
        with transaction(self.engine) as connection:
            return history.turns_at(connection, record, version)


def _of_state(change: Callable[[CallState], CallState]) -> _Apply:
    def apply(record: CallRecord) -> CallState | None:
        state = change(record.state)
        return None if state == record.state else state

    return apply


def _ended(record: CallRecord) -> CallState | None:
    return editing.end(record.state) if record.version and not record.state.ended else None


def _with_a_gap(record: CallRecord) -> CallState | None:
    return editing.doubt(record.state, "unheard") if record.version else None
