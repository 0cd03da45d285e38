"""Files past a limit are refused by name, in a process with little memory and time."""

import resource
import subprocess
import sys
import zipfile

from tests.menpai_cli.commands import save, workbook

MEMORY, SECONDS = 1500 * 2**20, 120
READ_EACH = """
import sys
from pathlib import Path
from menpai import InputError
from menpai.io.address_lists import read_addresses
from menpai.io.files import read_file
from menpai.io.transcripts.reading import Choices, read_calls

for path in map(Path, sys.argv[1:]):
    print(*(str(found)[:300] for found in list(read_calls(path, Choices()))[-3:]), sep=" / ")
    try:
        print(*{entry.fault for entry in read_addresses(read_file(path)).entries()}, sep=" / ")
    except InputError as error:
        print(error)
"""


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def with_sheet(path, *chunks):
    with (
        zipfile.ZipFile(workbook(path.with_suffix(".old"), 表=[["地址"]])) as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            with new.open(name, "w") as part:
                part.writelines(chunks if "sheet1" in name else [old.read(name)])
    return path


def sheet(rows):
    return f"<worksheet><sheetData>{rows}</sheetData></worksheet>".encode()


def test_each_limit(tmp_path):
    with (huge := tmp_path / "huge").open("wb") as file:
        file.truncate(10**10)
    first = '<row r="1"><c r="A1"><v>1</v></c></row>'
    far = first + '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    wide = first + '<row r="2"><c r="XFD2"><v>1</v></c></row>'
    header = "通话ID,内容,地址\n"
    cases = {
        huge: "limit for a file is 200 MB",
        save(tmp_path / "deep", '{"turns":' * 100_000): "nesting in JSON is 50",
        save(tmp_path / "nested", '{"text":' + "[" * 50 + "]" * 50 + "}"): "nesting in JSON is 50",
        save(tmp_path / "long", '{\n"a":[' + "{}," * 7_000_000 + "0]}"): "one JSON document",
        save(tmp_path / "row.csv", header + "," * 20_000_000 + "x"): "row is 130,000 characters",
        save(tmp_path / "wide.csv", header + "x," * 1001): "row is 1,000 cells",
        save(tmp_path / "quotes.csv", header + ("a" * 500 + '","b\n') * 9000): "not closed",
        with_sheet(tmp_path / "far.xlsx", sheet(far)): "over 1000 MB of memory",
        with_sheet(tmp_path / "wide.xlsx", sheet(wide)): "reaches to XFD2",
        with_sheet(tmp_path / "packed.xlsx", *[b" " * 10**6] * 501): "unpacks to over 500 MB",
    }
    done = subprocess.run(
        [sys.executable, "-c", READ_EACH, *cases], preexec_fn=capped, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    messages = done.stdout.splitlines()
    for cause, replayed, parsed in zip(cases.values(), messages[::2], messages[1::2], strict=True):
        assert cause in replayed and cause in parsed
