"""What kind of file this is, from its first bytes and never its name, and what a gzip file or a zip holds."""

import gzip
import io
import re
import zipfile
import zlib
from typing import Literal

from samescale.notes import InputError
from samescale.reading import limits
from samescale.reading.pointing import Pointing
from samescale.reading.table import Format, FoundTable

_FOREIGN = {
    rb"\s*%PDF-": "a PDF",
    rb"\x89PNG\r\n": "a PNG image",
    rb"\xff\xd8\xff": "a JPEG image",
    rb"GIF8[79]a": "a GIF image",
    rb"RIFF....WEBP": "a WebP image",
    rb"II\*\x00|MM\x00\*": "a TIFF image",
    rb"BM....\x00\x00\x00\x00": "a BMP image",
    rb"....ftyp(hei|mif|avif)": "a HEIC or AVIF image",
    rb"\x1f\x8b": "an archive within an archive",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|.{257}ustar": "an archive of a kind other than zip or gzip",
    rb"SQLite format 3": "an SQLite database",
    rb"\{\\rtf": "a rich text document",
    rb"(?i:\s*<(!doctype html|html|table)\b)": "a web page",
    rb"\s*<(\?xml|svg)\b": "an XML file",
}
_SIGNATURES: dict[bytes, Format] = {
    rb"\xd0\xcf\x11\xe0": "xls",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00": "stata",
    rb"\$FL[23]@": "spss",
    rb'\s*(\[\s*[\[{]|\{\s*"[^"]*"\s*:)': "json",
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
PROJECT_MANIFEST = "samescale-project.json"
_ZIPPED = {
    PROJECT_MANIFEST: "a Samescale project, which the commands app and report open",
    "word/": "a Word document",
    "ppt/": "a PowerPoint file",
    "xl/workbook.bin": "a binary Excel workbook (xlsb)",
    "content.xml": "an OpenDocument file",
    "Index/Document.iwa": "an Apple Numbers or Pages file",
}
_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".sav", ".dta")
_POSSIBLE_ENDINGS = (".txt", ".dat", ".data", ".tab", ".json", ".jsonl")


def detect_packing(data: bytes) -> Literal["gzip", "zip"] | None:
    """A workbook or a document is a zip too, but does not count as packed."""
    if data.startswith(b"\x1f\x8b"):
        return "gzip"
    return "zip" if data.startswith(_ZIP) and _zipped_kind(data) is None else None


def _zipped_kind(data: bytes) -> str | None:
    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except zipfile.BadZipFile as error:
        raise damaged("workbook or zip archive") from error
    if "xl/workbook.xml" in names:
        return "xlsx"
    return next((kind for start, kind in _ZIPPED.items() if any(name.startswith(start) for name in names)), None)


def detect_format(data: bytes) -> Format:
    """Of a file that is not packed. A known kind of file that is no table is refused by name."""
    if data.startswith(b"PAR1") and not data[4:5].isalnum() and data[4:5] not in b",;\t|":
        return "parquet"
    if data.startswith(_ZIP):
        if (zipped := _zipped_kind(data)) == "xlsx":
            return "xlsx"
        raise not_a_table(zipped or "an archive within an archive")
    start = data[:400].removeprefix(b"\xef\xbb\xbf")
    for signature, known in _SIGNATURES.items():
        if re.match(signature, start):
            return known
    for signature, kind in _FOREIGN.items():
        if re.match(signature, start, re.DOTALL):
            raise not_a_table(kind)
    return "text"


def not_a_table(kind: str) -> InputError:
    message = f"This is {kind}, whatever its name says, and cannot be read as a table."
    return InputError.of("not-a-table", message, "Save the table itself as CSV, Excel (xlsx) or Parquet.")


def damaged(kind: str) -> InputError:
    message = f"This {kind} cannot be opened: it is damaged, cut short or protected by a password."
    return InputError.of("damaged-file", message, "Save a fresh copy without a password.")


def empty_file() -> InputError:
    return InputError.of("empty-file", "The file is empty.", "Export the table again.")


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
