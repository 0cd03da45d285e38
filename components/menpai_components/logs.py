"""Keeping callers' words and tokens out of the log."""

import logging
import re
import traceback

from menpai_db.database import StorageError

logger = logging.getLogger("menpai")

# Sanic logs a request's URL when it fails. A call's id is often a phone number.
_PRIVATE_URL = re.compile(r"(/(?:chat|assist|sidebar|calls)/|\?)\S+")


def report(error: BaseException) -> None:
    if isinstance(error, StorageError):
        logger.error("%s", error)
    else:
        logger.error("A request failed\n%s", trace(error))


def trace(error: BaseException) -> str:
    """Where it was raised and its type. Its message may quote what a caller said."""
    lines = [*traceback.format_tb(error.__traceback__), type(error).__qualname__]
    cause = error.__cause__
    return (f"{trace(cause)}\nwhich caused\n" if cause else "") + "".join(lines)


def redact(record: logging.LogRecord) -> bool:
    """A filter for other libraries' loggers."""
    record.msg, record.args = _PRIVATE_URL.sub(r"\1…", record.getMessage()), None
    if isinstance(line := getattr(record, "request", None), str):
        record.request = _PRIVATE_URL.sub(r"\1…", line)
    if record.exc_info and (error := record.exc_info[1]):
        record.msg += f"\n{trace(error)}"
        record.exc_info = None
    return True


def redact_sanic() -> None:
    for name in "sanic.root", "sanic.error", "sanic.access":
        logging.getLogger(name).addFilter(redact)


def withhold_others(record: logging.LogRecord) -> bool:
    """For a handler. Rasa's warnings quote messages and slots, so only their place shows."""
    if record.name.partition(".")[0] not in (logger.name, "sanic"):
        record.msg, record.args = f"logged at {record.pathname}:{record.lineno}", None
        redact(record)
    return True
