"""Amazon Transcribe Call Analytics, and Connect Contact Lens."""

from typing import Any

from msgspec import Struct, field

from menpai.io.transcripts.calls import Time, Transcript, Utterance, failed, shaped, unfinished
from menpai.limits import InputError

_VENDOR = "Amazon"
_REDACTED = "[PII]"


class _Participant(Struct, rename="pascal"):
    participant_id: str | None = None
    participant_role: str | None = None


class _Turn(_Participant, kw_only=True):
    content: str
    begin_offset_millis: Time = None


class _Contact(Struct, rename="pascal"):
    contact_id: str | None = None


class _Job(Struct, rename="pascal"):
    transcript: list[_Turn] | None = None
    participants: list[_Participant] | None = None
    job_name: str | None = None
    job_status: str = "COMPLETED"
    failure_reason: str | None = None
    customer_metadata: _Contact = field(default_factory=_Contact)


def fits(document: dict[str, Any]) -> bool:
    is_status = bool({"JobStatus", "CallAnalyticsJob"} & document.keys())
    return is_status or isinstance(document.get("Transcript"), list)


def read(document: dict[str, Any]) -> list[Transcript]:
    if isinstance(job := document.get("CallAnalyticsJob"), dict):
        status, reason = job.get("CallAnalyticsJobStatus"), job.get("FailureReason")
        document = {"JobStatus": status, "FailureReason": reason}
    job = shaped(document, _Job)
    if job.job_status == "FAILED":
        raise failed(_VENDOR, job.failure_reason or job.job_status)
    if job.job_status != "COMPLETED":
        raise unfinished(_VENDOR, job.job_status)
    if job.transcript is None:
        raise InputError(f"an {_VENDOR} job's status; replay the file at its TranscriptFileUri")
    roles = {p.participant_id: p.participant_role for p in job.participants or ()}
    said = []
    for turn in job.transcript:
        role = turn.participant_role or (turn.participant_id and roles.get(turn.participant_id))
        said.append(Utterance(turn.content, role or turn.participant_id, turn.begin_offset_millis))
    redacted = any(_REDACTED in turn.content for turn in job.transcript)
    remark = (
        f"it holds {_REDACTED}, so redaction may have removed the address" if redacted else None
    )
    return [Transcript(said, job.customer_metadata.contact_id or job.job_name, remark=remark)]
