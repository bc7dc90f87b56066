"""Unpack a gzip file, or one of the tables in a zip."""

import gzip
import io
import re
import zipfile
import zlib

from samescale.reading import limits
from samescale.reading.formats import damaged, detect_packing, not_a_table
from samescale.reading.pointing import Pointing
from samescale.reading.table import FoundTable

_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".sav", ".dta")
_POSSIBLE_ENDINGS = (".txt", ".dat", ".data", ".tab", ".json", ".jsonl")


def unpacked(data: bytes, pointing: Pointing) -> tuple[bytes, tuple[FoundTable, ...], int]:
    """The file itself and, for a zip, its tables and the place of the one taken. Anything else is given back."""
    packing = detect_packing(data)
    try:
        if packing == "gzip":
            return limits.read_unpacked(gzip.GzipFile(fileobj=io.BytesIO(data))), (), 0
        if packing == "zip":
            return _from_zip(zipfile.ZipFile(io.BytesIO(data)), pointing)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        raise damaged(f"{packing} archive") from error
    return data, (), 0


def _from_zip(archive: zipfile.ZipFile, pointing: Pointing) -> tuple[bytes, tuple[FoundTable, ...], int]:
    files = [file for file in archive.infolist() if not re.search(r"(^|/)(\.|__MACOSX/)", file.filename)]
    members = [file for file in files if file.filename.lower().endswith(_TABLE_ENDINGS + _POSSIBLE_ENDINGS)]
    if not members:
        raise not_a_table("a zip archive with no CSV, Excel or other table in it")
    largest = max(
        members, key=lambda file: file.file_size * (10 if file.filename.lower().endswith(_TABLE_ENDINGS) else 1)
    )
    place = pointing.chosen_among(len(members), members.index(largest)) if len(members) > 1 else 0
    limits.require_size(members[place].file_size, unpacked=True)
    with archive.open(members[place]) as member:
        return limits.read_unpacked(member), tuple(FoundTable(file.filename) for file in members), place
