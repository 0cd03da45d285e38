"""Calls into the database: looked up and stored here, and worked out by the workers."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from address_models.onnx_model import ModelError
from menpai import InputError
from menpai.io.transcripts.calls import Fault
from menpai.io.transcripts.reading import TranscribedCall
from menpai_cli.replaying.run import Outcome, Replayer
from menpai_cli.workers import Workers, working
from menpai_db.archive import Archive, Job, Replayed
from menpai_db.records import CallRecord
from menpai_db.service import ConflictError

_BATCH = 8


@contextmanager
def storing(db: str | None, workers: int, scheduler: str | None) -> Iterator[Replayer]:
    with working(workers, scheduler) as pool, closing(Archive(db)) as archive:
        yield partial(_stored, archive, pool, _BATCH if scheduler or workers > 1 else 1)


def _stored(
    archive: Archive, pool: Workers, batch: int, calls: Iterator[TranscribedCall | Fault]
) -> Iterator[Outcome]:
    tasks = (_looked_up(archive, call) for call in calls)
    for item, record in pool.map(_run, tasks, batch):
        if not isinstance(item, TranscribedCall):
            yield item
        elif isinstance(record, CallRecord):
            try:
                yield _outcome(item, archive.store(item, record))
            except ConflictError as error:
                yield Fault(item.place, str(error))
        else:
            yield Fault(item.place, f"menpai failed on this call ({record}); please report it")


def _looked_up(
    archive: Archive, call: TranscribedCall | Fault
) -> tuple[TranscribedCall | Outcome, Job | None]:
    if isinstance(call, Fault):
        return call, None
    try:
        found = archive.find(call)
    except ConflictError as error:
        return Fault(call.place, str(error)), None
    return (call, found) if isinstance(found, Job) else (_outcome(call, found), None)


def _outcome(call: TranscribedCall, replayed: Replayed) -> Outcome:
    remarks = [*call.remarks, replayed.remark] if replayed.remark else call.remarks
    return call._replace(remarks=remarks), replayed.result


def _run(jobs: list[Job]) -> list[CallRecord | str]:
    """A call that trips the engine must not bar the way to all the calls after it."""
    records: list[CallRecord | str] = []
    for job in jobs:
        try:
            records.append(job.run())
        except (InputError, ModelError):
            # The turns were checked on reading, so it is the settings or the models that are bad.
            raise
        except Exception as error:
            records.append(type(error).__name__)
    return records
