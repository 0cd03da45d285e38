"""A table of calls' ids, each with the address that the call was really for."""

from pathlib import Path

from menpai.io.address_lists import read_addresses
from menpai.io.files import read_file
from menpai.io.tables.rows import cell_text
from menpai.io.vocabulary import columns_of, is_nothing
from menpai.limits import InputError


def read_right_addresses(path: Path) -> dict[str, str]:
    """The address is empty for a call that has none."""
    table = read_addresses(file := read_file(path))
    if len(columns := columns_of("id", table.header)) != 1:
        raise InputError(f"{file.name}: it needs one column of ids, headed call_id or 通话ID")
    addresses: dict[str, str] = {}
    for place, own, text, fault in table.entries():
        cell = own.get(table.header[columns[0]]) if isinstance(own, dict) else own[columns[0]]
        call_id, address = cell_text(cell).strip(), "" if is_nothing(text) else text.strip()
        if fault or not call_id:
            raise InputError(f"{place}: {fault or 'the row has no id'}")
        if addresses.setdefault(call_id, address) != address:
            raise InputError(f"{place}: {call_id} has two different addresses")
    return addresses
