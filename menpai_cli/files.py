"""Reading a file of lines, and putting a new file in place."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from menpai import InputError
from menpai.tables.files import Line, name_of, read_file


def read_lines(path: Path) -> list[Line]:
    """The lines that are not blank."""
    file = read_file(path)
    if file.workbook:
        raise InputError(f"{file.name}: not text in UTF-8, GBK or UTF-16")
    return list(file.lines())


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """A draft, in a folder of its own, which takes `path`'s place only once it is whole."""
    target = path.resolve()
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{name_of(path)}: not an ordinary file")
        with TemporaryDirectory(prefix=".menpai-", dir=target.parent) as folder:
            yield (draft := Path(folder, target.name))
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{name_of(path)}: can't be written: {error.strerror}") from error
