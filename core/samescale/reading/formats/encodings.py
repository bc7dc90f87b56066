"""Turn bytes into text, and name the encodings on offer as people know them."""

import codecs
import re
from contextlib import suppress

from bs4.dammit import UnicodeDammit

from samescale.notes import InputError, Note, quoted, shortened

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_be": "UTF-16 (big-endian)",
    "cp1252": "Western (Windows)",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean",
}


_UTF_8_LETTER = re.compile(rb"[\xc3-\xc5][\x80-\xbf][a-z,;\t\r\n]")
_AUTOMATIC = {"utf-8": "utf_8", "utf-16le": "utf_16", "utf-16be": "utf_16", "windows-1252": "cp1252"}


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was in."""
    if encoding is not None:
        try:
            return data.decode(encoding), encoding
        except (LookupError, UnicodeError) as error:
            message = f"The file cannot be read in the encoding {quoted(encoding_name(encoding))}."
            raise InputError.of("bad-encoding", message, "Choose another.") from error
    # A byte-order mark, then these in order. Statistical guessers misread short files, even valid UTF-8.
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if (
        found.unicode_markup is None
        or found.contains_replacement_characters
        or found.original_encoding not in _AUTOMATIC
    ):
        message = "The file is not text in UTF-8, UTF-16 or Windows-1252."
        raise InputError.of("bad-encoding", message, "Choose its encoding, or save it as CSV UTF-8.")
    return found.unicode_markup, _AUTOMATIC[found.original_encoding]


def western_notes(data: bytes, sample: str) -> list[Note]:
    """For text that was taken as Windows-1252, which accepts almost any bytes. Only its reader can tell if it is."""
    words = (word for word in re.split(r'[\r\n\t,;|"]+', sample[:50_000]) if not word.isascii())
    shown = quoted(*(shortened(word, 24) for word in list(dict.fromkeys(words))[:4]))
    if _UTF_8_LETTER.search(data[: 2**20]):
        message = f"The file mixes UTF-8 with another encoding, so some text is garbled, as in {shown}."
        return [Note("doubtful-encoding", message, "Save it again as CSV UTF-8.", "warning")]
    message = f"The file's encoding was taken to be Western (Windows), which gives {shown}."
    return [Note("western-encoding", message, "If that is garbled, choose another.", "warning")] if shown else []


def encoding_name(codec: str) -> str:
    """Any spelling of a codec, such as utf8, gives the same name."""
    with suppress(LookupError):
        wanted = codecs.lookup(codec).name
        return next((name for known, name in ENCODINGS.items() if codecs.lookup(known).name == wanted), wanted.upper())
    return codec
